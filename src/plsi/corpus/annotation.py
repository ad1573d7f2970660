"""What the rules need to know of a word and of a relation. The words of particular languages are here."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from plsi.corpus import korean
from plsi.corpus._rules import Dep, Flag
from plsi.scripts import UNSPACED, lower_case


class Pos(IntEnum):
    """The parts of speech of Universal Dependencies. X is that of a word which has not been tagged."""

    X = 0
    ADJ = 1
    ADP = 2
    ADV = 3
    AUX = 4
    CCONJ = 5
    DET = 6
    INTJ = 7
    NOUN = 8
    NUM = 9
    PART = 10
    PRON = 11
    PROPN = 12
    PUNCT = 13
    SCONJ = 14
    SYM = 15
    VERB = 16


UPOS = tuple(pos.name for pos in Pos)
# Relations that give away UD 1, spaCy's English and German labels, or those of CoNLL 2009.
OTHER_SCHEMES = ("dobj", "nsubjpass", "pobj", "sb", "sbj")
NOT_UD = 30  # their code, above any Dep

# A subtype that is not listed counts as its base relation.
RELATIONS = {
    "nsubj": Dep.NSUBJ,
    "nsubj:pass": Dep.NSUBJ_PASS,
    "nsubj:outer": Dep.OTHER_SUBJECT,
    "csubj": Dep.OTHER_SUBJECT,
    "expl": Dep.OTHER_SUBJECT,
    "expl:pv": Dep.OTHER,
    "obj": Dep.OBJ,
    "iobj": Dep.IOBJ,
    "obl": Dep.OBL,
    "obl:agent": Dep.OBL_AGENT,
    "obl:arg": Dep.OBL_ARG,
    "obl:patient": Dep.OBJ,
    "dislocated": Dep.DISLOCATED,
    "case": Dep.CASE,
    "fixed": Dep.FIXED,
    "conj": Dep.CONJ,
    "xcomp": Dep.XCOMP,
    "ccomp": Dep.CCOMP,
    "acl": Dep.ACL,
    "aux": Dep.AUX,
    "aux:pass": Dep.AUX_PASS,
    "cop": Dep.COP,
    "compound:prt": Dep.PARTICLE,
    "compound:preverb": Dep.PREVERB,
    "amod": Dep.AMOD,
    "compound": Dep.COMPOUND,
    "flat": Dep.FLAT,
    "nmod": Dep.NMOD,
    "nmod:poss": Dep.POSS,
    "nmod:tmod": Dep.ADVERBIAL_NMOD,
    "nmod:npmod": Dep.ADVERBIAL_NMOD,
    "nmod:unmarked": Dep.ADVERBIAL_NMOD,
    "appos": Dep.APPOS,
    "det": Dep.DET,
}
TAG_FLAGS = {
    "NOUN": Flag.NOUN,
    "PROPN": Flag.NOUN | Flag.NAME,
    "PRON": Flag.PRONOUN,
    "VERB": Flag.VERB,
    "ADJ": Flag.ADJECTIVE,
    "ADP": Flag.ADPOSITION,
}
FEATURE_FLAGS = {
    "PronType=Rel": Flag.RELATIVE,
    "Voice=Pass": Flag.PASSIVE,
    "VerbForm=Fin": Flag.ACTIVE,
    "VerbForm=Inf": Flag.ACTIVE,
    "VerbForm=Ger": Flag.ACTIVE,
    "Tense=Pres": Flag.ACTIVE,
    "Case=Dat": Flag.DATIVE,
    "Case=Gen": Flag.GENITIVE,
    **{f"Case={case}": Flag.PREDICATIVE for case in ("Ess", "Ins", "Par", "Tra")},
}
INFLECTED = ("NOUN", "PROPN", "PRON", "DET")
PLAIN_CASES = ("Nom", "Acc", "Abs", "Voc")  # these do not do the work of a preposition
XPOS_FLAGS = {
    **dict.fromkeys(["VB", "VBD", "VBG", "VBP", "VBZ"], Flag.ACTIVE),
    "RP": Flag.PHRASAL,
    "PTKVZ": Flag.SEPARABLE,  # German
    "VZ|fin": Flag.SEPARABLE,  # Dutch
    "SFN": Flag.NOUN | Flag.SUFFIX,  # Chinese: the 館 of 博物館
    "PFA": Flag.FOCUS,  # a Chinese prefix, which hangs from its noun as if it marked a case
}
LEMMA_FLAGS = {
    lemma: int(flag)
    for flag, lemmas in {
        Flag.RELATIVE: "who whom which that",
        Flag.COPULA: "be",  # tagged as a verb in "there is", and elsewhere by a tagger's slip
        Flag.SUBJECT_CONTROL: "promise",
        Flag.FOCUS: "は も こそ さえ でも しか だけ のみ ばかり など すら くらい なんて って ずつ か "
        + korean.NO_CASES,
        Flag.COORDINATOR: "と や 、 ・ および 及び 又は または",
        Flag.PHRASAL: "about across ahead along apart around aside away back by down forth forward in off on "
        "onto out over round through together under up upon",
        Flag.LIGHT_VERB: "する 為る できる 出来る",
        Flag.PASSIVE_SUFFIX: "れる られる",
    }.items()
    for lemma in lemmas.split()
}
# Spellings of a marker that French, Spanish and Russian lemmas leave apart from the usual one.
MARKERS = korean.CASES | {
    spelling: usual
    for usual, spellings in {
        "de": "d' d’ du des del",
        "à": "au aux",
        "a": "al",
        "в": "во",
        "с": "со",
        "к": "ко",
        "о": "об обо",
    }.items()
    for spelling in spellings.split()
}
LINKING_LETTERS = ("s", "e", "en")  # of Dutch compounds, whose lemmas leave them out
_MARK = re.compile(r"(?<=[^#+=_])[#+=_](?=[^#+=_])")  # between the parts of a lemma


def of_relation(deprel: str) -> tuple[int]:
    deprel = deprel.strip().lower()
    if deprel in OTHER_SCHEMES:
        return (NOT_UD,)
    return (RELATIONS.get(deprel, RELATIONS.get(deprel.partition(":")[0], Dep.OTHER)),)


@lru_cache(4096)
def _tags(upos: str, xpos: str, feats: str) -> tuple[int, int, str]:
    flags, case = TAG_FLAGS.get(upos, 0) | XPOS_FLAGS.get(xpos, 0), ""
    for feature in feats.split("|"):
        name, _, values = feature.partition("=")
        for value in values.split(","):
            flags |= FEATURE_FLAGS.get(f"{name}={value}", 0)
            if name == "Case" and value not in PLAIN_CASES and upos in INFLECTED:
                case = case or value.lower()
    if flags & Flag.SUFFIX:
        upos = "NOUN"
    return UPOS.index(upos) if upos in UPOS else 0, flags, case


def _split(columns: str) -> tuple[str, str, str]:
    upos, xpos, feats = columns.split("\t")
    return upos.strip().upper(), xpos, feats


def of_tags(columns: str) -> tuple[int, int, str]:
    """From UPOS, XPOS and FEATS: the index into UPOS, the flags, and the case, such as "ade"."""
    return _tags(*_split(columns))


def of_adposition(form: str, lemma: str) -> str:
    """The marker: one spelling for de and d', for w and we, for di and della.

    Longer lemmas are not trusted, since lemmatizers take "including" and "entre" for verbs.
    """
    form, (first, *article) = lower_case(form), lower_case(lemma).split(" ")
    if " " in form or not (article or len(first) <= 2 or form.endswith(("'", "’"))):
        first = form
    return MARKERS.get(first, first) or form


def _rejoined(form: str, parts: list[str]) -> str:
    """Spell a compound with the hyphens and linking letters that its form has."""
    form = form.lower()
    pieces: list[str] = []
    for part, following in pairwise(parts):
        rest = form.partition(part.lower())[2]
        links = (letters for letters in LINKING_LETTERS if rest.startswith(letters + following[:2]))
        pieces += part, "-" if rest.startswith("-") else next(links, "")
    return "".join(pieces) + parts[-1]


def of_marked_lemma(form: str, lemma: str, columns: str) -> tuple[str, int, int, str]:
    """The plain lemma of a word whose lemma has signs that its form lacks, then what `of_tags` gives."""
    upos, xpos, feats = _split(columns)
    if "+" in lemma and korean.HANGUL.search(lemma):
        word = korean.analyse(lemma, upos, xpos)
        index, flags, _ = _tags(word.upos, xpos, feats)
        if flags & (Flag.NOUN | Flag.PRONOUN):
            flags |= Flag.WITH_COPULA if word.has_copula else Flag.WITH_PARTICLES
        return word.lemma, index, flags, word.case
    # Of "Fall|Falle" the first guess; of "fare lo" the verb without its clitic.
    for sign in "| ":
        if sign not in form:
            lemma = lemma.partition(sign)[0] or lemma
    parts = _MARK.split(lemma)
    if not _MARK.search(form) and form.lower() != f"{parts[0]}s":  # spaCy has comic_strip for "comics"
        lemma = _rejoined(form, parts)
    return lemma, *_tags(upos, xpos, feats)


def of_initial(letter: str) -> int:
    """The flags that a word has for its first letter."""
    return Flag.UNSPACED if re.match(f"[{UNSPACED}]", letter) else 0
