"""The peak memory of a default build, by the number of headwords (docs/default-recipe.md).

    python -m benchmarks.default_memory 5000 50000

Each corpus is synthetic CoNLL-U: 60 five-word sentences for each noun, in planted classes.
"""

import argparse
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from plsi import Thesaurus
from plsi.runtime.memory import peak_memory

SENTENCE = (
    "1\t{0}\t{0}\tVERB\t_\t_\t0\troot\t_\t_\n"
    "2\tthe\tthe\tDET\t_\t_\t4\tdet\t_\t_\n"
    "3\t{1}\t{1}\tADJ\t_\t_\t4\tamod\t_\t_\n"
    "4\t{2}\t{2}\tNOUN\t_\t_\t1\tobj\t_\t_\n"
    "5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\n"
)


def write_corpus(path: Path, n_nouns: int) -> None:
    random = np.random.default_rng(0)

    def names(count: int) -> list[str]:
        return ["".join(row) for row in random.choice(list("abcdefghijklmnopqrstuvwxyz"), (count, 8))]

    odds = np.arange(1, n_nouns + 1) ** -0.9
    drawn = random.choice(n_nouns, 50 * n_nouns, p=odds / odds.sum())
    nouns = random.permutation(np.append(np.arange(n_nouns).repeat(10), drawn))
    size = n_nouns // 4
    # A noun's class decides where on a ring of verbs, and of adjectives, its own begin.
    verbs, adjectives = (nouns % (size // 10) * 10 + random.geometric(0.03, (2, len(nouns)))) % size
    columns = [
        map(names(count).__getitem__, ids.tolist())
        for count, ids in ((size, verbs), (size, adjectives), (n_nouns, nouns))
    ]
    with path.open("w") as file:
        file.writelines(map(SENTENCE.format, *columns))


def measure(path: Path) -> list[str]:
    start, saved = time.perf_counter(), path.with_suffix(".plsi")
    thesaurus = Thesaurus.build(path)
    thesaurus.save(saved)
    return [
        f"{len(thesaurus):,}",
        f"{thesaurus.meta['corpus']['tokens']:,}",
        f"{peak_memory() >> 20:,} MiB",
        f"{saved.stat().st_size >> 20:,} MiB",
        f"{time.perf_counter() - start:.1f} s",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="+", type=int)
    rows = []
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as child:
            write_corpus(path := Path(folder, "corpus.conllu"), size)
            rows.append(child.submit(measure, path).result())
    print_table(["headwords", "tokens", "peak memory", "file", "time"], rows)


if __name__ == "__main__":
    main()
