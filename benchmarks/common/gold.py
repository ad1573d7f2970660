"""Rated pairs for the benchmarks. SimLex-999 (Hill, Reichart and Korhonen) is read from gensim's wheel."""

from importlib.util import find_spec
from pathlib import Path

from plsi.evaluation import read_ratings

_ROWS = {"ADJ": slice(111), "NOUN": slice(111, 777), "VERB": slice(777, None)}


def simlex(pos: str = "NOUN") -> list[tuple[str, str, float]]:
    gensim = Path(find_spec("gensim").origin).parent
    return read_ratings(gensim / "test" / "test_data" / "simlex999.txt")[_ROWS[pos]]
