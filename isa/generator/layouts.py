"""Shorthand for writing encodings down."""

from model import Bits, Field, Holds, Modifier, Switch


def prefix(digits: str) -> tuple[int, int]:
    """The mask and value of an encoding whose first dword starts with these binary digits."""
    rest = 32 - len(digits)
    return (1 << 32) - (1 << rest), int(digits, 2) << rest


def scalar(name: str, shift: int, count: int = 7, scale: int = 1) -> Field:
    return Field(name, Bits(shift, count), Holds.SCALAR, scale)


def vector(name: str, shift: int, position: str = "-", *source_modifiers: int) -> Field:
    return Field(name, Bits(shift, 8), Holds.VECTOR, position=position, source_modifiers=source_modifiers)


def source(name: str, shift: int, position: str = "-", *source_modifiers: int) -> Field:
    return Field(name, Bits(shift, 9), Holds.SOURCE, position=position, source_modifiers=source_modifiers)


def immediate(name: str, shift: int, count: int, spelling: str = r"-?\d\w*") -> Field:
    return Field(name, Bits(shift, count), Holds.IMMEDIATE, spelling=spelling)


def modifiers(**places: int | tuple[int, int]) -> tuple[Modifier, ...]:
    """A modifier for each bit, or for each first bit and count."""
    return tuple(
        Modifier(name, (Bits(place) if isinstance(place, int) else Bits(*place),)) for name, place in places.items()
    )


def flags(**shifts: int) -> tuple[Switch, ...]:
    return tuple(Switch(name, Bits(shift)) for name, shift in shifts.items())


def number(name: str, shift: int, count: int) -> tuple[Switch, ...]:
    """A switch for each bit of a small number."""
    return tuple(Switch(f"{name}{bit}", Bits(shift + bit)) for bit in range(count))
