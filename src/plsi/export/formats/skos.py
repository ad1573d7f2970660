"""A SKOS concept scheme, in Turtle or, for a file named so, in RDF/XML."""

import json
import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from plsi.errors import InputError
from plsi.export.formats import Format, Selection, unprintable
from plsi.export.source import language, own_forms
from plsi.io.text import format_suffix, write_text

BASE = "https://example.org/thesaurus/"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


class _Concept(NamedTuple):
    iri: str
    labels: list[tuple[str, str]]  # property, text
    related: list[str]


def _checked(base: str) -> str:
    if not re.fullmatch(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20\ud800-\udfff<>"{}|^`\\]+', base):
        raise InputError(f"base must be an absolute IRI such as {BASE}, not {base!r}")
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def _name(word: str) -> str:
    """Dots alone would be taken for a step up the path."""
    return quote(word, safe="") if word.strip(".") else "%2E" * len(word)


def _concepts(selection: Selection, base: str) -> Iterator[_Concept]:
    iris = {word: base + _name(selection.words[word]) for word in selection.pairs.members()}
    related = {head: tails for head, tails, _ in selection.pairs.lists()}
    forms = own_forms(selection.source) if selection.forms else {}
    for word, iri in iris.items():
        hidden = [("hiddenLabel", form) for form in forms.get(word, ()) if not unprintable(form)]
        yield _Concept(
            iri, [("prefLabel", selection.words[word]), *hidden], [iris[t] for t in related.get(word, ())]
        )


def _turtle(concepts: Iterable[_Concept], base: str, lang: str | None) -> Iterator[str]:
    tag = f"@{lang}" if lang else ""
    yield f"@prefix skos: <{_SKOS}> .\n\n<{base}> a skos:ConceptScheme .\n"
    for iri, labels, related in concepts:
        # A JSON string is a Turtle string too.
        lines = [f"skos:{name} {json.dumps(text, ensure_ascii=False)}{tag}" for name, text in labels]
        lines += [f"skos:inScheme <{base}>", *(f"skos:related <{other}>" for other in related)]
        yield " ;\n    ".join([f"\n<{iri}> a skos:Concept", *lines]) + " .\n"


def _xml(concepts: Iterable[_Concept], base: str, lang: str | None) -> Iterator[str]:
    tag = f' xml:lang="{lang}"' if lang else ""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF xmlns:rdf="{_RDF}" xmlns:skos="{_SKOS}">\n'
    yield f'<skos:ConceptScheme rdf:about="{escape(base)}"/>\n'
    for iri, labels, related in concepts:
        lines = [f"<skos:{name}{tag}>{escape(text)}</skos:{name}>" for name, text in labels]
        links = [("inScheme", base), *(("related", other) for other in related)]
        lines += [f'<skos:{name} rdf:resource="{escape(other)}"/>' for name, other in links]
        yield "\n  ".join([f'<skos:Concept rdf:about="{escape(iri)}">', *lines]) + "\n</skos:Concept>\n"
    yield "</rdf:RDF>\n"


def write(selection: Selection, path: str) -> None:
    base = _checked(BASE if selection.base is None else selection.base)
    syntax = _xml if format_suffix(path) in (".rdf", ".xml", ".owl") else _turtle
    with write_text(path) as file:
        file.writelines(syntax(_concepts(selection, base), base, language(selection.source)))


FORMAT = Format(write)
