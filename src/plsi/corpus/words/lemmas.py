"""Mend lemmas by what the whole corpus shows: a parser or a dictionary sees one form at a time."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import ne

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address
from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.none import dictionary
from plsi.corpus.stream.tokens import Tokens
from plsi.corpus.words._shapes import Has
from plsi.corpus.words.languages import word_lists
from plsi.corpus.words.strings import Strings
from plsi.corpus.words.tagger import is_common_english
from plsi.matrix.rows import Integers, winners

Ending = Sequence[str]  # of a form, and what its lemma has instead

RARE = 0.1  # beside a form's uses, those of the word that it is taken for a form of
COMMON_ENDING = 0.03  # of the inflected forms, for an ending to be tried on unknown words
COMPOUNDING = ("da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv")
LEAST_STEM, LEAST_PART = 3, 5  # letters before an ending or a last part, and in the last part of a compound
_LONGEST = 60  # letters of a word that is mended
_ENDINGS_FROM = 1000  # commonest inflected forms
_ENGLISH_ENDINGS = {
    Pos.NOUN: "ves:f ves:fe ses:sis ices:ex ices:ix es: s: ies:y men:man dren:d eet:oot eeth:ooth mice:mouse",
    Pos.VERB: "es: s: ies:y ed: ed:e ied:y ing: ing:e lled:l lling:l one:o",
    Pos.ADJ: "er: er:e ier:y est: est:e iest:y",
}
_WORD = r"\w\u0300-\u1fff'’"  # with the accents and vowel signs, which \w lacks
# From the first letter to the last, and the signs of ".NET", "C++" and "U.S.".
_BARE = re.compile(
    rf"(?:\.(?=[A-Za-z]))?[{_WORD}@](?:.{{0,{_LONGEST}}}[{_WORD}])?(?:[+#]+|(?<=[A-Za-z]\.[A-Za-z])\.)?"
)
_OPTIONAL_PLURAL = re.compile(r"\((?:e?s)?\)?$")


def mended_lemmas(tokens: Tokens, strings: Strings, guessed: bool) -> Integers:
    """The lemma of each type, in `strings`, which may grow. With `guessed` tags a form has only one."""
    form = strings.lower[tokens.form]
    tag = _usual_tags(tokens, form) if guessed else np.where(tokens.tagged(Pos.PROPN), Pos.NOUN, tokens.upos)
    is_open = np.isin(tag, (Pos.NOUN, Pos.VERB, Pos.ADJ) if guessed else Pos.NOUN)
    # A name is no plural, though "XIDs" is.
    is_acronyms = (strings.have(Has.INNER_CAPITAL) & strings.have(Has.SMALL))[tokens.form]
    is_name = tokens.is_name & ~is_acronyms

    lemma = tokens.lemma.copy()
    if guessed:
        is_misread = _misread_names(tokens, strings) & is_name
        if tokens.language == "en":
            is_misread |= _misread_english(tokens, strings, tag)
            is_misread |= (tag == Pos.VERB) & ~_is_english_verb(tokens, strings)[tokens.word]
        lemma[is_misread] = tokens.form[is_misread]
    is_misread = is_open & ~is_name & _rare_readings(tokens, strings, lemma, guessed)
    if tokens.language == "en":  # "mice" and "teeth" can be nothing else
        is_misread &= ~strings.end_in(form, *(one for one, _ in _english_endings(Pos.NOUN) if one[-1] != "s"))
    lemma[is_misread] = tokens.form[is_misread]

    is_doubtful = is_open & ~is_name & (strings.lower[lemma] == form)
    if tokens.language == "en":
        # The dictionary takes "fixes" for a form of "fixe".
        is_unknown = ~is_attested(tokens, strings)[strings.lower[lemma]]
        is_doubtful |= is_open & ~is_name & is_unknown & strings.end_in(form, "s")
        for pos in (Pos.NOUN, Pos.VERB):
            _by_ending(tokens, strings, lemma, is_doubtful & (tag == pos), _english_endings(pos), pos)
    else:
        endings = _common_endings(tokens, strings, (tag == Pos.NOUN) & (tokens.word != form))
        endings += [
            (one, "")
            for one in sorted(word_lists(tokens.language).particles, key=lambda one: (len(one), one))
        ]
        _by_ending(tokens, strings, lemma, is_doubtful, endings, Pos.NOUN)
    if guessed and tokens.language in COMPOUNDING:
        _by_last_part(tokens, strings, lemma, is_doubtful & (strings.lower[lemma] == form))

    # "Functions" in a heading goes where "functions" went.
    voters = np.flatnonzero(is_open & (strings.lower[lemma] != form) & (tokens.form == form))
    usual = winners(form[voters], lemma[voters], tokens.count[voters], len(strings))[form]
    follows = is_open & ~is_name & (usual >= 0) & (strings.lower[lemma] == form)
    return _without_strays(np.where(follows, usual, lemma), strings)


def is_attested(tokens: Tokens, strings: Strings) -> NDArray[np.bool_]:
    """Which strings in lower case are forms of the text, or else common English words."""
    is_form = np.bincount(strings.lower[tokens.form], tokens.count, len(strings)) > 0
    return is_form | is_common_english(strings) if tokens.language == "en" else is_form


def _usual_tags(tokens: Tokens, form: Integers) -> Integers:
    """The commonest tag of each type's form, with a name for a noun."""
    tags = np.where(tokens.tagged(Pos.PROPN), Pos.NOUN, tokens.upos)
    return winners(form, tags, tokens.count, form.max() + 1)[form]


def _english_endings(pos: Pos) -> list[Ending]:
    return [ending.split(":") for ending in _ENGLISH_ENDINGS[pos].split()]


def _misread_names(tokens: Tokens, strings: Strings) -> NDArray[np.bool_]:
    """Mr Bates is no bate, and CVS no cove; but "États" goes with "État", which is a name too."""
    is_name = np.bincount(strings.lower[tokens.form], tokens.is_name, len(strings)) > 0
    is_of_name = is_name[tokens.word] | (tokens.lemma != tokens.word)
    return ~is_of_name | ~strings.have(Has.SMALL)[tokens.form]


def _misread_english(tokens: Tokens, strings: Strings, tag: Integers) -> NDArray[np.bool_]:
    """The nouns, adjectives and adverbs that are no such form of their lemma: "meeting", "weed", "worse"."""
    form = strings.lower[tokens.form]
    is_misread = np.isin(tag, (Pos.NOUN, Pos.ADJ, Pos.ADV)) & (tokens.word != form)
    for pos in (Pos.NOUN, Pos.ADJ):
        types = np.flatnonzero(is_misread & (tag == pos))
        for ending, replacement in _english_endings(pos):
            tried = types[strings.end_in(form[types], ending)]
            stems = [text.removesuffix(ending) + replacement for text in strings.spell(form[tried])]
            is_misread[tried] &= np.fromiter(map(ne, stems, strings.spell(tokens.word[tried])), bool)
    # "Leaves" and "goods" are no plurals of what the text has only as a verb or an adjective.
    uses, as_noun = (
        np.bincount(form, counts, len(strings)) for counts in (tokens.count, _noun_counts(tokens))
    )
    is_no_plural = (as_noun < RARE / 4 * (uses - 3))[tokens.word]
    # Any two letters have a plural in the dictionary: "cms" and "ls" need the text to bear it out.
    is_no_plural |= (strings.lengths[tokens.word] < LEAST_STEM) & (2 * as_noun[tokens.word] < uses[form])
    return is_misread | (tag == Pos.NOUN) & is_no_plural


def _is_english_verb(tokens: Tokens, strings: Strings) -> NDArray[np.bool_]:
    """Which strings the text or the tagger bears out. The dictionary also has old ones: "gan" for "gone"."""
    is_used = (
        np.bincount(strings.lower[tokens.form], tokens.count * tokens.tagged(Pos.VERB), len(strings)) > 0
    )
    is_known = is_common_english(strings)
    # The lemma of a form in -s is seldom wrong.
    is_regular = strings.end_in(tokens.form, "s") & tokens.tagged(Pos.VERB)
    return is_used | is_known | (np.bincount(tokens.word, is_regular, len(strings)) > 0)


def _noun_counts(tokens: Tokens) -> Integers:
    return tokens.count * tokens.tagged(Pos.NOUN, Pos.PROPN)


def _rare_readings(tokens: Tokens, strings: Strings, lemma: Integers, guessed: bool) -> NDArray[np.bool_]:
    """The irregular forms whose lemma the text hardly has otherwise: "born" of "bear", "taxes" of "taxis"."""
    form, word = strings.lower[tokens.form], strings.lower[lemma]
    uses = np.bincount(form, tokens.count)[form]
    in_other_forms = np.bincount(word, tokens.count)[word] - uses
    is_rare = (form != word) & (in_other_forms < RARE * uses) & ((in_other_forms > 0) | (not guessed))
    types = np.flatnonzero(is_rare)
    if guessed:
        stems = (strings.lengths[word[types]] - 1).clip(LEAST_STEM)
        is_rare[types] = ~strings.begin_alike(form[types], word[types], stems)
    else:
        look_up = dictionary(tokens.language)
        is_own = np.array([look_up(text) == text for text in strings.spell(form[types])], bool)  # "physics"
        is_rare[types] = is_own | (strings.lengths[word[types]] >= strings.lengths[form[types]])
    return is_rare


def _common_endings(tokens: Tokens, strings: Strings, is_inflected: NDArray[np.bool_]) -> list[Ending]:
    """What the inflected forms often end in, and what their lemmas have instead."""
    form = strings.lower[tokens.form]
    sample = strings.commonest(np.bincount(form, tokens.count * is_inflected), _ENDINGS_FROM)
    types = is_inflected & np.isin(form, sample)
    endings: Counter[tuple[str, str]] = Counter()
    for inflected, base in set(
        zip(strings.spell(form[types]), strings.spell(tokens.word[types]), strict=True)
    ):
        stem = next((at for at, letter in enumerate(base) if inflected[at : at + 1] != letter), len(base))
        endings[inflected[stem:], base[stem:]] += 1
    least = COMMON_ENDING * endings.total()
    return [pair for pair, n in sorted(endings.items()) if pair[0] and n > least]


def _by_ending(
    tokens: Tokens,
    strings: Strings,
    lemma: Integers,
    is_doubtful: NDArray[np.bool_],
    endings: Iterable[Ending],
    pos: Pos,
) -> None:
    """Take "subqueries" for a form of "subquery" if the corpus has both. A later ending overrules."""
    look_up, doubtful = dictionary(tokens.language), np.flatnonzero(is_doubtful)
    counts = _noun_counts(tokens) if pos == Pos.NOUN else tokens.count * ~tokens.is_name
    uses = np.bincount(strings.lower[tokens.form], counts, len(strings))
    written = tokens.form[doubtful]
    # The stems of "IDs" and "gone" are shorter than others, and so is one in a script of syllables.
    is_brief = pos == Pos.VERB or tokens.language == "ko"
    room = strings.lengths[written] + (strings.have(Has.INNER_CAPITAL)[written] | is_brief)
    for ending, replacement in endings:
        fits = (room - len(ending) + len(replacement) >= LEAST_STEM) & strings.end_in(written, ending)
        types = doubtful[fits]
        texts = strings.spell(tokens.form[types])
        stems = strings.find(text.removesuffix(ending) + replacement for text in texts)
        is_used = uses[strings.lower[stems]] > RARE * uses[strings.lower[tokens.form[types]]]
        for at in np.flatnonzero(is_used & (stems > 0)).tolist():
            if pos == Pos.VERB or look_up(texts[at]) != texts[at]:  # "news" is a word of its own
                lemma[types[at]] = stems[at]


def _by_last_part(tokens: Tokens, strings: Strings, lemma: Integers, is_doubtful: NDArray[np.bool_]) -> None:
    """A compound that the dictionary lacks is inflected as its last part is: "Ausgleichs|maßnahmen"."""
    look_up, mended = dictionary(tokens.language), {}
    is_long = strings.lengths[tokens.form] >= LEAST_STEM + LEAST_PART
    types = np.flatnonzero(
        is_doubtful & is_long & (strings.lengths[tokens.form] < _LONGEST) & (tokens.count > 1)
    )
    for at, text in zip(types.tolist(), strings.spell(tokens.word[types]), strict=True):
        for cut in range(0 if look_up(text) else LEAST_STEM, len(text) - LEAST_PART + 1):
            if last := look_up(text[cut:].capitalize() if text[0].isupper() else text[cut:]):
                mended[at] = text[:cut] + (last if text[cut].isupper() else last.lower())
                break
    lemma[list(mended)] = strings.add(list(mended.values()))


def _without_strays(lemma: Integers, strings: Strings) -> Integers:
    """Make "function" of a parser's "function(s" and "*function"."""

    def bare(text: str) -> str:
        found = _BARE.search(_OPTIONAL_PLURAL.sub("", text))
        return found[0] if found else text

    signed = np.flatnonzero((strings.have(Has.LETTER) & strings.have(Has.SIGN | Has.LOOSE_END))[lemma])
    signed = signed[strings.have(Has.LOOSE_END)[lemma[signed]] | strings.end_in(lemma[signed], "(s", "(es")]
    signed = signed[strings.lengths[lemma[signed]] < _LONGEST]
    # A path must keep its first slash, by which it is known as an address.
    signed = signed[~np.fromiter(map(is_address, strings.spell(lemma[signed])), bool)]
    lower = strings.add(list(map(bare, strings.spell(strings.lower[lemma[signed]]))))
    lemma[signed] = strings.add(list(map(bare, strings.spell(lemma[signed]))), lower)
    return lemma
