"""What thesauri and networks have in common, as exports see them."""

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, real_number
from plsi.io.files import StrPath
from plsi.loading import load

if TYPE_CHECKING:
    from plsi.network import Network
    from plsi.thesaurus import Thesaurus

Source: TypeAlias = "Thesaurus | Network"
Judgement = tuple[str, str, float]
Judgements = StrPath | Iterable[Judgement]


def kind_of(source: object) -> str | None:
    """Told by what it can do: importing all three classes would double the time of a small export."""
    marks = {"explain": "thesaurus", "associates": "network", "p_col_given_z": "model"}
    return next((kind for mark, kind in marks.items() if hasattr(source, mark)), None)


def paths_among(*inputs: object) -> list[StrPath]:
    return [one for one in inputs if isinstance(one, str | os.PathLike)]


def opened(source: Any, *kinds: str) -> Any:
    """`source`, or what the file of that name holds."""
    if paths_among(source):
        return load(source, kinds=kinds)
    if kind_of(source) not in kinds:
        raise InputError(f"a {' or '.join(kinds)} is needed, not a {type(source).__name__}")
    return source


def frequencies(source: Any) -> NDArray[Any] | None:
    holder = source.evidence if kind_of(source) == "thesaurus" else source
    return None if holder is None else holder.frequencies


def commonest_first(source: Source) -> NDArray[np.int64]:
    counts = frequencies(source)
    return np.arange(len(source)) if counts is None else np.argsort(-counts, kind="stable")


def language(source: Source) -> str | None:
    """The corpus's language, if it is recorded and has the shape of a BCP 47 tag."""
    tag = str((source.meta.get("corpus") or {}).get("lang") or "").replace("_", "-")
    return tag if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", tag) else None


def own_forms(source: Source) -> dict[int, list[str]]:
    """Each word's other forms. A spelling that several words have, such as "leaves", is the commonest's."""
    words, owners, forms = source.lexicon.words, dict[str, int](), dict[int, list[str]]()
    for word in commonest_first(source).tolist():
        owners.setdefault(words[word].lower(), word)
        for form in source.forms.get(words[word], ()):
            if form.lower() not in owners:
                owners[form.lower()] = word
                forms.setdefault(word, []).append(form)
    return forms


def listed(judgements: Judgements | None, encoding: str | None) -> list[Judgement]:
    """The rows of a judgements file, or the rows given."""
    if isinstance(judgements, str | os.PathLike):
        from plsi.evaluation.judgements import read_judgements

        return read_judgements(judgements, encoding)
    rows = []
    for row in () if judgements is None else judgements:
        if not (
            isinstance(row, tuple | list) and [isinstance(cell, str) for cell in row] == [True, True, False]
        ):
            raise InputError(f"a judgement is (headword, neighbour, 1 or 0.5 or 0), not {row!r}")
        grade = int(row[2]) if isinstance(row[2], bool) else row[2]
        rows.append((row[0], row[1], real_number("a judgement", grade, 0, 1)))
    return rows
