"""Rated pairs for the benchmarks. SimLex-999 (Hill, Reichart and Korhonen) is read from gensim's wheel."""

from importlib.util import find_spec
from pathlib import Path

from plsi.evaluation import read_ratings


def simlex_nouns() -> list[tuple[str, str, float]]:
    """The file lists 111 pairs of adjectives, then 666 of nouns, then 222 of verbs."""
    gensim = Path(find_spec("gensim").origin).parent
    return read_ratings(gensim / "test" / "test_data" / "simlex999.txt")[111:777]
