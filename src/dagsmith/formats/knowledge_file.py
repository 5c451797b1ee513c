"""Knowledge in a TOML file."""

import tomllib

from dagsmith.formats.paths import naming
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.statements import READERS
from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.runtime.files import FilePath, read_text

_KEYS = [key for key in READERS if key != "linear"]


def read_knowledge(path: FilePath) -> Knowledge:
    """Read a TOML file whose keys are the keywords of `Knowledge`, each optional."""
    text = read_text(path)
    with naming(path):
        try:
            statements = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        for key in statements.keys() - _KEYS:
            raise unknown_name("key", key, _KEYS)
        return Knowledge(**statements)
