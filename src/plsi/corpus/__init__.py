"""From text to tokens, triples and counts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plsi.corpus.annotation import UPOS
    from plsi.corpus.conllu import Batch
    from plsi.corpus.contexts import KINDS
    from plsi.corpus.counts import Counts, count
    from plsi.corpus.extraction import triples
    from plsi.corpus.shards import parse
    from plsi.corpus.stream import Corpus
    from plsi.corpus.tally import Tally

__all__ = ["KINDS", "UPOS", "Batch", "Corpus", "Counts", "Tally", "count", "parse", "triples"]

# Imported on first use, so that looking a word up waits for neither SciPy nor a parser.
_HOMES = {
    "KINDS": "contexts",
    "UPOS": "annotation",
    "Batch": "conllu",
    "Corpus": "stream",
    "Counts": "counts",
    "Tally": "tally",
    "count": "counts",
    "parse": "shards",
    "triples": "extraction",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plsi.corpus' has no attribute {name!r}")
    return getattr(import_module(f"plsi.corpus.{_HOMES[name]}"), name)
