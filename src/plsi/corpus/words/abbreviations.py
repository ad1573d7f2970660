"""Find the abbreviations that a text defines: "write-ahead log (WAL)", "WAL stands for write-ahead log"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.stream import _stream
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.initials import Fit, fit_of
from plsi.corpus.words.languages import word_lists
from plsi.corpus.words.phrases import Phrase
from plsi.corpus.words.words import CONTENT_TAGS, Words
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

MAX_CHARACTERS, MAX_TOKENS = 10, 10  # of a short form, and of a long one
TRIED = 30  # distinct passages for each short form and each cue
MOST = 20_000  # abbreviations, those with the commonest short forms: each adds two headwords
_QUOTES = "\" “ ” „ « » ' ‘ ’"
# What stands around a definition, as alternatives for each token. S is the short form, L the long one, and ¶
# the end of a sentence. Outside brackets much else stands so, and only plain initials are believed.
_END = ")|,|;|):|).|),"  # a parser may leave two signs in one token
_IN_BRACKETS = (f"L ( S {_END}", "L ( or|aka|a.k.a.|abbreviated|oder|kurz|ou|o S )", f"S ( L {_END}")
_IN_TEXT = (
    "L , or|abbreviated|oder|kurz|ou S",
    "L , S ,|)",
    "S stands|short|steht for|für L",
    "S is short for L",
    "S ,|( short|or for|the L",
    "S :|-|--|–|—|=|means L",
    "¶ S ¶ L ¶",  # a list of definitions
)


class Abbreviation(NamedTuple):
    short: str
    types: tuple[int, ...]  # of the short form, and of its plural
    long: Phrase  # one word or more
    fit: Fit


class _Passage(NamedTuple):
    """The tokens that may hold a long form, which must reach their start or their end if that is `fixed`."""

    short: int  # a type
    types: list[int]
    fixed: tuple[bool, bool]
    in_brackets: bool


def find_abbreviations(words: Words, n_threads: int) -> list[Abbreviation]:
    tokens, strings = words.tokens, words.strings
    is_slight = ~words.is_content & ~words.tagged(Pos.ADV)
    found: Counter[tuple[str, Phrase]] = Counter()
    fits: dict[tuple[str, Phrase], Fit] = {}
    for passage in _passages(words, n_threads):
        short = _singular(strings.texts[tokens.form[passage.short]])
        forms = strings.spell(tokens.form[passage.types])
        fit = fit_of(short, forms, is_slight[passage.types].tolist(), *passage.fixed)
        if fit and _is_believed(short, forms[fit.start], fit, passage.in_brackets, tokens.language):
            long = tuple(words.of_type[passage.types[fit.start : fit.end]].tolist())
            found[short, long] += 1
            fits.setdefault((short, long), fit)

    types = _types_of(words, sorted({short for short, _ in found}))
    uses = {short: tokens.count[list(own)].sum() for short, own in types.items()}
    kept = sorted(found, key=lambda pair: (-uses[pair[0]], -found[pair], pair))[:MOST]
    return [Abbreviation(short, types[short], long, fits[short, long]) for short, long in kept]


def _singular(short: str) -> str:
    return re.sub(r"(?<=[A-Z])s$", "", short)


def _types_of(words: Words, shorts: Sequence[str]) -> dict[str, tuple[int, ...]]:
    short_of = np.full(len(words.strings), -1)
    for ending in ("s", ""):
        forms = words.strings.find(short + ending * short[-1].isupper() for short in shorts)
        short_of[forms] = np.arange(len(shorts))
    short_of[0] = -1
    types: list[list[int]] = [[] for _ in shorts]
    for at in np.flatnonzero(short_of[words.tokens.form] >= 0).tolist():
        types[short_of[words.tokens.form[at]]].append(at)
    return dict(zip(shorts, map(tuple, types), strict=True))


def _is_believed(short: str, first: str, fit: Fit, in_brackets: bool, language: str) -> bool:
    if "_" in short or 0 < sum(map(str.isupper, short)) < sum(map(str.islower, short)) - 1:  # PathFinder
        return False
    if not short[0].isalpha():  # "64MB", "-F"
        return False
    if not in_brackets or short.lower() in word_lists(language).closed:
        return fit.is_plain and (len(short) > 2 or fit.is_whole or in_brackets)
    if fit.end == fit.start + 1 and first.lower().startswith(
        short.lower()
    ):  # ASC, but not "XML (xmlelement)"
        return not short.islower() and bool(dictionary(language)(first.lower()))
    if short.islower():  # in text without capitals; but "(see)" is a word, and so is any argument of a call
        return fit.n_words > 1 and (fit.is_plain or len(short) > 2) and not dictionary(language)(short)
    return True


def _passages(words: Words, n_threads: int) -> Iterator[_Passage]:
    tokens, strings, stream = words.tokens, words.strings, words.tokens.stream
    is_brief = (strings.lengths > 1) & (strings.lengths <= MAX_CHARACTERS) & strings.have(Has.LETTER)
    is_acronym = (is_brief & strings.have(Has.INNER_CAPITAL))[tokens.form]
    is_plain = is_brief & (strings.lengths < 6) & ~strings.have(Has.CAPITAL | Has.SIGN | Has.HYPHEN)
    is_opening, may_be_short = (
        words.written_as("("),
        is_plain[tokens.form] & words.tagged(*CONTENT_TAGS, Pos.ADV),
    )

    def in_chunk(chunk: tuple[int, int]) -> Integers:
        types = stream[chunk[0] : chunk[1] + 1]
        opening = np.flatnonzero(is_opening.take(types[:-1])) + 1
        places = np.append(np.flatnonzero(is_acronym.take(types)), opening[may_be_short[types[opening]]])
        return places + chunk[0]

    places = np.concatenate([np.empty(0, np.int64), *in_parallel(in_chunk, tokens.chunks(), n_threads)])
    is_marker = np.arange(len(tokens.form)) < MARKERS
    past_quotes = (~words.written_as(_QUOTES.split())).astype(np.uint8)
    may_identify = words.tagged(Pos.SYM, Pos.NUM) & (strings.lengths[tokens.form] > 3)  # an address, say
    breaks = (is_marker | may_identify | words.written_as([*"()[]{};:.?!=", "):", ").", "),"])).astype(
        np.uint8
    )

    def follow(at: Integers, cue: Sequence[str], step: int) -> tuple[NDArray[np.bool_], Integers]:
        """Whether the tokens past `at` are those of `cue`, and the place after them."""
        matches = np.ones(len(at), bool)
        at = _stream.nearest(stream, past_quotes, at + step, step)
        for wanted in cue:
            matches &= (is_marker if wanted == "¶" else words.written_as(wanted.split("|")))[stream[at]]
            at = _stream.nearest(stream, past_quotes, at + step, step)
        return matches, at

    for cue in (*_IN_BRACKETS, *_IN_TEXT):
        step = 1 if cue.index("S") < cue.index("L") else -1
        parts = cue.split()[::step]
        behind, between, beyond = (
            parts[: parts.index("S")][::-1],
            parts[parts.index("S") + 1 : parts.index("L")],
            parts[parts.index("L") + 1 :],
        )
        shorts = places if cue == _IN_BRACKETS[0] else places[is_acronym[stream[places]]]
        matches, near = follow(shorts, between, step)
        shorts, near = shorts[matches], near[matches]
        matches = follow(shorts, behind, -step)[0]
        shorts, near = shorts[matches], near[matches]
        far = _stream.nearest(stream, breaks, near, step)
        is_closed = follow(far - step, beyond, step)[0] & (abs(far - near) <= MAX_TOKENS) | (not beyond)
        far = far.clip(near - MAX_TOKENS, near + MAX_TOKENS)
        starts, ends = (near, far) if step > 0 else (far + 1, near + 1)
        kept = np.flatnonzero(is_closed & (starts < ends))
        fixed = step > 0, step < 0 or bool(beyond)
        for at in kept[_distinct(words, stream[shorts[kept]], starts[kept], ends[kept])].tolist():
            types = stream[starts[at] : ends[at]].tolist()
            yield _Passage(int(stream[shorts[at]]), types, fixed, cue in _IN_BRACKETS)


def _distinct(words: Words, shorts: NDArray[np.int32], starts: Integers, ends: Integers) -> Integers:
    """Up to TRIED different passages of each short form, whatever the order of reading."""
    tokens = words.tokens
    of_type = words.strings.hashes[tokens.form]
    hashes = _stream.hash_runs(tokens.stream, of_type, starts, ends) + of_type[shorts]
    first = np.unique(hashes, return_index=True)[1]
    first = first[np.argsort(of_type[shorts[first]], kind="stable")]
    keys = of_type[shorts[first]]
    return first[np.arange(len(first)) - np.searchsorted(keys, keys) < TRIED]
