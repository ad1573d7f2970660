"""Small corpora with planted groups of words, whose regularity real text seldom shows."""

from pathlib import Path

import numpy as np


def _names(random: np.random.Generator, n: int) -> list[str]:
    return ["".join(random.choice(list("abcdefghilmnoprstu"), random.integers(4, 10))) for _ in range(n)]


def write_planted(folder: Path, seed: int) -> tuple[Path, dict[str, int]]:
    """A table, CoNLL-U or plain text, of nouns as the objects of verbs; and the group of each word."""
    random = np.random.default_rng(seed)
    n_groups, n_nouns, n_verbs = (
        random.choice([2, 3, 6, 20]),
        random.choice([2, 4, 8, 20]),
        random.choice([3, 6, 30]),
    )
    nouns, verbs = _names(random, n_groups * n_nouns), _names(random, n_groups * n_verbs)
    own = np.arange(len(nouns))[:, None] % n_groups == np.arange(len(verbs)) % n_groups
    density = random.uniform(max(0.25, 2.5 / n_verbs), 1.1)
    seen = random.random(own.shape) < np.where(own, density, random.uniform(0, 0.5) * density / n_groups)
    counts = seen * random.integers(1, random.choice([2, 4, 12]), own.shape)
    rows = [
        (verbs[verb], nouns[noun], counts[noun, verb]) for noun, verb in zip(*counts.nonzero(), strict=True)
    ]
    fillers = _names(random, 40)
    sentences = [(verb, noun, random.choice(fillers)) for verb, noun, n in rows for _ in range(n)]
    sentences = [sentences[at] for at in random.permutation(len(sentences))] if seed % 2 else sentences
    path = folder / f"{seed}.{('tsv', 'conllu', 'txt')[seed % 3]}"
    if path.suffix == ".tsv":
        lines = ["verb\tcase\tnoun\tcount\n", *(f"{verb}\tobj\t{noun}\t{n}\n" for verb, noun, n in rows)]
    elif path.suffix == ".txt":
        lines = [f"They {verb} the {noun} in {filler}.\n" for verb, noun, filler in sentences]
    else:
        word = "{0}\t{1}\t{1}\t{2}\t_\t_\t{3}\t{4}\t_\t_\n".format
        lines = [
            word(1, filler if seed % 4 > 1 else "so", "ADV", 2, "advmod")
            + word(2, verb, "VERB", 0, "root")
            + word(3, noun, "NOUN", 2, "obj")
            + "\n"
            for verb, noun, filler in sentences
        ]
    path.write_text("".join(lines))
    groups = {noun: at % n_groups for at, noun in enumerate(nouns)}
    return path, groups | {verb: n_groups + at % n_groups for at, verb in enumerate(verbs)}
