"""Prints a code object's metadata as AMD's comgr reads it, a `path: value` line for each value.

HIP finds and reads code objects with these same calls.
"""

import argparse
import ctypes
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

# From amd_comgr.h, where every handle is a 64-bit number.
DATA_EXECUTABLE, DATA_FATBIN, DATA_OBJ_BUNDLE = 0x8, 0x10, 0x14
ACTION_UNBUNDLE = 0x12
METADATA_STRING, METADATA_MAP = 1, 2
Handle = c_uint64
MapVisitor = ctypes.CFUNCTYPE(c_int, Handle, Handle, c_void_p)


class CodeObjectInfo(ctypes.Structure):
    _fields_ = (("isa", c_char_p), ("size", c_size_t), ("offset", c_uint64))


class Comgr:
    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[f"amd_comgr_{name}"](*arguments):
            raise SystemExit(f"amd_comgr_{name} failed with status {status}")

    def get(self, name: str, *arguments: object) -> Handle:
        """Calls a function whose last parameter receives a handle or a number."""
        result = Handle()
        self.call(name, *arguments, byref(result))
        return result

    def get_bytes(self, name: str, handle: Handle) -> bytes:
        size = c_size_t()
        self.call(name, handle, byref(size), None)
        buffer = ctypes.create_string_buffer(size.value)
        self.call(name, handle, byref(size), buffer)
        return buffer.raw

    def data(self, kind: int, contents: bytes) -> Handle:
        data = self.get("create_data", kind)
        self.call("set_data", data, c_size_t(len(contents)), contents)
        self.call("set_data_name", data, b"input")
        return data

    def look_up(self, bundle: bytes, isa: str) -> bytes:
        info = CodeObjectInfo(isa.encode())
        self.call("lookup_code_object", self.data(DATA_FATBIN, bundle), byref(info), c_size_t(1))
        return bundle[info.offset : info.offset + info.size]

    def unbundle(self, bundle: bytes, isa: str) -> bytes:
        inputs, outputs = self.get("create_data_set"), self.get("create_data_set")
        self.call("data_set_add", inputs, self.data(DATA_OBJ_BUNDLE, bundle))
        action = self.get("create_action_info")
        ids = ctypes.cast((c_char_p * 1)(f"hipv4-{isa}".encode()), POINTER(c_char_p))
        self.call("action_info_set_bundle_entry_ids", action, ids, c_size_t(1))
        self.call("do_action", ACTION_UNBUNDLE, action, inputs, outputs)
        return self.get_bytes("get_data", self.get("action_data_get_data", outputs, DATA_EXECUTABLE, c_size_t(0)))

    def string(self, node: Handle) -> str:
        return self.get_bytes("get_metadata_string", node).rstrip(b"\0").decode()

    def children(self, node: Handle, kind: int) -> list[tuple[str, Handle]]:
        if kind != METADATA_MAP:
            count = self.get("get_metadata_list_size", node).value
            return [(str(index), self.get("index_list_metadata", node, c_size_t(index))) for index in range(count)]
        keys: list[str] = []

        def visit(key: int, _value: int, _context: int) -> int:
            keys.append(self.string(Handle(key)))
            return 0

        self.call("iterate_map_metadata", node, MapVisitor(visit), None)
        return [(key, self.get("metadata_lookup", node, key.encode())) for key in keys]

    def lines(self, node: Handle, path: str) -> Iterator[str]:
        kind = self.get("get_metadata_kind", node).value
        if kind == METADATA_STRING:
            yield f"{path}: {self.string(node)}"
            return
        for key, child in self.children(node, kind):
            yield from self.lines(child, f"{path}/{key}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libamd_comgr.so")
    parser.add_argument("--target", help="take this target's code object from a bundle, plain or compressed")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()

    comgr, contents = Comgr(arguments.library), arguments.file.read_bytes()
    if arguments.target:
        extract = comgr.unbundle if contents.startswith(b"CCOB") else comgr.look_up
        contents = extract(contents, f"amdgcn-amd-amdhsa--{arguments.target}")
    root = comgr.get("get_data_metadata", comgr.data(DATA_EXECUTABLE, contents))
    print("\n".join(comgr.lines(root, "")))


if __name__ == "__main__":
    main()
