"""A small parsed corpus with three planted groups of nouns."""

import numpy as np

GROUPS = [
    (["doctor", "nurse", "surgeon", "dentist"], ["consult", "thank", "hire", "phone"]),
    (["ship", "boat", "vessel", "ferry"], ["board", "steer", "moor", "launch"]),
    (["apple", "pear", "plum", "melon"], ["eat", "peel", "pick", "slice"]),
]
NOUNS = sorted(noun for nouns, _ in GROUPS for noun in nouns)


def sentence(verb, noun):
    """Such as: We eat apples."""
    return (
        f"# text = We {verb} {noun}s.\n"
        "1\tWe\twe\tPRON\t_\t_\t2\tnsubj\t_\t_\n"
        f"2\t{verb}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n"
        f"3\t{noun}s\t{noun}\tNOUN\t_\t_\t2\tobj\t_\tSpaceAfter=No\n"
        "4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
    )


def pair_counts():
    """(verb, noun): count. Only doctors are sued, everything is seen, and a yacht is too rare."""
    random = np.random.default_rng(0)
    counts = {
        (verb, noun): int(random.integers(5, 15))
        for nouns, verbs in GROUPS
        for noun in nouns
        for verb in verbs
    }
    return counts | {("see", noun): 2 for noun in NOUNS} | {("sue", "doctor"): 16, ("steer", "yacht"): 3}


def write_corpus(path):
    path.write_text(
        "".join(sentence(*pair) * count for pair, count in pair_counts().items()), encoding="utf-8"
    )
    return path


def group_of(noun):
    return next(set(nouns) for nouns, _ in GROUPS if noun in nouns)
