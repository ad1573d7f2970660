"""Read texts into features: all their words, whether shown or not, with compounds taken apart."""

import re
from collections.abc import Iterator
from itertools import count, pairwise
from unicodedata import category

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plsi.addresses import is_address
from plsi.corpus.stream.tokens import CHUNK, Tokens
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers, offsets, winners
from plsi.topics.counting.evidence import UNKNOWN, Features

_JOINT = re.compile(r"[-./_:'’ ]")


def _parts(word: str) -> list[str]:
    """Those with a letter, and emoji: "asp.net" has "asp" and "net"."""
    if word.isalpha():
        return [word]
    if is_address(word):
        return []
    return [
        part for part in _JOINT.split(word) if any(one.isalpha() or category(one) == "So" for one in part)
    ]


def _forms_and_lemmas(tokens: Tokens) -> Iterator[tuple[str, str]]:
    """Of each type, in lower case. An address is its own lemma, so that it is always known for one."""
    for form, lemma in zip(tokens.form.tolist(), tokens.lemma.tolist(), strict=True):
        text = tokens.strings[form].lower()
        yield text, text if is_address(text) else tokens.strings[lemma].lower()


def _of_types(parts: list[list[str]], names: list[str]) -> sparse.csr_array:
    column = dict(zip(names, count()))
    columns = np.array([column.get(part, UNKNOWN) for own in parts for part in own], np.int32)
    arrays = np.ones(len(columns), np.float32), columns, offsets(list(map(len, parts))).astype(np.int32)
    return sparse.csr_array(arrays, (len(parts), len(names)))


def features_of_types(features: Features, tokens: Tokens) -> sparse.csr_array:
    """Types x features."""
    words = [features.spellings.get(form, lemma) for form, lemma in _forms_and_lemmas(tokens)]
    return _of_types(list(map(_parts, words)), features.names)


def count_features(of_types: sparse.csr_array, tokens: Tokens, bounds: Integers) -> sparse.csr_array:
    """With a row for each stretch of the stream between two `bounds`."""
    firsts = np.unique(np.searchsorted(bounds, [*range(0, bounds[-1], CHUNK), bounds[-1]]))
    blocks = [sparse.csr_array((0, of_types.shape[1]), dtype=np.float32)]
    for first, last in pairwise(firsts.tolist()):
        types, starts = tokens.stream[bounds[first] : bounds[last]], bounds[first : last + 1] - bounds[first]
        arrays = np.ones(len(types), np.float32), types, starts.astype(np.int32)
        blocks.append(sparse.csr_array(arrays, (last - first, of_types.shape[0])) @ of_types)
        blocks[-1].sort_indices()
    return sparse.vstack(blocks, "csr")


def choose_features(
    words: Words, is_unwanted: NDArray[np.bool_], cuts: Integers, is_new: NDArray[np.bool_], least: int
) -> Features:
    """Those in `least` of the passages between `cuts` that are new. `is_unwanted` is by word."""
    tokens = words.tokens
    of_form = winners(tokens.lower[tokens.form], words.of_type, tokens.count, len(tokens.strings))
    word_of_type = of_form[tokens.lower[tokens.form]].clip(0).tolist()
    spellings, read = {}, []
    for (form, lemma), word in zip(_forms_and_lemmas(tokens), word_of_type, strict=True):
        spelling = "" if is_unwanted[word] else words.spellings[word].lower()
        if spelling != lemma and not is_address(form):
            spellings[form] = spelling
        read.append(_parts(spellings.get(form, lemma)))

    names = ["", *sorted({part for own in read for part in own})]
    counts = count_features(_of_types(read, names), tokens, cuts)
    uses = np.bincount(counts.indices[np.repeat(is_new, np.diff(counts.indptr))], minlength=len(names))
    names = ["", *(names[at] for at in np.flatnonzero(uses >= least).tolist())]
    known = set(names)
    needed = {form: word for form, word in spellings.items() if not word or known.intersection(_parts(word))}
    return Features(names, needed, None)
