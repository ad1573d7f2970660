"""Decide which compounds and names are terms: frequent, and far more so than their parts would make them."""

import math
import re
from collections.abc import Callable

from plsi.scripts import UNSPACED

JOINT = "\t"  # between the words of a candidate, as the rules write it
MIN_OCCURRENCES = 5
MIN_COHESION = 0.4
_UNSPACED_JOINT = re.compile(f"(?<=[{UNSPACED}]){JOINT}|{JOINT}(?=[{UNSPACED}])")


def is_term(candidate: str, frequency: Callable[[str], int], n_tokens: int) -> bool:
    """Cohesion is the normalised pointwise mutual information of the candidate's two halves.

    It is 0 for halves that meet by chance and 1 for halves that never part. A longer candidate is
    split wherever both halves are known, and must hold together at each such place.
    """
    words, together = candidate.split(JOINT), frequency(candidate)
    if together < MIN_OCCURRENCES:
        return False
    halves = [(JOINT.join(words[:cut]), JOINT.join(words[cut:])) for cut in range(1, len(words))]
    counts = [(frequency(left), frequency(right)) for left, right in halves]
    chance = max(max(left, together) * max(right, together) for left, right in counts)
    return math.log(together * n_tokens / chance) >= MIN_COHESION * math.log(n_tokens / together)


def spelled(candidate: str) -> str:
    return _UNSPACED_JOINT.sub("", candidate).replace(JOINT, " ") if JOINT in candidate else candidate
