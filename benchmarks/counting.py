"""The counting kernel beside a loop that does nothing but AND and popcount over as many bytes.

python -m benchmarks.counting

A pass scores every one-parent extension of a family, on binary columns of random rows.
"""

from functools import partial

import numpy as np

import dagsmith
from benchmarks.measure import best_seconds, print_heading, print_row
from dagsmith.criteria.scorer import focus_on, load_family, score_extensions
from dagsmith.data.matrix import to_matrix
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.lanes import LANES, load, popcounts, store

COLUMNS = 1024
_PASSES = 20  # In one call, as in a search.
_CHILD = 500  # Rows are sorted by the first columns, whose cells would skip most words.


@kernel
def passes(scorer, family, out):
    for _ in range(_PASSES):
        load_family(scorer, widen(_CHILD), family)
        score_extensions(scorer, widen(0), out)


@kernel
def bare_loops(bits, masks, out):
    for _ in range(_PASSES):
        for start in range(0, len(bits), len(masks) * LANES):
            for _ in range(out[LANES]):
                counts = load(out, 0)
                for word in range(len(masks)):
                    counts += popcounts(load(bits, start + word * LANES) & masks[word])
                store(out, 0, counts)


def main():
    print_heading("Rows", "Parents", "A pass", "Words a nanosecond", "Bare loop", "Share of it")
    generator = np.random.default_rng(0)
    for rows in (1024, 16_384, 131_072):
        table = dagsmith.read_table(generator.integers(2, size=(rows, COLUMNS), dtype=np.int8))
        scorer = dagsmith.BIC().bind(to_matrix(table)).new_scorer()
        focus_on(scorer, np.arange(COLUMNS, dtype=np.int32))
        for parents in (0, 3):
            family, cells = _CHILD + np.arange(1, parents + 1, dtype=np.int32), 2 ** (parents + 1)
            ours = best_seconds(partial(passes, scorer, family, np.empty(COLUMNS)), 10) / _PASSES
            masks, out = generator.integers(2**62, size=rows // 64), np.full(LANES + 1, cells)
            bits = scorer.tiles.bits[: COLUMNS * len(masks)]
            bare = best_seconds(partial(bare_loops, bits, masks, out), 10) / _PASSES
            words = cells * len(bits)
            rates = (f"{words / each / 1e9:.1f}" for each in (ours, bare))
            print_row(f"{rows:,}", parents, f"{ours * 1e6:,.0f} µs", *rates, f"{bare / ours:.0%}")


if __name__ == "__main__":
    main()
