"""Adapters that turn what a parser makes into CoNLL-U with Universal Dependencies."""

from collections.abc import Iterator
from types import ModuleType
from typing import Any

from plsi.corpus.parsers import spacy, stanza
from plsi.errors import InputError
from plsi.lazy import is_instance

PARSERS = {"stanza": stanza, "spacy": spacy}


def adapter_of(value: Any) -> ModuleType | None:
    """The adapter for a document that the user has parsed, if this is one."""
    if is_instance(value, "spacy.tokens", "Doc"):
        return spacy
    return stanza if is_instance(value, "stanza", "Document") else None


def parsed_sentences(document: Any, place: str) -> Iterator[str]:
    """The sentences of a document that the user has parsed with either library."""
    if hasattr(document, "tocsr"):
        raise InputError(
            "the corpus is a matrix of counts, and not text; to make a thesaurus of its columns, call "
            "plsi.Thesaurus.from_model(plsi.fit(counts, k), words)"
        )
    if not (adapter := adapter_of(document)):
        raise InputError(
            f"{place} is a {type(document).__name__}: not a text, nor a spaCy or stanza document"
        )
    try:
        yield from adapter.sentences(document)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
