"""Adapters that turn what a parser makes into CoNLL-U with Universal Dependencies."""

from collections.abc import Iterator
from typing import Any

from plsi.corpus.parsers import spacy, stanza
from plsi.errors import InputError

PARSERS = {"stanza": stanza, "spacy": spacy}


def parsed_sentences(document: Any, place: str) -> Iterator[str]:
    """The sentences of a document that the user has parsed with either library."""
    if hasattr(document, "has_annotation"):
        adapter = PARSERS["spacy"]
    elif hasattr(document, "sentences"):
        adapter = PARSERS["stanza"]
    else:
        raise InputError(
            f"{place} is a {type(document).__name__}: not a text, nor a spaCy or stanza document"
        )
    try:
        yield from adapter.sentences(document)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
