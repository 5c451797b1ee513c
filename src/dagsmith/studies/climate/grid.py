"""Where the columns of a gridded table lie on the globe."""

import math
import re
from collections.abc import Sequence

from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.node_numbers import COORDINATES, NodeNumbers, numbers_by_node

Place = Sequence[float]  # Degrees east and north.

_EARTH_RADIUS = 6371.0


def places_of(names: Sequence[str], coordinates: NodeNumbers | None) -> dict[str, Place]:
    """From the `coordinates`, or else from names such as `sst_lon-150_lat5`."""
    given = (
        {}
        if coordinates is None
        else numbers_by_node("coordinates", coordinates, names, COORDINATES)
    )
    places: dict[str, Place] = {}
    for name in names:
        found = [re.search(rf"{axis}_?(-?\d+(?:\.\d+)?)", name.lower()) for axis in ("lon", "lat")]
        places[name] = given.get(name) or [float(each[1]) for each in found if each]
        if len(places[name]) < 2:
            raise InputError(
                f"column {name!r} has no place: name it like lon-150_lat5, give coordinates, or "
                "ignore it"
            )
    return places


def kilometres(one: Place, other: Place) -> float:
    """Along a great circle."""
    (east, north), (other_east, other_north) = (map(math.radians, each) for each in (one, other))
    across = math.cos(north) * math.cos(other_north) * math.cos(east - other_east)
    cosine = math.sin(north) * math.sin(other_north) + across
    return _EARTH_RADIUS * math.acos(min(max(cosine, -1), 1))
