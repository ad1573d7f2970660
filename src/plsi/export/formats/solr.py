"""A synonyms file for Solr, Elasticsearch and OpenSearch."""

import re

from plsi.export.formats import Format, Selection, unprintable
from plsi.export.source import own_forms
from plsi.io.text import write_text

_SPECIAL = re.compile(r"[\\,=]|^#")
_HEADER = "# One-way synonym rules, written by plsi. Use them at query time, in a synonym graph filter.\n"


def refusal(word: str) -> str | None:
    """A tokenizer would leave nothing of such a word, and Lucene would then refuse the whole file."""
    return (
        None
        if any(letter.isalpha() or letter.isdecimal() for letter in word)
        else "having no letter or digit"
    )


def key(word: str) -> str:
    return " ".join(word.lower().split())


def _escaped(word: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", word.strip())


def write(selection: Selection, path: str) -> None:
    forms = own_forms(selection.source) if selection.forms else {}
    spellings = {
        word: [
            _escaped(one)
            for one in (selection.words[word], *forms.get(word, ()))
            if not (unprintable(one) or refusal(one))
        ]
        for word in selection.pairs.members()
    }
    # A form that is also the headword of a rule gets no second one, which Lucene would merge with the first.
    headwords = {key(spellings[head][0]) for head in selection.pairs.heads.tolist()}
    with write_text(path) as file:
        file.write(_HEADER)
        for head, tails, _ in selection.pairs.lists():
            headword, *others = spellings[head]
            synonyms = [spelling for tail in tails for spelling in spellings[tail]]
            for form in [headword, *(other for other in others if key(other) not in headwords)]:
                file.write(f"{form} => {', '.join(dict.fromkeys([form, headword, *others, *synonyms]))}\n")


FORMAT = Format(write, refusal=refusal, key=key)
