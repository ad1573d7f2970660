"""A synonyms file for Solr, Elasticsearch and OpenSearch."""

import os
import re
from contextlib import suppress
from functools import partial
from itertools import combinations, product

import numpy as np

from plsi.errors import InputError
from plsi.export.formats import Format, Selection
from plsi.export.function_words import function_word_test
from plsi.io.files import StrPath, is_stream
from plsi.io.outputs import write_text
from plsi.io.text import read_lines

_SPECIAL = re.compile(r"[\\,=]|^#")
_SIDES = re.compile(r"((?:\\.|[^\\])*?)=>(.*)")
_TERM = re.compile(r"(?:\\.|[^,\\])+")
_HEADER = "# One-way synonym rules, written by plsi. Use them at query time, in a synonym graph filter.\n"
_FORMS_HEADING = "# The same rules for other forms of those words.\n"
_LEAST_WEIGHT = 0.01  # Lucene refuses 0


def refusal(word: str) -> str | None:
    """A tokenizer would leave nothing of such a word, and Lucene would then refuse the whole file."""
    has_token = any(letter.isalpha() or letter.isdecimal() for letter in word)
    return None if has_token else "having no letter or digit"


def weighted_refusal(word: str) -> str | None:
    return "a |, which would be read as the start of a weight" if "|" in word else refusal(word)


def key(word: str) -> str:
    return " ".join(word.lower().split())


def _weights(selection: Selection) -> list[float]:
    """1 for a variant or an accepted pair, and else the confidence; without relations, the score up to 1."""
    pairs = selection.pairs
    scale = 1 if selection.source.scorer.calibrated else pairs.scores.max(initial=1e-30)
    weights = np.select(
        [pairs.having("variant"), pairs.having("synonym")], [1, pairs.confidence], pairs.scores / scale
    )
    return weights.astype(np.float64).round(2).clip(_LEAST_WEIGHT, 1).tolist()


def _spellings(selection: Selection, weighted: bool) -> dict[int, list[str]]:
    """Each word, and then its other forms, as the file has them."""
    cannot_hold = weighted_refusal if weighted else refusal
    is_function_word = function_word_test(selection.source.language)
    spellings = {}
    for word in selection.pairs.members():
        forms = [form for form in selection.forms.get(word, ()) if not cannot_hold(form)]
        if selection.has_relations:  # "mine" is a form of "mining" to some lemmatisers
            forms = [form for form in forms if not is_function_word(form)]
        spellings[word] = [_SPECIAL.sub(r"\\\g<0>", one.strip()) for one in (selection.words[word], *forms)]
    return spellings


def _rule(word: str, terms: list[str]) -> str:
    return f"{word} => {', '.join(dict.fromkeys([word, *terms]))}\n"


def write(selection: Selection, path: str, weighted: bool = False) -> None:
    pairs, spellings = selection.pairs, _spellings(selection, weighted)
    tails, weights = pairs.tails.tolist(), _weights(selection) if weighted else [1.0] * len(pairs)
    # A form that is also the headword of a rule gets no second one, which Lucene would merge with the first.
    headwords = {key(spellings[head][0]) for head in pairs.heads.tolist()}
    rules, rules_of_forms = [], []
    for head, own in pairs.by_head():
        weight_of = dict.fromkeys(spellings[head], 1.0)
        for tail, weight in zip(tails[own], weights[own], strict=True):
            weight_of |= {one: max(weight, weight_of.get(one, 0)) for one in spellings[tail]}
        terms = [one if weight == 1 else f"{one}|{weight:g}" for one, weight in weight_of.items()]
        headword, *forms = spellings[head]
        rules.append(_rule(headword, terms))
        rules_of_forms += [_rule(form, terms) for form in forms if key(form) not in headwords]
    with write_text(path) as file:
        file.writelines([_HEADER, *rules])
        if rules_of_forms:
            file.writelines([_FORMS_HEADING, *rules_of_forms])


def _terms(side: str) -> list[str]:
    terms = (re.sub(r"\|[\d.]+$", "", term.strip()) for term in _TERM.findall(side))
    return [re.sub(r"\\(.)", r"\1", term) for term in terms if term]


def read_pairs(path: StrPath, encoding: str | None = None) -> list[tuple[str, str]]:
    """The pairs that a synonyms file makes, by one-way rules or by lists of equivalent terms.

    The forms that `write` added are left out, or a pair that is gone would be listed once for each form.
    """
    pairs: list[tuple[str, str]] = []
    forms: set[str] = set()
    listed: set[frozenset[str]] = set()  # the right sides of the rules above the forms
    is_among_forms = False
    for _, line in read_lines(path, encoding):
        if line.startswith("#"):
            is_among_forms |= line == _FORMS_HEADING.strip()
        elif sides := _SIDES.match(line):
            left, right = _terms(sides[1]), _terms(sides[2])
            if not is_among_forms:
                listed.add(frozenset(right))
            elif frozenset(right) in listed:
                forms.update(left)
            pairs += product(left, right)
        else:
            pairs += combinations(_terms(line), 2)
    return [pair for pair in pairs if forms.isdisjoint(pair)]


def replaced_pairs(path: StrPath) -> list[tuple[str, str]] | None:
    """The pairs of the export that is at `path`, if there is one."""
    if not os.path.isfile(path) or is_stream(path):
        return None
    with suppress(InputError):
        if next(read_lines(path), None) == (1, _HEADER.strip()):
            return read_pairs(path)
    return None


FORMAT = Format(write, refusal=refusal, key=key, for_search=True)
WEIGHTED = FORMAT._replace(write=partial(write, weighted=True), refusal=weighted_refusal)
