"""Reading and writing local-score files, in the format that the extension names."""

from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.local_scores import jaakkola, pss
from dagsmith.formats.paths import choose_format, naming
from dagsmith.runtime.files import FilePath, as_utf8, read_bytes

SCORE_READERS = {".jkl": jaakkola.parse, ".scores": jaakkola.parse, ".pss": pss.parse}
SCORE_WRITERS = {".jkl": jaakkola.spell, ".scores": jaakkola.spell, ".pss": pss.spell}


def read_scores(path: FilePath) -> ScoreTable:
    """Read a .jkl, .scores or .pss file, which may be gzipped."""
    parse = choose_format(path, SCORE_READERS, "read local scores")
    raw = read_bytes(path)
    with naming(path):
        return parse(as_utf8(raw))
