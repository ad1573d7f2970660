"""Open what is to be exported, and what several formats ask of it."""

import os
import re
from typing import Any

from plsi.errors import InputError
from plsi.io.files import StrPath
from plsi.loading import load
from plsi.similarity.words import SimilarWords


def paths_among(*inputs: object) -> list[StrPath]:
    return [one for one in inputs if isinstance(one, str | os.PathLike)]


def opened(source: Any, *kinds: str) -> Any:
    """`source`, or what the file of that name holds."""
    if paths_among(source):
        return load(source, kinds=kinds)
    if getattr(source, "kind", None) not in kinds:
        raise InputError(f"a {' or '.join(kinds)} is needed, not a {type(source).__name__}")
    return source


def language(source: SimilarWords) -> str | None:
    """The corpus's language, if it is recorded and has the shape of a BCP 47 tag."""
    tag = str((source.meta.get("corpus") or {}).get("lang") or "").replace("_", "-")
    return tag if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", tag) else None


def own_forms(source: SimilarWords) -> dict[int, list[str]]:
    """Each word's other forms. A spelling that several words have, such as "leaves", is the commonest's."""
    words, owners, forms = source.lexicon.words, dict[str, int](), dict[int, list[str]]()
    for word in source.commonest_first().tolist():
        owners.setdefault(words[word].lower(), word)
        for form in source.forms.get(words[word], ()):
            if form.lower() not in owners:
                owners[form.lower()] = word
                forms.setdefault(word, []).append(form)
    return forms
