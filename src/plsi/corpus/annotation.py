"""What the rules need to know of a word and of a relation. The words of particular languages are here."""

import re

from plsi.corpus._rules import Dep, Flag
from plsi.scripts import UNSPACED

UPOS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN"),
    *("NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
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
        Flag.COPULA: "be",  # tagged as a verb in "there is", and elsewhere by a tagger's slip
        Flag.SUBJECT_CONTROL: "promise",
        Flag.HYPHEN: "- ‐ / . &",
        Flag.FOCUS: "は も こそ さえ でも しか だけ のみ ばかり など すら くらい なんて って ずつ か",
        Flag.COORDINATOR: "と や",
        Flag.LIGHT_VERB: "する 為る できる 出来る",
        Flag.PASSIVE_SUFFIX: "れる られる",
    }.items()
    for lemma in lemmas.split()
}


def of_relation(deprel: str) -> tuple[int]:
    deprel = deprel.strip().lower()
    if deprel in OTHER_SCHEMES:
        return (NOT_UD,)
    return (RELATIONS.get(deprel, RELATIONS.get(deprel.partition(":")[0], Dep.OTHER)),)


def of_tags(columns: str) -> tuple[int, int, bool]:
    """From UPOS, XPOS and FEATS: the index into UPOS, the flags, and whether a lemma keeps its capitals."""
    upos, xpos, feats = columns.split("\t")
    upos = upos.strip().upper()
    flags = TAG_FLAGS.get(upos, 0) | (Flag.ACTIVE if xpos in ACTIVE_PENN_TAGS else 0)
    for feature in feats.split("|"):
        name, _, values = feature.partition("=")
        for value in values.split(","):
            flags |= FEATURE_FLAGS.get(f"{name}={value}", 0)
    return UPOS.index(upos) if upos in UPOS else 0, flags, upos == "PROPN"


def of_initial(letter: str) -> int:
    """The flags that a word has for its first letter."""
    return Flag.CAPITAL if letter.isupper() else Flag.UNSPACED if re.match(f"[{UNSPACED}]", letter) else 0
