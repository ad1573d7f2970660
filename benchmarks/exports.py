"""The time and size of each export, and how closely the vectors' cosine follows the source.

python -m benchmarks.exports FILE...
"""

import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from gensim.models import KeyedVectors

import plsi
from benchmarks.tables import print_table
from plsi.export import FORMATS, write
from plsi.export.formats.word2vec import agreement, unit_vectors


def seconds(function, *args, **options):
    start = time.perf_counter()
    function(*args, **options)
    return f"{time.perf_counter() - start:.2f}"


def rows(file, source, folder):
    for name in FORMATS:
        out = folder / f"{name}.dat"
        command = [sys.executable, "-m", "plsi", "export", file, "--format", name, "-o", out]
        whole = seconds(subprocess.run, command, check=True, capture_output=True)
        yield name, whole, seconds(write, source, out, name), f"{out.stat().st_size / 1e6:.2f}"
    peer = KeyedVectors.load_word2vec_format(folder / "word2vec.dat")
    yield "gensim's writer, same vectors", "", seconds(peer.save_word2vec_format, str(folder / "peer")), ""


def main():
    warnings.simplefilter("ignore")
    for file in sys.argv[1:]:
        print(source := plsi.load(file), end="\n\n")
        with tempfile.TemporaryDirectory() as folder:
            print_table(["format", "command, s", "Python, s", "MB"], rows(file, source, Path(folder)))
        print(
            f"Top 10 found by cosine, all words: {agreement(source, unit_vectors(source), len(source)):.1%}\n"
        )


if __name__ == "__main__":
    main()
