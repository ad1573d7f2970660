"""From CoNLL-U to counts: speed beside the conllu package, and memory as the corpus grows.

    python -m benchmarks.reading reference/parsed/brown

Each row is a process of its own. The corpus ten times over has the same distinct pairs.
"""

import argparse
import multiprocessing
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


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
    return n_tokens, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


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
        print(
            "| job | tokens | seconds | tokens a second | against `conllu` | peak MiB |\n"
            + "| --- " * 6
            + "|"
        )
        peer = 0.0
        for name, prepare, path in rows:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                n_tokens, seconds, memory = pool.apply(measure, (prepare, path))
            rate = n_tokens / seconds
            peer = peer or rate
            print(
                f"| {name} | {n_tokens:,} | {seconds:.2f} | {rate:,.0f} | {rate / peer:.0f}x | {memory:.0f} |"
            )


if __name__ == "__main__":
    main()
