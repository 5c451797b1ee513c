"""Filling the report's templates."""

import base64
import hashlib
from dataclasses import replace
from functools import partial
from importlib import resources
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dagsmith.data.wording import counted, listed
from dagsmith.formats.text import printable
from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.drawing import draw
from dagsmith.views.pictures.legend import keys
from dagsmith.views.pictures.progress import draw_progress, has_progress
from dagsmith.views.pictures.scene import Scene
from dagsmith.views.pictures.subject import Subject
from dagsmith.views.report.facts import network_facts, search_facts
from dagsmith.views.report.parameters import parameters_of
from dagsmith.views.report.strengths import strengths_of


def spell_report(subject: Subject, scene: Scene) -> str:
    """The page about `subject`, with `scene` as its drawing."""
    result = subject.result
    style, script = _asset("page.css"), _asset("view.js") + _asset("explore.js")
    drawing = draw(replace(scene, title=None), "svg", has_keys=False).decode()
    curve = draw_progress(result, "svg") if result and has_progress(result) else b""
    return (
        _environment()
        .get_template("page.html")
        .render(
            subject=subject,
            title=scene.title or "Bayesian network",
            source=listed(dict.fromkeys(path.name for path in subject.inputs)),
            policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; "
            f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'",
            style=Markup(style),
            script=Markup(script),
            drawing=Markup(drawing[drawing.index("<svg") :]),
            keys=list(keys(scene)),
            numbers={node: number for number, node in enumerate(scene.nodes)},
            known=set(subject.graph.nodes),
            undirected=_undirected_neighbours(subject),
            facts=list(network_facts(subject)),
            search_facts=list(search_facts(result)) if result else [],
            curve=base64.b64encode(curve).decode(),
            strengths=strengths_of(subject),
            table=result.data if result else None,
            **_parameters(subject),
        )
    )


def _parameters(subject: Subject) -> dict[str, Any]:
    """A fit that fails costs the page only its tables."""
    notes = subject.notes
    lack = "This graph comes without parameters."
    if subject.has_parameters:
        try:
            network = subject.network
        except (InputError, MemoryError) as error:
            lack = f"No parameters were fitted: {str(error) or 'there is too little memory'}."
            notes = (*notes, lack)
        else:
            notes = tuple(dict.fromkeys((*notes, *network.notes)))
            return {"parameters_of": partial(parameters_of, network), "lack": None, "notes": notes}
    return {"lack": lack, "notes": notes}


def _undirected_neighbours(subject: Subject) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for one, other in subject.graph.edges:
        found.setdefault(one, []).append(other)
        found.setdefault(other, []).append(one)
    return found


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters.update(counted=counted, grouped="{:,}".format)
    return environment


def _shown(value: object) -> object:
    """Escaping leaves control characters, and marks that reorder the text around them."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
