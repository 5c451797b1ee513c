"""A drawing or a plot, in any format."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from dagsmith.formats.output import check_output
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.runtime.errors import unknown_name
from dagsmith.runtime.files import FilePath, format_suffix, write_whole
from dagsmith.views.pictures import dot
from dagsmith.views.pictures.drawing import draw
from dagsmith.views.pictures.progress import draw_progress
from dagsmith.views.pictures.scene import Scene
from dagsmith.views.pictures.subject import Subject
lazy from dagsmith.views.report.page import spell_report

_IMAGES = ("svg", "png", "pdf")
FORMATS = (*_IMAGES, "html", "dot", "gv")


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """What `plot` returns. It draws itself in a notebook."""

    subject: Subject
    scene: Scene
    is_progress: bool = False

    @property
    def formats(self) -> tuple[str, ...]:
        return (*_IMAGES, "html") if self.is_progress else FORMATS

    def render(self, file_format: str = "svg") -> bytes:
        """The content of a file in one of `formats`. As "html" it is the whole report."""
        if file_format not in self.formats:
            raise unknown_name("format", file_format, self.formats)
        if file_format == "html":
            return spell_report(self.subject, self.scene).encode()
        if file_format not in _IMAGES:
            return dot.spell(self.scene).encode()
        if self.is_progress and (result := self.subject.result):
            return draw_progress(result, file_format, self.scene.title or result.score_description)
        return draw(self.scene, file_format)

    def check(self, path: FilePath) -> None:
        """Refuse a path that `save` could not write, or that is one of the inputs."""
        check_output(path, {f".{each}": None for each in self.formats}, self.subject.inputs)

    def save(self, path: FilePath) -> None:
        """Write the picture whole or not at all. The extension picks the format."""
        self.check(path)
        write_whole(path, self.render(format_suffix(path).removeprefix(".")))

    def __repr__(self) -> str:
        return (
            f"<Picture of {'progress' if self.is_progress else f'{len(self.scene.nodes)} nodes'}>"
        )

    def _repr_svg_(self) -> str:
        return self.render().decode()


def spell_svg(
    graph: Graph, undetermined: Collection[Pair], weights: Mapping[Pair, float] | None
) -> str:
    return draw(Scene.of(graph, undetermined, weights), "svg").decode()
