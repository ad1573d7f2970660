"""Open what is to be exported or viewed."""

import os
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.loading import load


def paths_among(*inputs: object) -> list[StrPath]:
    return [one for one in inputs if isinstance(one, str | os.PathLike)]


def opened(source: Any, *kinds: str) -> Any:
    """`source`, or what the file of that name holds."""
    if paths_among(source):
        return load(source, kinds=kinds)
    if getattr(source, "kind", None) not in kinds:
        raise InputError(f"a {' or '.join(kinds)} is needed, not a {type(source).__name__}")
    return source
