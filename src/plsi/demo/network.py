"""A semantic network that needs no download.

network.npz.xz holds Project Gutenberg prose and US State of the Union addresses, both in the public domain,
as a stream of the lemmas that spaCy's en_core_web_sm gave. benchmarks/packaged/demo_network.py writes it.
"""

import io
import json
import lzma
from importlib.resources import files

import numpy as np

from plsi.corpus.counting.windows import word_frequencies
from plsi.lexicon import Lexicon
from plsi.network import Network
from plsi.network.building import from_text
from plsi.network.options import Options
from plsi.network.reading import NodeFinder
from plsi.network.text import NodeText
from plsi.runtime.threads import resolve_threads

SENTENCE = "The sailors lowered a boat as the wind rose and the waves broke over the deck."
OPTIONS = Options(nodes=2500, pos=("NOUN", "VERB", "ADJ"))


def _text() -> NodeText:
    packed = (files(__package__) / "network.npz.xz").read_bytes()
    arrays = np.load(io.BytesIO(lzma.decompress(packed)))
    about = json.loads(arrays["about"].tobytes())
    finder = NodeFinder(Lexicon(about["words"], aliases=about["aliases"]), about["cased"], about["terms"])
    stream = arrays["stream"].astype(np.int32)
    frequencies = word_frequencies(stream, stream.max() + 1)
    of_nodes = arrays["occurrences"], arrays["is_name"], arrays["is_term"]
    return NodeText(finder, stream, frequencies, *of_nodes, about["corpus"])


def build(n_threads: int | None = None) -> Network:
    return from_text(_text(), OPTIONS, resolve_threads(n_threads))
