"""Write the demo network's text, from the public-domain part of the parsed reference corpus.

python -m benchmarks demo_network reference/parsed src/plsi/demo/network.npz.xz
"""

import argparse
import io
import json
import lzma
from pathlib import Path

import numpy as np

from plsi.corpus import Corpus
from plsi.demo.network import OPTIONS
from plsi.network.naming import Naming
from plsi.network.text import NodeText
from plsi.runtime.threads import resolve_threads

PUBLIC_DOMAIN = ("gutenberg", "state_union")
OTHER_WORDS = 40  # that are no nodes are told apart, which keeps the file small


def condensed(text: NodeText) -> np.ndarray:
    """The stream, with one id for all the rarer words that are no nodes."""
    n = text.n_nodes
    others = n + np.argsort(-text.frequencies[n:], kind="stable")[:OTHER_WORDS]
    new_id = np.full(len(text.frequencies) + 1, n + OTHER_WORDS, np.int16)
    new_id[[*range(n), *others]] = np.arange(n + OTHER_WORDS)
    new_id[-1] = -1  # between documents
    return new_id[text.stream]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parsed", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    corpus = Corpus([args.parsed / name for name in PUBLIC_DOMAIN])
    text = NodeText.read(corpus, Naming(), OPTIONS, resolve_threads())
    about = {**text.finder.members(), "corpus": text.description}
    del about["rare"]
    np.savez(
        buffer := io.BytesIO(),
        about=np.frombuffer(json.dumps(about).encode(), np.uint8),
        stream=condensed(text),
        occurrences=text.occurrences,
        is_name=text.is_name,
        is_term=text.is_term,
    )
    two_byte_ids = {"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "lp": 1, "pb": 1}
    args.output.write_bytes(lzma.compress(buffer.getvalue(), filters=[two_byte_ids]))
    print(f"{args.output}: {len(text.stream):,} tokens, {args.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
