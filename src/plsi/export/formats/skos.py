"""A SKOS concept scheme, in Turtle or, for a file named so, in RDF/XML."""

import json
import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from plsi.errors import InputError
from plsi.export.concepts import concepts_of
from plsi.export.formats import Format, Selection
from plsi.io.outputs import write_text
from plsi.io.text import format_suffix

BASE = "https://example.org/thesaurus/"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


class _Resource(NamedTuple):
    iri: str
    labels: list[tuple[str, str]]  # property, text
    links: list[tuple[str, str]]  # property, IRI


def _checked(base: str) -> str:
    if not re.fullmatch(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20\ud800-\udfff<>"{}|^`\\]+', base):
        raise InputError(f"base must be an absolute IRI such as {BASE}, not {base!r}")
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def _name(word: str) -> str:
    """Dots alone would be taken for a step up the path."""
    return quote(word, safe="") if word.strip(".") else "%2E" * len(word)


def _resources(selection: Selection, base: str) -> Iterator[_Resource]:
    concepts = concepts_of(selection)
    iris = {word: base + _name(selection.words[word]) for word in concepts}
    for word, concept in concepts.items():
        linked = {"broader": concept.broader, "narrower": concept.narrower, "related": concept.related}
        links = [(name, iris[other]) for name, others in linked.items() for other in others]
        labels = [(name, text) for text, name in concept.labels.items()]
        yield _Resource(iris[word], labels, [("inScheme", base), *links])


def _turtle(concepts: Iterable[_Resource], base: str, lang: str | None) -> Iterator[str]:
    tag = f"@{lang}" if lang else ""
    yield f"@prefix skos: <{_SKOS}> .\n\n<{base}> a skos:ConceptScheme .\n"
    for iri, labels, links in concepts:
        # A JSON string is a Turtle string too.
        lines = [f"skos:{name} {json.dumps(text, ensure_ascii=False)}{tag}" for name, text in labels]
        lines += [f"skos:{name} <{other}>" for name, other in links]
        yield " ;\n    ".join([f"\n<{iri}> a skos:Concept", *lines]) + " .\n"


def _xml(concepts: Iterable[_Resource], base: str, lang: str | None) -> Iterator[str]:
    tag = f' xml:lang="{lang}"' if lang else ""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF xmlns:rdf="{_RDF}" xmlns:skos="{_SKOS}">\n'
    yield f'<skos:ConceptScheme rdf:about="{escape(base)}"/>\n'
    for iri, labels, links in concepts:
        lines = [f"<skos:{name}{tag}>{escape(text)}</skos:{name}>" for name, text in labels]
        lines += [f'<skos:{name} rdf:resource="{escape(other)}"/>' for name, other in links]
        yield "\n  ".join([f'<skos:Concept rdf:about="{escape(iri)}">', *lines]) + "\n</skos:Concept>\n"
    yield "</rdf:RDF>\n"


def write(selection: Selection, path: str) -> None:
    base = _checked(BASE if selection.base is None else selection.base)
    syntax = _xml if format_suffix(path) in (".rdf", ".xml", ".owl") else _turtle
    with write_text(path) as file:
        file.writelines(syntax(_resources(selection, base), base, selection.source.language))


FORMAT = Format(write, relations=("synonym", "variant", "broader", "narrower"))
