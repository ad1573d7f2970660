"""From text to tokens, triples and counts."""

from typing import TYPE_CHECKING

from plsi.lazy import lazy_names

if TYPE_CHECKING:
    from plsi.corpus.annotation import UPOS
    from plsi.corpus.conllu import Batch
    from plsi.corpus.contexts import KINDS
    from plsi.corpus.corpus import Corpus
    from plsi.corpus.counting.counts import Counts, count
    from plsi.corpus.counting.tally import Tally
    from plsi.corpus.extraction import triples
    from plsi.corpus.shards import parse

__all__ = ["KINDS", "UPOS", "Batch", "Corpus", "Counts", "Tally", "count", "parse", "triples"]

_HOMES = {
    "KINDS": "plsi.corpus.contexts",
    "UPOS": "plsi.corpus.annotation",
    "Batch": "plsi.corpus.conllu",
    "Corpus": "plsi.corpus.corpus",
    "Counts": "plsi.corpus.counting.counts",
    "Tally": "plsi.corpus.counting.tally",
    "count": "plsi.corpus.counting.counts",
    "parse": "plsi.corpus.shards",
    "triples": "plsi.corpus.extraction",
}
__getattr__ = lazy_names(__name__, _HOMES)
