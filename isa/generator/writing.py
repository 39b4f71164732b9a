"""The text of the table, whose format docs/code.md describes."""

from itertools import groupby

from meaning import position
from model import Encoding, Field, Holds
from rows import OpcodeRow, Rule, Slot

NOTICE = "# Written by isa/generator. Do not edit."


def sets_file(sets: list[list[str]]) -> str:
    lines = [NOTICE, "# A line for each instruction set: its processors, the first of which names it."]
    return "\n".join([*lines, *map(" ".join, sets), ""])


def ranges(members: list[int], names: list[str]) -> str:
    """Instruction sets as runs of neighbours: `gfx900..gfx908,gfx1010`."""
    runs = [[member for _, member in run] for _, run in groupby(enumerate(members), lambda pair: pair[1] - pair[0])]
    return ",".join(names[run[0]] + (f"..{names[run[-1]]}" if len(run) > 1 else "") for run in runs)


def field_line(field: Field) -> str:
    holds = "vector" if field.holds in (Holds.VECTOR, Holds.ODD_VECTOR) else "any"
    return f"field {field.name} {field.bits} {holds} {field.scale} {field.position}"


class RuleNames:
    """Names each rule after the switches it depends on."""

    def __init__(self) -> None:
        self.names: dict[Rule, str] = {}

    def __call__(self, rule: Rule | None) -> str:
        if rule is None:
            return "lanes"
        if not rule.switches:
            return str(rule.values[0])
        if rule.switches[0].name == "wave64":
            if rule.values != (1, 2):
                return f"{rule.values[0]}|{rule.values[1]}"
            return "lanes"
        if rule not in self.names:
            stem = "+".join(dict.fromkeys(switch.name.rstrip("0123") for switch in rule.switches))
            earlier = sum(name.startswith(f"{stem}.") for name in self.names.values())
            self.names[rule] = f"{stem}.{earlier + 1}"
        return self.names[rule]

    def lines(self) -> list[str]:
        return [
            f"rule {name} {','.join(switch.name for switch in rule.switches)} "
            + " ".join("-" if value is None else str(value) for value in rule.values)
            for rule, name in self.names.items()
        ]


def encoding_file(encoding: Encoding, rows: dict[OpcodeRow, list[int]], set_names: list[str]) -> str:
    """`rows` gives the instruction sets that have each row."""
    rule_name = RuleNames()

    def operand(row: OpcodeRow, slot: Slot, width: Rule | None) -> str:
        moved = position(row.mnemonic, slot.field)
        return f"{slot.access}:{slot.field}:{slot.kind}:{rule_name(width)}" + (f":{moved}" if moved else "")

    body = [
        " ".join(
            [
                f"op {row.opcode:#05x} {row.mnemonic:<28} {ranges(members, set_names):<24}",
                *(rule_name(row.dwords), rule_name(row.lds), row.effect),
                *(operand(row, slot, width) for slot, width in row.operands),
            ]
        )
        for row, members in sorted(rows.items(), key=lambda item: (item[0].opcode, item[1]))
    ]
    used = {switch for rule in rule_name.names for switch in rule.switches}
    head = [
        NOTICE,
        f"match {encoding.mask:#x} {encoding.value:#x} {encoding.half}",
        " ".join(["opcode", *map(str, encoding.opcode)]),
        " ".join(["extensions", *encoding.extensions]),
        *map(field_line, encoding.fields),
        *(f"switch {switch.name} {switch.bits} {switch.value}" for switch in encoding.switches if switch in used),
        *rule_name.lines(),
        "# opcode, mnemonic, instruction sets, dwords, uses LDS, effect, and each operand as access:field:kind:width",
    ]
    return "\n".join([*head, *body, ""])
