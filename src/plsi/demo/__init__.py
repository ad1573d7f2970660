"""A thesaurus that needs no download.

triples.tsv.xz holds 149,331 (verb, case, noun) occurrences, counted from Project Gutenberg prose and US State
of the Union addresses, both in the public domain, as parsed by spaCy's en_core_web_sm.
"""

from importlib.resources import as_file, files

from plsi.thesaurus import Thesaurus

WORDS = ("ship", "road", "letter", "house", "door", "joy")


def build(n_threads: int | None = None) -> Thesaurus:
    with as_file(files(__name__) / "triples.tsv.xz") as path:
        # The paper's beta suits five million words, and overfits on these few.
        return Thesaurus.build(path, "paper", beta=0.75, n_threads=n_threads)
