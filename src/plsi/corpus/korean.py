"""Korean treebanks and parsers give as the lemma all the morphemes of a word (밥+을), and as XPOS their tags.

UPOS often follows the last morpheme, so that a noun with a case particle is an ADV and a verb an SCONJ.
"""

import re
from typing import NamedTuple

HANGUL = re.compile("[가-힣]")
_JOINT = re.compile(r"(?<=.)\+(?=[^+])")

# The particles that do the work of a preposition, each with its usual spelling.
_USUAL = "의 에 에서 에게 에게서 한테 께 로 로서 로써 로부터 와 보다 처럼 만큼 대로 부터 까지".split()
CASES = {one: one for one in _USUAL} | {f"으{one}": one for one in _USUAL if one.startswith("로")}
CASES |= {"과": "와", "서": "에서", "엔": "에"}
# Those of subjects, objects, topics and focus.
NO_CASES = "이 가 께서 을 를 은 는 도 만 조차 마저 밖에 이나 나 이란 란"
_PARTICLES = {*CASES, *NO_CASES.split()}
_VERB_SUFFIXES = ("하", "되", "시키", "스럽", "롭", "답")
_PLURAL, _ADJECTIVAL, _COPULA, _CITATION = "들", "적", "이", "다"

# KAIST's tags, which the code below uses, for those of the Sejong corpus.
_SEJONG = {"NNG": "nc", "NNB": "nb", "NNP": "nq", "NP": "np", "NR": "nn", "SN": "nn", "JC": "jcj"}
_SEJONG |= {"VV": "pv", "VX": "px", "VA": "pa", "VCN": "pa", "VCP": "jp", "XSA": "xsm"}
_UPOS = {"nc": "NOUN", "nb": "NOUN", "nq": "PROPN", "np": "PRON", "nn": "NUM", "pv": "VERB", "pa": "ADJ"}
_UPOS |= {"xsv": "VERB", "xsm": "ADJ"}


class Analysis(NamedTuple):
    lemma: str
    upos: str
    case: str = ""
    has_copula: bool = False


def _guessed_tags(morphemes: list[str], upos: str) -> list[str]:
    """Tags that tell the stem from what follows it, for a word whose XPOS does not."""
    stem = len(morphemes)
    if upos not in ("VERB", "ADJ", "AUX"):
        while stem > 1 and morphemes[stem - 1] in _PARTICLES:
            stem -= 1
        return ["?"] * stem + ["j"] * (len(morphemes) - stem)
    if morphemes[1:2] == [_COPULA]:
        return ["nc", "jp"] + ["e"] * (stem - 2)
    stem = next((at + 1 for at, one in enumerate(morphemes) if one in _VERB_SUFFIXES), 1)
    return ["pa" if upos == "ADJ" else "pv"] * stem + ["e"] * (len(morphemes) - stem)


def analyse(lemma: str, upos: str, xpos: str) -> Analysis:
    """The word as a dictionary has it, its part of speech by its stem, and what its particles say."""
    morphemes = _JOINT.split(lemma)
    tags = [_SEJONG.get(tag, tag.lower()) or "?" for tag in xpos.split("+")]
    if len(tags) != len(morphemes):
        tags = _guessed_tags(morphemes, upos)
    end = next((at for at, tag in enumerate(tags) if tag[0] in "je"), len(tags))  # particles and endings
    if end == 0:
        return Analysis("".join(morphemes), upos)
    stem = "".join(morphemes[:1] + [one for one in morphemes[1:end] if one != _PLURAL])
    last = next((tag for tag in reversed(tags[:end]) if tag != "xsn"), "?")
    if upos != "AUX":
        upos = _UPOS.get(last) or _UPOS.get(last[:2], upos)
    if last[0] == "p" or last in ("xsv", "xsm"):
        return Analysis(stem + _CITATION, upos)
    if end > 1 and morphemes[end - 1] == _ADJECTIVAL:
        return Analysis(stem, "ADJ")
    if "jp" in tags:
        return Analysis(stem, upos, has_copula=True)
    particles = (one for one, tag in zip(morphemes[end:], tags[end:], strict=True) if tag != "jcj")
    return Analysis(stem, upos, next((CASES[one] for one in particles if one in CASES), ""))
