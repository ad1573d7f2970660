"""A semantic network that needs no download.

network.npz.xz holds window and passage counts of Project Gutenberg prose and US State of the Union addresses,
both in the public domain, as lemmatised by spaCy's en_core_web_sm. benchmarks/demo_network.py writes it.
"""

import io
import json
import lzma
from importlib.resources import files

import numpy as np

from plsi.corpus.counting.windows import Counted
from plsi.lexicon import Lexicon
from plsi.matrix.csr import Csr
from plsi.network import Network
from plsi.network.building import Options, from_counts
from plsi.network.counting import NetworkCounts, Passages, Windows
from plsi.runtime.threads import resolve_threads

SENTENCE = "The sailors lowered a boat as the wind rose and the waves broke over the deck."
OPTIONS = Options(nodes=2500, pos=("NOUN", "VERB", "ADJ"), cutoff=4)  # a high cut-off keeps the file small


def _counts() -> NetworkCounts:
    arrays = np.load(io.BytesIO(lzma.decompress((files(__package__) / "network.npz.xz").read_bytes())))
    about = json.loads(arrays["about"].tobytes())

    def side(name: str) -> Counted:
        # Columns are stored as differences, modulo 2^16, which compress well.
        columns = np.cumsum(arrays[f"{name} steps"], dtype=np.uint16).astype(np.int32)
        return (
            np.cumsum(arrays[f"{name} sizes"], dtype=np.int64),
            columns,
            arrays[f"{name} counts"].astype(np.int64),
        )

    wide, narrow = (
        Windows(about[name][0], about[name][1], side(f"{name} after"), side(f"{name} before"))
        for name in ("wide", "narrow")
    )
    indptr, nodes, counts = side("passages")
    lexicon = Lexicon(about["words"], aliases=about["aliases"])
    passages = Passages(Csr(indptr, nodes, counts.astype(np.float32), len(lexicon)), arrays["places"])
    return NetworkCounts(lexicon, arrays["nodes"], arrays["frequencies"], wide, narrow, passages)


def build(n_threads: int | None = None) -> Network:
    corpus = {"lang": "en", "parser": "spacy", "model": "en_core_web_sm"}
    return from_counts(_counts(), OPTIONS, corpus, resolve_threads(n_threads))
