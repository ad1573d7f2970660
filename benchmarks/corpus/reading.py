"""From CoNLL-U to counts: speed beside the conllu package, and memory as the corpus grows.

    python -m benchmarks reading reference/parsed/brown

Each row is the median of three fresh processes. The corpus ten times over has the same distinct pairs.
"""

import argparse
import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.common.tables import print_table
from plsi.runtime.memory import peak_memory


def with_conllu(path: Path) -> Callable[[], int]:
    import conllu

    return lambda: sum(map(len, conllu.parse_incr(path.open(encoding="utf-8"))))


def as_batches(path: Path) -> Callable[[], int]:
    from plsi.corpus import Corpus

    return lambda: sum(len(batch.form) for batch in Corpus(path).batches())


def verb_counts(path: Path) -> Callable[[], int]:
    from plsi.corpus import count

    return lambda: count(path, kinds=["verb"], terms=False).n_tokens


def rich_counts(path: Path) -> Callable[[], int]:
    from plsi.corpus import count

    return lambda: count(path).n_tokens


def measure(prepare: Callable[[Path], Callable[[], int]], path: Path) -> tuple[int, float, float]:
    """Tokens, seconds after the imports, and peak MiB."""
    job = prepare(path)
    start = time.perf_counter()
    n_tokens = job()
    return n_tokens, time.perf_counter() - start, peak_memory() / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parsed", type=Path, help="a folder of plain CoNLL-U files")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        once, tenfold = Path(folder, "once.conllu"), Path(folder, "tenfold.conllu")
        for path, parts in (once, sorted(args.parsed.rglob("*.conllu"))), (tenfold, [once] * 10):
            with path.open("wb") as whole:
                for part in parts:
                    with part.open("rb") as file:
                        shutil.copyfileobj(file, whole)
        rows = [
            ("`conllu.parse_incr`, parsing only", with_conllu, once),
            ("plsi, token batches only", as_batches, once),
            ("plsi, counts of verb contexts", verb_counts, once),
            ("plsi, counts of rich contexts and terms", rich_counts, once),
            ("the same, on the corpus ten times over", rich_counts, tenfold),
        ]
        results = {}
        for name, prepare, path in rows:
            with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                runs = [pool.apply(measure, (prepare, path)) for _ in range(3)]
            results[name] = sorted(runs)[1]
    n_tokens, seconds, _ = results[rows[0][0]]
    peer = n_tokens / seconds
    print_table(
        ["job", "tokens", "seconds", "tokens a second", "against `conllu`", "peak MiB"],
        (
            [name, f"{n:,}", f"{took:.2f}", f"{n / took:,.0f}", f"{n / took / peer:.0f}x", f"{memory:.0f}"]
            for name, (n, took, memory) in results.items()
        ),
    )


if __name__ == "__main__":
    main()
