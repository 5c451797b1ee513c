"""Libraries that only some jobs need."""

import importlib
from typing import Any

from dagsmith.runtime.errors import InputError


class MissingExtraError(InputError, ImportError):
    """The message has the command that installs it."""


def optional_module(module: str, package: str | None = None) -> Any:
    package = package or module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(f"this needs {package}: pip install {package}") from error
