"""The time and size of each export, and how closely the vectors' cosine follows the source.

    python -m benchmarks exports FILE... [--search]

--search times only the fitting of the vectors, beside the same with exact search.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from unittest.mock import patch

from gensim.models import KeyedVectors

import plsi
from benchmarks.common.gold import simlex
from benchmarks.common.tables import print_table
from plsi.evaluation import score_ratings
from plsi.export import FORMATS, write
from plsi.export.vectors import TOP, agreement, fitted_vectors
from plsi.lexicon import Lexicon
from plsi.similarity import search
from plsi.similarity.dense import DenseScorer


def seconds(function, *args, **options):
    start = time.perf_counter()
    function(*args, **options)
    return f"{time.perf_counter() - start:.2f}"


def rows(file, source, folder):
    for name in FORMATS[not source.finds_synonyms :]:  # a network has no default for Solr
        out = folder / f"{name}.dat"
        command = [sys.executable, "-m", "plsi", "export", file, "--format", name, "-o", out]
        whole = seconds(subprocess.run, command, check=True, capture_output=True)
        yield name, whole, seconds(write, source, out, name), f"{out.stat().st_size / 1e6:.2f}"
    peer = KeyedVectors.load_word2vec_format(folder / "word2vec.dat")
    yield "gensim's writer, same vectors", "", seconds(peer.save_word2vec_format, str(folder / "peer")), ""


def rankings(source):
    wanted = source.neighbours(TOP)[0]
    subjects = {"the thesaurus": source} if isinstance(source, plsi.Thesaurus) else {}
    for name, vectors in (("its own vectors", source.vectors()), ("exported", fitted_vectors(source)[0])):
        subjects[name] = plsi.Thesaurus(Lexicon(source.words), DenseScorer.of([vectors]))
    for name, subject in subjects.items():
        found, spearman = subject.neighbours(TOP)[0], score_ratings(subject, simlex())["spearman"]
        yield (
            name,
            f"{agreement(wanted, found):.0%}",
            f"{(wanted == found)[:, 0].mean():.0%}",
            f"{spearman:.3f}",
        )


def searches(source):
    for name, most in (("in cells", search.EXACT), ("exact", len(source))):
        with patch.object(search, "EXACT", most):
            start = time.perf_counter()
            share = fitted_vectors(source)[1]
            yield name, f"{time.perf_counter() - start:.1f}", f"{share:.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--search", action="store_true")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    for file in args.files:
        print(source := plsi.load(file), end="\n\n")
        if args.search:
            print_table(["search", "seconds", "top 10 found"], searches(source))
            continue
        with tempfile.TemporaryDirectory() as folder:
            print_table(["format", "command, s", "Python, s", "MB"], rows(file, source, Path(folder)))
        print_table(["ranking", "top 10 found", "same first neighbour", "SimLex nouns"], rankings(source))


if __name__ == "__main__":
    main()
