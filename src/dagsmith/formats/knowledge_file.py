"""Knowledge in a TOML file."""

import tomllib

from dagsmith.formats.paths import naming
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.runtime.files import FilePath, read_text

_KEYS = ("require", "forbid", "max_parents")
_UNSUPPORTED = (
    "adjacent",
    "not_adjacent",
    "ancestor",
    "not_ancestor",
    "before",
    "tiers",
    "independent",
)


def read_knowledge(path: FilePath) -> Knowledge:
    """Read a TOML file with the keys `require`, `forbid` and `max_parents`, each optional."""
    text = read_text(path)
    with naming(path):
        try:
            statements = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        for key, value in statements.items():
            if key not in _KEYS + _UNSUPPORTED:
                raise unknown_name("key", key, _KEYS)
            if key in _UNSUPPORTED and value != []:
                raise InputError(f"{key!r} is not supported; the keys are {', '.join(_KEYS)}")
        return Knowledge(**{key: statements[key] for key in _KEYS if key in statements})
