"""One module per format. Those that hold pairs have a `FORMAT`."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.files import StrPath
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import SimilarWords

# Line-based formats take some of these for line ends, and XML forbids the others.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_TWIN = "differing from another word only in letter case or blanks"


class Selection(NamedTuple):
    source: SimilarWords
    words: list[str]  # the source's, and then the judged words that it lacks
    pairs: WordPairs  # ranked
    forms: dict[int, list[str]]  # the other forms of each word, if they are wanted
    base: str | None

    @property
    def has_relations(self) -> bool:
        return self.source.related_pairs is not None

    def parts_of_speech(self, pairs: WordPairs, names: Callable[[str], str] = str) -> NDArray[np.object_]:
        """Of each pair, as the format `names` them; it is given "" for one that is not known."""
        named = np.array([names(pos) for pos in (*self.source.pos_names, "")], object)
        return named[np.where(np.minimum(pairs.heads, pairs.tails) < len(self.source), pairs.pos, -1)]


class Format(NamedTuple):
    """A format that holds pairs."""

    write: Callable[..., None]  # takes the Selection, then the files
    files: Callable[[StrPath], list[str]] = lambda path: [os.fspath(path)]
    refusal: Callable[[str], str | None] = lambda word: None  # why it cannot hold a word
    key: Callable[[str], str] = str  # what its consumer takes for the same word
    for_search: bool = False  # it holds synonyms, in place of neighbours
    relations: tuple[str, ...] = ()  # those that it holds besides the neighbours
    by_sense: bool = False  # it groups the neighbours


def unprintable(word: str) -> str | None:
    """Why no format can hold `word`, if none can."""
    if not word.strip():
        return "being blank"
    return "a control character" if _CONTROL.search(word) else None


def skipped_words(
    source: SimilarWords, words: list[str], wanted: Iterable[int], accepted: Iterable[int], format: Format
) -> dict[int, str]:
    """Those of the `wanted` words that a format cannot hold, and why.

    A key that words share is the commoner's, but an `accepted` word is written all the same.
    """
    skipped, taken, wanted, accepted = {}, set(), set(wanted), set(accepted)
    for position in [*source.commonest_first().tolist(), *range(len(source), len(words))]:
        word = words[position]
        cause = unprintable(word)
        if position in wanted:
            is_twin = format.key(word) in taken and position not in accepted
            cause = cause or format.refusal(word) or (_TWIN if is_twin else None)
        if not cause:
            taken.add(format.key(word))
        elif position in wanted:
            skipped[position] = cause
    return skipped


def own_forms(source: SimilarWords) -> dict[int, list[str]]:
    """Each word's other forms. A spelling that several words have, such as "leaves", is the commonest's."""
    words, taken, forms = source.lexicon.words, set(), dict[int, list[str]]()
    for word in source.commonest_first().tolist():
        taken.add(words[word].lower())
        for form in source.forms.get(words[word], ()):
            if form.lower() not in taken and not unprintable(form):
                taken.add(form.lower())
                forms.setdefault(word, []).append(form)
    return forms
