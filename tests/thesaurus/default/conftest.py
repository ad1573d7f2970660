import numpy as np
import pytest

from plsi import Thesaurus


@pytest.fixture(scope="session")
def sparse_table(tmp_path_factory):
    """400 nouns in 20 planted classes, each seen with 8 of its class's 40 verbs and with 4 at random."""
    random = np.random.default_rng(0)
    names = ["".join(letters) for letters in random.choice(list("abcdefghijklmnop"), (400, 7))]
    lines = [
        f"v{verb}\tobj\t{name}\t{random.integers(1, 4)}\n"
        for at, name in enumerate(names)
        for verb in {*(at % 20 * 40 + random.choice(40, 8, replace=False)), *random.choice(800, 4)}
    ]
    path = tmp_path_factory.mktemp("planted") / "planted.tsv"
    path.write_text("verb\tcase\tnoun\tcount\n" + "".join(lines))
    return path, {name: at % 20 for at, name in enumerate(names)}


@pytest.fixture(scope="session")
def planted(sparse_table):
    return Thesaurus.build(sparse_table[0])
