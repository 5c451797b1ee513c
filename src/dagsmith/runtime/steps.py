"""Work as a generator of steps, each of which yields its cost in rough nanoseconds."""

from collections.abc import Callable, Generator, Iterator

SECOND = 1e9


def outcome[Value](
    steps: Generator[float, None, Value], pace: Callable[[Iterator[float]], Iterator[float]] = iter
) -> tuple[Value | None, float]:
    """What the steps return, unless `pace` cuts them short, and the work that they took."""
    value = None

    def watched() -> Iterator[float]:
        nonlocal value
        value = yield from steps

    work = sum(pace(watched()))
    return value, work
