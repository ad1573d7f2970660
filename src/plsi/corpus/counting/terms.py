"""Find the terms of a corpus: runs of words that are frequent, hold together, and are used as nouns are."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus.counting import _stream
from plsi.corpus.counting.phrases import Phrase
from plsi.corpus.counting.usage import stop_words
from plsi.corpus.counting.words import Words
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

MIN_OCCURRENCES, MAX_TOKENS = 5, 5
# Cohesion is the normalised pointwise mutual information of a term's two halves: 0 if they meet by chance,
# and 1 if they never part. These were chosen on the glossary of Python's manual.
COHESION = 0.2
STRICT_COHESION = 0.4  # for "point of view", and where only compounds are wanted
FIXED_COHESION = 0.6  # for a phrase with a word from the list of stop words: "next time" is no term
ALONE = 0.15  # of its uses are not within one and the same longer term, as "York Times" is
NOMINAL = 0.2  # of the uses of a term that begins with a verb follow a determiner
LINKERS = {"en": "of", "ca": "de", "es": "de", "fr": "de", "it": "di", "nl": "van", "pt": "de", "ro": "de"}
HEAD_FIRST = ("ar", "ca", "es", "fa", "fr", "ga", "gl", "he", "id", "it", "ms", "pl", "pt", "ro", "vi")


class _Roles(NamedTuple):
    """What each type can be in a term."""

    head: NDArray[np.bool_]
    part: NDArray[np.bool_]
    hyphen: NDArray[np.bool_]  # where a parser has made it a token
    linker: NDArray[np.bool_]

    @classmethod
    def of(cls, words: Words, compounds_only: bool) -> "_Roles":
        tokens = words.tokens
        head = words.tagged("NOUN", "PROPN", "X") & words.is_content
        is_adjective = words.tagged("ADJ")
        if compounds_only:
            head &= ~words.tagged("X")
            nothing = np.zeros_like(head)
            in_name = is_adjective & (tokens.form != tokens.lower[tokens.form])  # the New of New York
            return cls(head, head | in_name, nothing, nothing)
        part = head | is_adjective
        if tokens.language == "en":  # prepared statement
            verbs = np.flatnonzero(words.tagged("VERB"))
            part[verbs] = [
                tokens.strings[form].endswith(("ed", "ing")) for form in tokens.form[verbs].tolist()
            ]

        def spelt(spelling: str) -> NDArray[np.bool_]:
            return words.of_type == (words.spellings.index(spelling) if spelling in words.spellings else -1)

        return cls(head, part, spelt("-") & (not words.guessed), spelt(LINKERS.get(tokens.language, "-/-")))


class _Level(NamedTuple):
    """The frequent runs of one length."""

    phrases: Integers  # (runs, length)
    counts: Integers
    starts: Integers  # of their occurrences
    which: Integers  # run each of those is


def _longer(words: Words, last: _Level, may_follow: NDArray[np.bool_], least: int) -> _Level:
    n_words = len(words.spellings)
    types = words.tokens.stream[last.starts + last.phrases.shape[1]]
    going = np.flatnonzero(may_follow.take(types))
    keys = last.which[going] * n_words + words.of_type.take(types[going])
    distinct = np.sort(keys)
    counts = _stream.run_lengths(distinct)
    frequent = np.flatnonzero(counts >= least)
    numbers = Counter()
    numbers.number(distinct[frequent])
    which = numbers.find(keys)
    runs, following = np.divmod(distinct[frequent], n_words)
    phrases = np.column_stack([last.phrases[runs], following])
    return _Level(phrases, counts[frequent], last.starts[going[which >= 0]], which[which >= 0])


def _levels(words: Words, roles: _Roles, least: int, n_threads: int) -> list[_Level]:
    """Only a frequent run can begin a longer frequent one."""
    stream, common = words.tokens.stream, (words.counts >= least)[words.of_type]
    may_begin, may_follow = roles.part & common, (roles.part | roles.hyphen | roles.linker) & common

    def beginnings(chunk: tuple[int, int]) -> Integers:
        types = stream[chunk[0] : chunk[1] + 1]
        return np.flatnonzero(may_begin.take(types[:-1]) & may_follow.take(types[1:])) + chunk[0]

    starts = np.concatenate(
        [np.empty(0, np.int64), *in_parallel(beginnings, words.tokens.chunks(), n_threads)]
    )
    single = np.arange(len(words.spellings))[:, None]
    levels = [_Level(single, words.counts, starts, words.of_type.take(stream[starts]).astype(np.int64))]
    while len(levels) < MAX_TOKENS:
        levels.append(_longer(words, levels[-1], may_follow, least))
    return levels[1:]


def _used_as_nouns(words: Words, roles: _Roles, level: _Level) -> NDArray[np.bool_]:
    stream, length = words.tokens.stream, level.phrases.shape[1]

    def share(of_types: NDArray[np.bool_], offset: int) -> NDArray[Any]:
        hits = of_types.take(stream[level.starts + offset])
        return np.bincount(level.which, hits, len(level.counts)) / level.counts

    head = 0 if words.tokens.language in HEAD_FIRST else length - 1
    fit = (share(roles.head, head) > 0.5) & (share(roles.part, length - 1) > 0.5)
    # "using indexes" has an object, and "the prepared statement" a modifier.
    doubtful = share(words.tagged("VERB"), 0) > 0.5
    return fit & (~doubtful | (share(words.tagged("DET", "ADJ"), -1) > NOMINAL))


def _vague_modifiers(words: Words) -> set[int]:
    """Those among the stop words that are no nouns: "last", "other" and "two", but not "system"."""
    tokens = words.tokens
    not_noun = ~words.tagged("NOUN", "PROPN")
    share = np.bincount(words.of_type, tokens.count * not_noun) / words.counts.clip(1)
    listed = stop_words(tokens.language)
    return {word for word in np.flatnonzero(share > 0.6).tolist() if words.spellings[word].lower() in listed}


def find_terms(words: Words, least: int, n_threads: int, *, compounds_only: bool = False) -> list[Phrase]:
    """The terms that occur `least` times or more; or only the noun compounds and the names among them."""
    roles, n_tokens = _Roles.of(words, compounds_only), int(words.counts.sum())
    levels = _levels(words, roles, least, n_threads)
    counts: dict[Phrase, int] = {}
    candidates: list[Phrase] = []
    for level in levels:
        phrases = list(map(tuple, level.phrases.tolist()))
        counts.update(zip(phrases, level.counts.tolist(), strict=True))
        candidates += [phrases[at] for at in np.flatnonzero(_used_as_nouns(words, roles, level)).tolist()]
    linkers, hyphens = (set(words.of_type[role].tolist()) for role in (roles.linker, roles.hyphen))
    joints, word_counts = linkers | hyphens, words.counts.tolist()

    vague = set() if compounds_only else _vague_modifiers(words)

    def count_of(half: Phrase, together: int) -> int:
        return word_counts[half[0]] if len(half) == 1 else counts.get(half, together)

    def holds_together(phrase: Phrase) -> bool:
        """Wherever it is split."""
        together, chance = counts[phrase], 0
        for cut in range(1, len(phrase)):
            if phrase[cut] not in joints:
                left = phrase[: cut - (phrase[cut - 1] in joints)]
                chance = max(chance, count_of(left, together) * count_of(phrase[cut:], together))
        needed = COHESION if linkers.isdisjoint(phrase) and not compounds_only else STRICT_COHESION
        needed = FIXED_COHESION if phrase[0] in vague else needed
        return (together * n_tokens / chance) >= (n_tokens / together) ** needed

    terms = [phrase for phrase in candidates if phrase[0] != phrase[1] and holds_together(phrase)]
    within: dict[Phrase, int] = {}
    for phrase in terms:
        for start, end in ((1, None), (2, None), (0, -1), (0, -2)):
            within[phrase[start:end]] = max(within.get(phrase[start:end], 0), counts[phrase])
    return sorted(phrase for phrase in terms if within.get(phrase, 0) <= (1 - ALONE) * counts[phrase])
