"""Amounts of chips: whole numbers, or decimals such as 5.5 big blinds."""

import re
from decimal import Decimal
from fractions import Fraction

from nashcheck.support.errors import InputError
from nashcheck.support.text import quoted

Chips = int | Fraction

_MOST_CHIPS, _MOST_PLACES = 10**12, 9
_AMOUNT = re.compile(rf"\d{{1,13}}(\.\d{{0,{_MOST_PLACES}}})?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def check_point(number: str, unit: str = "") -> None:
    if _THOUSANDS.fullmatch(number):
        raise InputError(
            f"the point in {quoted(number + unit)} may part thousands or decimals; "
            f"write {number.replace('.', '')}{unit} or {number}0{unit}"
        )


def read_chips(text: str, may_be_zero: bool = False) -> Chips:
    check_point(text := text.strip())
    if _AMOUNT.fullmatch(text):
        amount = plain_chips(Fraction(text))
        if (may_be_zero or amount > 0) and amount <= _MOST_CHIPS:
            return amount
    raise InputError(
        f"{quoted(text)} is no amount of chips {'from' if may_be_zero else 'above'} 0 and up to "
        "10^12; write 1000 with no separator, or 5.5 with a point"
    )


def plain_chips(amount: Chips) -> Chips:
    return amount.numerator if amount.denominator == 1 else amount


def chips_text(amount: Chips, separator: str = "") -> str:
    return format(Decimal(amount.numerator) / amount.denominator, f"{separator}f")


def smallest_chip(*amounts: Chips) -> Chips:
    """1 where all are whole; else a hundredth, or the last decimal place that they need."""
    chips: list[Chips] = [1, *(Fraction(1, 10**places) for places in range(2, _MOST_PLACES + 1))]
    return next(chip for chip in chips if not any(amount % chip for amount in amounts))
