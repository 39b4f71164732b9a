"""The text of the table, whose format docs/code.md describes."""

from collections.abc import Iterable
from itertools import groupby

from model import WAVE64, Encoding, Field, Holds
from notations import Names, Notation, Number
from rows import Form, OpcodeRow, Rule, Slot
from syntax import Spelling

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
        if rule.switches == (WAVE64,):
            if rule.values != (1, 2):
                return f"{rule.values[0]}|{rule.values[1]}"
            return "lanes"
        if rule not in self.names:
            stem = "+".join(dict.fromkeys(switch.name.rstrip("0123") for switch in rule.switches))
            self.names[rule] = numbered(stem, self.names.values())
        return self.names[rule]

    def lines(self) -> list[str]:
        return [
            f"rule {name} {','.join(switch.name for switch in rule.switches)} "
            + " ".join("-" if value is None else str(value) for value in rule.values)
            for rule, name in self.names.items()
        ]


def numbered(stem: str, names: Iterable[str]) -> str:
    return f"{stem}.{sum(name.startswith(f'{stem}.') for name in names) + 1}"


class NotationNames:
    """Names each notation after the first modifier or field that has it. Texts have blanks, so tabs part their file."""

    def __init__(self) -> None:
        self.names: dict[Notation, str] = {}

    def __call__(self, stem: str, notation: Notation) -> str:
        if notation not in self.names:
            self.names[notation] = numbered(stem, self.names.values())
        return self.names[notation]

    def file(self) -> str:
        def line(names: Names, *head: str) -> str:
            return "\t".join([*head, *(f"{value}={text}" for value, text in names)])

        lines = [NOTICE]
        for notation, name in sorted(self.names.items(), key=lambda item: item[1]):
            lines += [line(names, "part", f"{mask:#x}") for mask, names in notation.parts]
            lines.append(
                line(notation.names, "notation", name, notation.style, f'"{notation.prefix}"', hex(notation.ignored))
            )
        return "\n".join([*lines, ""])


def encoding_file(
    encoding: Encoding, rows: dict[OpcodeRow, list[int]], set_names: list[str], notation_name: NotationNames
) -> str:
    """`rows` gives the instruction sets that have each row."""
    rule_name, numbers, forms = RuleNames(), dict[str, str](), dict[str, str]()

    def number_name(stem: str, number: Number) -> str:
        sign = "signed" if number.is_signed else "unsigned"
        text = " ".join([stem, sign, notation_name(stem, number.notation), *map(str, number.bits)])
        return numbers.setdefault(text, numbered(stem, numbers.values()))

    def operand(slot: Slot, width: Rule | None, spelling: Spelling) -> str:
        number = [("number", number_name(slot.field, spelling.number))] if spelling.number else []
        attributes = (f"{name}={value}" for name, value in (*spelling.attributes, *number))
        return ":".join([slot.access, slot.field, slot.kind, rule_name(width), *attributes])

    def form_name(form: Form) -> str:
        head = (form.suffix or "-", rule_name(form.dwords), rule_name(form.lds), hex(form.refused_bits))
        modifiers = (number_name(*each) for each in form.modifiers)
        text = " ".join([*head, *(operand(*each) for each in form.operands), "|", *modifiers])
        return forms.setdefault(text, f"f{len(forms)}")

    body = [
        f"op {row.opcode:#05x} {row.mnemonic} {ranges(members, set_names)} {form_name(row.form)}"
        for row, members in sorted(rows.items(), key=lambda item: (item[0].opcode, item[1]))
    ]
    used = {switch for rule in rule_name.names for switch in rule.switches}
    values = (encoding.value, encoding.value if encoding.other_value is None else encoding.other_value)
    head = [
        NOTICE,
        " ".join(["match", hex(encoding.mask), *map(hex, values), encoding.half]),
        " ".join(["opcode", *map(str, encoding.opcode)]),
        f"literal {str(encoding.takes_literal).lower()}",
        *map(field_line, encoding.fields),
        *(f"switch {switch.name} {switch.bits} {switch.value}" for switch in encoding.switches if switch in used),
        *rule_name.lines(),
        *(f"number {name} {text}" for text, name in numbers.items()),
        *(f"form {name} {text}" for text, name in forms.items()),
    ]
    return "\n".join([*head, *body, ""])
