"""The columns that a pass covers, regrouped so that sixteen are counted at once."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES, PackedRows
from dagsmith.runtime.arrays import Ints, Longs
from dagsmith.runtime.compile import routine
from dagsmith.runtime.lanes import LANES, aligned_words


class Tiles(NamedTuple):
    """Tile t holds `width[t]` ascending columns of one arity; `used[0]` tiles are in use.

    Their planes lie in `bits` from `start[t]`, as [state][word][lane]. The last state is left
    out, since its count is what remains. A column without planes has a tile to itself.
    """

    used: Longs
    columns: Ints
    width: Longs
    start: Longs
    bits: Longs


def new_tiles(rows: PackedRows) -> Tiles:
    arities, columns = np.unique(rows.arity, return_counts=True)
    packed = arities <= MOST_PACKED_STATES
    tiles = np.where(packed, -(-columns // LANES), columns)
    planes = (tiles * (arities - 1))[packed].sum()
    most = tiles.sum()
    return Tiles(
        used=np.zeros(1, np.int64),
        columns=np.zeros((most, LANES), np.int32),
        width=np.zeros(most, np.int64),
        start=np.zeros(most, np.int64),
        bits=aligned_words(int(planes) * len(rows.occupied) * LANES),
    )


@routine
def fill_tiles(tiles: Tiles, rows: PackedRows, columns: Ints) -> None:
    words = len(rows.occupied)
    tile, end = -1, 0
    for arity in range(1, MOST_PACKED_STATES + 2):
        packed = arity <= MOST_PACKED_STATES
        lane = LANES
        for column in columns:
            if min(rows.arity[column], MOST_PACKED_STATES + 1) != arity:
                continue
            planes = arity - 1 if packed else 0
            if lane == LANES or not packed:
                tile, lane = tile + 1, 0
                tiles.start[tile] = end
                end += planes * words * LANES
                # Old bits in an unused lane would give counts that index outside the terms.
                tiles.bits[tiles.start[tile] : end] = 0
            for state in range(planes):
                first = tiles.start[tile] + state * words * LANES + lane
                for word in range(words):
                    bits = rows.planes[rows.location[column] + state, word]
                    tiles.bits[first + word * LANES] = bits
            tiles.columns[tile, lane] = column
            lane += 1
            tiles.width[tile] = lane
    tiles.used[0] = tile + 1
