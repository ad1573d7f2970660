"""What the rules need to know of a word and of a relation. The words of particular languages are here."""

import re
from functools import lru_cache

from plsi.corpus._rules import Dep, Flag
from plsi.corpus._strings import Vocabulary
from plsi.io.text import composed

UPOS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN"),
    *("NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
# Kana, ideographs and their punctuation: scripts that put no space between words.
UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff"
_is_unspaced = re.compile(f"[{UNSPACED}]").match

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
    "amod": Dep.AMOD,
    "compound": Dep.COMPOUND,
    "flat": Dep.FLAT,
    "nmod": Dep.NMOD,
    "nmod:poss": Dep.POSS,
    "appos": Dep.APPOS,
    "det": Dep.DET,
}
TAG_FLAGS = {
    "NOUN": Flag.NOUN,
    "PROPN": Flag.NOUN | Flag.NAME,
    "PRON": Flag.PRONOUN,
    "VERB": Flag.VERB,
    "ADJ": Flag.ADJECTIVE,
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
}
ACTIVE_PENN_TAGS = ("VB", "VBD", "VBG", "VBP", "VBZ")
LEMMA_FLAGS = {
    lemma: int(flag)
    for flag, lemmas in {
        Flag.RELATIVE: "who whom which that",
        Flag.SUBJECT_CONTROL: "promise",
        Flag.HYPHEN: "- ‐ / . &",
        Flag.FOCUS: "は も こそ さえ でも しか だけ のみ ばかり など すら くらい なんて って ずつ か",
        Flag.COORDINATOR: "と や",
        Flag.LIGHT_VERB: "する 為る できる 出来る",
        Flag.PASSIVE_SUFFIX: "れる られる",
    }.items()
    for lemma in lemmas.split()
}
_VERB, _NAME, _CAPITAL, _UNSPACED = map(int, (Flag.VERB, Flag.NAME, Flag.CAPITAL, Flag.UNSPACED))


def relate(deprel: str) -> tuple[int]:
    deprel = deprel.strip().lower()
    return (RELATIONS.get(deprel, RELATIONS.get(deprel.partition(":")[0], Dep.OTHER)),)


@lru_cache(maxsize=4096)
def _tags(columns: str) -> tuple[int, int]:
    upos, xpos, feats = columns.split("\t")
    upos = upos.strip().upper()
    flags = TAG_FLAGS.get(upos, 0) | (Flag.ACTIVE if xpos in ACTIVE_PENN_TAGS else 0)
    for feature in feats.split("|"):
        name, _, values = feature.partition("=")
        for value in values.split(","):
            flags |= FEATURE_FLAGS.get(f"{name}={value}", 0)
    return UPOS.index(upos) if upos in UPOS else 0, int(flags)


def describe(vocabulary: Vocabulary, columns: str) -> tuple[int, int, int, int]:
    """The ids of the form and the lemma, the UPOS and the flags, from the columns FORM to FEATS."""
    form, lemma, tags = composed(columns).split("\t", 2)
    upos, flags = _tags(tags)
    if not form:
        raise ValueError("FORM is empty")
    if lemma in ("_", ""):
        lemma = form if flags & _NAME else form.lower()
    flags |= LEMMA_FLAGS.get(lemma.lower(), 0)
    if lemma == "be":  # a verb only in "there is", and elsewhere by a tagger's slip
        flags &= ~_VERB
    if form[0].isupper():
        flags |= _CAPITAL
    elif _is_unspaced(form):
        flags |= _UNSPACED
    return vocabulary.add(form), vocabulary.add(lemma), upos, flags
