"""A node's posterior, as a table in an HTML-like label of Graphviz."""

from collections.abc import Mapping

from dagsmith.network.answer import Answer, Value
from dagsmith.views.pictures.colours import BLUE, FAINT, FORCED, GIVEN
from dagsmith.views.pictures.quoting import markup

MOST_STATES, LONGEST_STATE = 10, 24
_TRACK = 60


def spell_posterior(node: str, answer: Answer, is_continuous: bool) -> str:
    findings = {**answer.given, **answer.do}
    mark = "given" if node in answer.given else "set" if node in answer.do else ""
    if not is_continuous:
        rows = _bars(answer[node], {"given": GIVEN, "set": FORCED, "": BLUE}[mark])
    elif mark:
        rows = [_figure("value", findings[node])]
    else:
        rows = [_figure(moment, answer[node][moment]) for moment in ("mean", "sd")]
    remark = f'<font point-size="9">  ({mark})</font>' if mark else ""
    heading = f'<tr><td colspan="3"><b>{markup(node)}</b>{remark}</td></tr>'
    return f'<<table border="0" cellspacing="0" cellpadding="1">{heading}{"".join(rows)}</table>>'


def spell_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.4g}"


def _bars(marginal: Mapping[str, float], colour: str) -> list[str]:
    """The likeliest states in their own order, and one bar for the rest."""
    shares = list(marginal.items())
    if len(shares) > MOST_STATES:
        kept = sorted(marginal, key=lambda state: -marginal[state])[: MOST_STATES - 1]
        rest = [share for state, share in shares if state not in kept]
        shares = [each for each in shares if each[0] in kept]
        shares.append((f"{len(rest):,} others", sum(rest)))
    return [
        f"<tr>{_cell(state)}{_bar(share, colour)}{_cell(_percentage(share))}</tr>"
        for state, share in shares
    ]


def _bar(share: float, colour: str) -> str:
    filled = round(_TRACK * share)
    parts = "".join(
        f'<td width="{width}" height="8" fixedsize="true" bgcolor="{fill}"></td>'
        for width, fill in ((filled, colour), (_TRACK - filled, FAINT))
        if width
    )
    track = f'<table border="0" cellspacing="0" cellpadding="0"><tr>{parts}</tr></table>'
    return f'<td cellpadding="3">{track}</td>'


def _percentage(share: float) -> str:
    """Rounding must not make the unlikely look impossible, or the likely certain."""
    if 1e-12 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


def _figure(name: str, value: Value) -> str:
    return f"<tr>{_cell(name, 'left')}<td width='6'></td>{_cell(spell_value(value))}</tr>"


def _cell(text: str, side: str = "right") -> str:
    return f'<td align="{side}"><font point-size="10">{markup(text, LONGEST_STATE)}</font></td>'
