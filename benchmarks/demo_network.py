"""Count the demo's network, from the public-domain part of the parsed reference corpus.

python -m benchmarks.demo_network reference/parsed src/plsi/demo/network.npz.xz
"""

import argparse
import io
import json
import lzma
from pathlib import Path

import numpy as np

from plsi.corpus import Corpus
from plsi.demo.network import OPTIONS
from plsi.network.building import count_corpus
from plsi.runtime.threads import resolve_threads

PUBLIC_DOMAIN = ("gutenberg", "state_union")


def packed(name: str, indptr: np.ndarray, columns: np.ndarray, counts: np.ndarray) -> tuple[dict, np.ndarray]:
    """The arrays that plsi.demo.network reads, and the order that they put the entries in."""
    order = np.lexsort((columns, np.repeat(np.arange(len(indptr) - 1), np.diff(indptr))))
    arrays = {
        "sizes": np.diff(indptr, prepend=0).astype(np.uint16, casting="same_value"),
        "steps": np.diff(columns[order].astype(np.uint16, casting="same_value"), prepend=np.uint16(0)),
        "counts": counts[order].astype(np.min_scalar_type(int(counts.max()))),
    }
    return {f"{name} {part}": array for part, array in arrays.items()}, order


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parsed", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    counts = count_corpus(Corpus([args.parsed / name for name in PUBLIC_DOMAIN]), OPTIONS, resolve_threads())

    by_frequency = np.argsort(-counts.frequencies, kind="stable")[: np.count_nonzero(counts.frequencies)]
    rank = np.zeros(len(counts.frequencies), np.int64)
    rank[by_frequency] = np.arange(len(by_frequency))
    about = {"words": counts.lexicon.words, "aliases": counts.lexicon.aliases}
    arrays = {"nodes": rank[counts.nodes], "frequencies": counts.frequencies[by_frequency]}
    for name, windows in {"wide": counts.wide, "narrow": counts.narrow}.items():
        about[name] = windows.window, windows.cutoff
        for side, (indptr, columns, together) in {"after": windows.after, "before": windows.before}.items():
            arrays |= packed(f"{name} {side}", indptr, rank[columns], together)[0]
    passages, places = counts.passages
    members, order = packed("passages", passages.indptr, passages.indices, passages.data)
    arrays |= {
        **members,
        "places": places[order],
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
    }

    np.savez(buffer := io.BytesIO(), **arrays)
    args.output.write_bytes(lzma.compress(buffer.getvalue(), preset=9 | lzma.PRESET_EXTREME))
    print(f"{args.output}: {counts.frequencies.sum():,} tokens, {args.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
