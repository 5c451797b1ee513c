"""Write reference.md from the docstrings: `python docs/make_reference.py`."""

import dataclasses
import inspect
import re
from annotationlib import Format
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import dagsmith
from dagsmith import estimators, studies

PAGE = Path(__file__).with_name("reference.md")
HEADING = """# Python reference

`python docs/make_reference.py` writes this page from the docstrings. `**reading` stands for the \
keywords of `read_table`, and `**options` for those and the keywords of `Knowledge`."""


def spell_signature(item: Any) -> str:
    try:
        signature = inspect.signature(item, annotation_format=Format.STRING)
    except ValueError:
        return ""
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    spelt = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    return re.sub(r"<[^=]*?>(?=[,)])", "...", spelt)


def spell_docstring(item: Any) -> str:
    text = inspect.getdoc(item) or ""
    if text.startswith(f"{getattr(item, '__name__', '')}("):  # A dataclass's own.
        return ""
    prose, _, arguments = text.partition("Args:\n")
    entries = re.findall(r"^    ([\w, ]+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE)
    return prose + "\n".join(f"- `{names}`: {' '.join(said.split())}" for names, said in entries)


def spell_class(name: str, kind: type) -> Iterator[str]:
    is_returned = dataclasses.is_dataclass(kind) and all(
        field.kw_only and field.name != "edge_penalty" for field in dataclasses.fields(kind)
    )
    if is_returned and dataclasses.fields(kind):
        fields = ", ".join(f"`{field.name}`" for field in dataclasses.fields(kind))
        yield from (spell_docstring(kind), f"Attributes: {fields}.")
    else:
        yield from (f"`{name}{spell_signature(kind)}`", spell_docstring(kind))
    if isinstance(getattr(kind, "name", None), str):
        return  # Settings, whose methods are for the learner.
    lines = []
    for label, member in inspect.getmembers_static(kind):
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if label[0] != "_" and inspect.isfunction(function) and "dagsmith" in function.__module__:
            is_value = isinstance(member, property | cached_property)
            summary = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
            call = label + ("" if is_value else spell_signature(function))
            lines.append(f"- `{call}`" + f": {summary}" * bool(summary))
    yield "\n".join(lines)


def spell_page() -> str:
    items = {name: getattr(dagsmith, name) for name in dagsmith.__all__}
    items |= {f"studies.{name}": getattr(studies, name) for name in studies.__all__}
    items |= {f"estimators.{n}": c for n, c in vars(estimators).items() if n.startswith("Bayes")}
    parts = [HEADING]
    for title, are_classes in (("Functions", False), ("Classes", True)):
        parts.append(f"## {title}")
        for name, item in sorted(items.items()):
            if inspect.isclass(item) == are_classes:
                call = (f"`{name}{spell_signature(item)}`", spell_docstring(item))
                parts += [f"### {name}", *(spell_class(name, item) if are_classes else call)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(spell_page())
