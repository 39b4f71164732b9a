"""Prints LLVM's reading of instructions for the conformance test: `disassemble.py PROCESSOR LANES FILE`.

Each line of the file has an instruction's bytes in hexadecimal. Each line that is printed has a length and a text.
"""

import sys
from pathlib import Path

from llvm import Disassembler
from model import WAVE64


def main() -> None:
    processor, lanes, file = sys.argv[1:]
    disassembler = Disassembler(processor)
    for line in Path(file).read_text().splitlines():
        word = int.from_bytes(bytes.fromhex(line), "little")
        sample = disassembler(WAVE64.bits.put(word, int(lanes == "64")))
        print(f"{4 * sample.dwords} {sample.text}" if sample else "0 (refused)")


if __name__ == "__main__":
    main()
