"""Complex numbers, as their two parts."""

from __future__ import annotations

from cxxmirror._abi import DUCK, EXACT
from cxxmirror._codecs import Codec, Form

_PARTS = ("real", "imag")


def _is_one_complex(value: object) -> bool:
    """An array has `__complex__` too, but only one with no dimensions has no length."""
    if not hasattr(type(value), "__complex__"):
        return False
    try:
        len(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, RuntimeError):
        return True
    return False


def _parts(value: complex) -> tuple[float, float]:
    number = complex(value)
    return number.real, number.imag


def complex_number(wire: object, code: str) -> Codec:
    order = "dgf".index(code)
    converted = DUCK + 60 + order
    return Codec(
        Form(complex, EXACT + order, _PARTS),
        Form(float, converted, _PARTS),
        Form(int, converted, _PARTS),
        Form(object, converted, _parts, when=_is_one_complex),
        from_wire=complex,
        spreads=True,
    )


def bits(wire: object, count: int) -> Codec:
    """A `bitset`, as the digits of an integer."""

    def digits(number: int) -> str:
        if not 0 <= number < 1 << count:
            raise OverflowError(f"{number} does not fit in {count} bits")
        return f"{number:b}"

    return Codec(Form(int, EXACT, digits), from_wire=lambda text: int(text or "0", 2))
