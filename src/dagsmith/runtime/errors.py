"""The one error that bad input raises, and the checks that many layers share."""

import difflib
import math
from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Input that dagsmith cannot use. The message names the cause and is fit to show a user."""


def unknown_name(what: str, name: object, known: Collection[str]) -> InputError:
    """The error for a `name` that is not among `known`, with the nearest one as a hint."""
    by_folded = {option.casefold(): option for option in known}
    nearest = difflib.get_close_matches(str(name).strip().casefold(), by_folded, n=1)
    if nearest:
        return InputError(f"unknown {what} {name!r}; did you mean {by_folded[nearest[0]]!r}?")
    listed = ", ".join(repr(option) for option in list(known)[:20])
    more = ", ..." if len(known) > 20 else ""
    return InputError(f"unknown {what} {name!r}; choose from {listed}{more}")


def check_count(what: str, value: object, least: int = 0) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}")


def check_amount(what: str, value: object, *, allow_zero: bool = False) -> None:
    """Refuse anything but a finite number above zero, or at zero where that is allowed."""
    amount = float(value) if isinstance(value, Real) else math.nan
    if not (0 < amount < math.inf or (allow_zero and amount == 0)):
        wanted = "zero or more" if allow_zero else "above zero"
        raise InputError(f"{what} must be a finite number, {wanted}, not {value!r}")
