"""A synonyms file for Solr, Elasticsearch and OpenSearch."""

import re

from plsi.export.formats import Job, unprintable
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


def _spellings(job: Job, word: int) -> list[str]:
    """Escaped, the headword first."""
    forms = own_forms(job.source, word) if job.forms else []
    usable = [job.words[word], *(form for form in forms if not (unprintable(form) or refusal(form)))]
    return [_SPECIAL.sub(r"\\\g<0>", spelling.strip()) for spelling in usable]


def write(job: Job, path: str) -> None:
    spellings = {word: _spellings(job, word) for word in job.pairs.members()}
    with write_text(path) as file:
        file.write(_HEADER)
        for head, tails, _ in job.pairs.lists():
            synonyms = [spelling for tail in tails for spelling in spellings[tail]]
            for form in spellings[head]:
                file.write(f"{form} => {', '.join(dict.fromkeys([form, *spellings[head], *synonyms]))}\n")
