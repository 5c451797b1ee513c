"""The files that are for looking at, by extension."""

from collections.abc import Callable
from functools import partial

from dagsmith.views.pictures.picture import FORMATS, Picture
from dagsmith.views.pictures.subject import Shown, Subject


def _render(file_format: str, item: Shown) -> bytes:
    subject = Subject.of(item)
    return Picture(subject, subject.scene).render(file_format)


VIEW_WRITERS: dict[str, Callable[[Shown], bytes]] = {
    f".{each}": partial(_render, each) for each in FORMATS
}
