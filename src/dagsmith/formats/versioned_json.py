"""Our own JSON, which carries a version so that a later layout is never misread."""

import json
from collections.abc import Mapping
from typing import Any

from dagsmith.runtime.errors import InputError, check_count

FORMAT_VERSION = 1


def stamp(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, **fields}


def spell_fields(fields: Mapping[str, Any]) -> str:
    """Strict JSON in ASCII, with its version and one key on each line."""
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}"
        for key, value in stamp(fields).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}"


def versioned_object(text: str) -> dict[str, Any]:
    """Parse a JSON object. One without a version is taken to be written by hand."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError("expected a JSON object")
    check_version(fields.get("format_version", FORMAT_VERSION))
    return fields


def check_version(version: Any) -> None:
    check_count("format_version", version, least=1)
    if version > FORMAT_VERSION:
        raise InputError(
            f"written in format version {version!r}, and this dagsmith reads up to version "
            f"{FORMAT_VERSION}: upgrade dagsmith"
        )
