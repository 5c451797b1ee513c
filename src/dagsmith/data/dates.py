"""Recognising dates and times of day in text. Nothing is parsed, so 01/02/2024 needs no guess."""

import re
from collections.abc import Collection

_DAY = r"(?:0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_NAME = (
    r"(?:jan|feb|f[eé]v|m[aä]r|mrz|a[pbv]r|ma[iy]|jun|jul|jui|aug|ago|ao[uû]|se[pt]|o[ckt]t|nov"
    r"|d[eé][cz]|dic|ene)[^\W\d]{0,6}\.?"
)
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_ANY_YEAR = rf"(?:{_YEAR}|'?\d\d)"
_GAP = r"(?:[-/., ]{1,2}|\ of\ |\ de\ )?"
_TIME = (
    r"\d\d?:[0-5]\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]\.?m\.?)?(?:\ ?[a-z]{1,4})?(?:\ ?[-+][\d:]+)?"
)
_DATE = rf"""
    (?:[^\W\d]{{2,10}}\.?,?\ )??  # A day of the week.
    (?: {_YEAR} (?P<a>[-/]|\.\ ?) {_MONTH} (?P=a) {_DAY} \.?
      | {_DAY} (?P<b>[-/]|\.\ ?) {_DAY} (?P=b) {_YEAR}
      | {_DAY} / {_DAY} / \d\d
      | {_DAY} - {_DAY} - \d\d
      | [0-3]\d \. [01]\d \. \d\d  # With fewer digits it is as likely a version.
      | {_DAY} {_GAP} {_NAME} {_GAP} {_ANY_YEAR}
      | {_NAME} {_GAP} {_DAY} (?:\ {_TIME})? [-/., ]{{1,2}} {_ANY_YEAR}
      | {_YEAR} {_GAP} {_NAME} {_GAP} {_DAY}
      | {_YEAR} 年 {_MONTH} 月 {_DAY} 日
      | {_YEAR} [01]\d [0-3]\d T \d{{4,6}} Z?
    )
    (?:(?:[T:]|,?\ +|\ at\ ) {_TIME})?
"""
_PART = rf"""
    {_TIME} | {_YEAR} [-/] {_MONTH} | {_MONTH} [-/] {_YEAR} | {_NAME} {_GAP} {_ANY_YEAR}
    | {_DAY} {_GAP} {_NAME} | {_YEAR} [-\ ]? (?:Q[1-4]|W\d\d) | Q[1-4] [-\ ] {_YEAR}
"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_FEW = 10
_SAMPLE = 200
_MOST = 0.8


def are_dates(labels: Collection[str]) -> bool:
    """Whether nearly all `labels` are dates. A few times or months are states: 1:10, Q1 2024."""
    pattern = re.compile(_DATE if len(labels) <= _FEW else f"{_DATE}|{_PART}", _FLAGS)
    # Sorted, so that the sample does not depend on the order of the rows.
    sample = sorted(labels)[:: len(labels) // _SAMPLE + 1]
    return sum(bool(pattern.fullmatch(label)) for label in sample) > _MOST * len(sample)
