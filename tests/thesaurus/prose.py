"""Plain text with planted groups of nouns and of verbs, in which hardly a sentence comes twice."""

import numpy as np

from tests.thesaurus.toy import GROUPS

SUBJECTS = ["We", "They", "You", "I"]
ADJECTIVES = [["kind", "busy", "tired"], ["leaky", "swift", "rusty"], ["ripe", "juicy", "sour"]]
ENDINGS = [f"{word} {time}" for word in ("on", "before", "after") for time in ("Monday", "Friday", "Sunday")]


def text(n_sentences, seed=0):
    random, sentences = np.random.default_rng(seed), []
    for group in random.integers(len(GROUPS), size=n_sentences):
        nouns, verbs = GROUPS[group]
        parts = [SUBJECTS, verbs, ["the", "that", "our"], ADJECTIVES[group], nouns, ENDINGS]
        sentences.append(" ".join(random.choice(part) for part in parts) + ".")
    return "\n\n".join(sentences) + "\n"
