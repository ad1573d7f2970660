"""A thesaurus and example files that need no download.

triples.tsv.xz holds the counts of nouns in their contexts in Project Gutenberg prose and US State of the
Union addresses, both in the public domain, as parsed by spaCy's en_core_web_sm. The program
benchmarks/packaged/demo_counts.py writes it.
"""

from importlib.resources import as_file, files

from plsi.demo.examples import write_files
from plsi.thesaurus import Thesaurus

__all__ = ["build", "write_files"]

WORDS = ("ship", "road", "letter", "house", "door", "joy")


def build(n_threads: int | None = None) -> Thesaurus:
    """Learn the thesaurus of `plsi demo` from the packaged counts."""
    with as_file(files(__name__) / "triples.tsv.xz") as path:
        return Thesaurus.build(path, n_threads=n_threads)
