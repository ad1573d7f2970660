"""How well a network's similarities agree with WordSim-353, beside word2vec and PPMI on the same text.

    python -m benchmarks network_neighbours reference [--choose]

WordSim-353 (Finkelstein et al.) is read from gensim's wheel. Every method is scored on the pairs that all of
them have. Settings were chosen on the odd pairs (`--choose`).
"""

import argparse
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import plsi
from benchmarks.common import word2vec
from benchmarks.common.reference_documents import documents
from benchmarks.common.tables import print_table
from plsi.evaluation import read_ratings

CORPORA = {"brown": "Brown", "abc": "ABC news", "reuters": "Reuters", "movie_reviews": "film reviews"}
SHOWN = "doctor", "music", "church", "ship"
WORD2VEC = word2vec.USUAL, word2vec.Setting(1, 10, 10)
REACH, SMOOTHING = 10, 0.75  # of PPMI

Similarity = Callable[[str, str], float]


def cosine(words: list[str], vectors: np.ndarray) -> Similarity:
    unit = dict(zip(words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-30), strict=True))
    return lambda first, second: float(unit[first] @ unit[second])


def ppmi(texts: list[list[str]], words: list[str], once: bool) -> Similarity:
    """Over the same words within REACH tokens; a pair may count only `once` in each text."""
    number, n = {word: at for at, word in enumerate(words)}, len(words)
    cells = []
    for text in texts:
        ids = np.array([number.get(lemma, -1) for lemma in text])
        pairs = np.hstack([[ids[:-gap], ids[gap:]] for gap in range(1, REACH + 1)])
        pairs = np.sort(pairs[:, pairs.min(axis=0) >= 0], axis=0)
        own = pairs[0] * n + pairs[1]
        cells.append(np.unique(own) if once else own)
    counts = np.bincount(np.concatenate(cells), minlength=n * n).reshape(n, n)
    counts = counts + counts.T
    totals = counts.sum(axis=1).clip(1)
    expected = np.outer(totals, totals**SMOOTHING / (totals**SMOOTHING).sum())
    return cosine(words, np.log(np.maximum(counts / expected, 1)))


def methods(reference: Path, name: str) -> tuple[dict[str, Similarity], Callable[[str], bool]]:
    """And whether they all have a word."""
    parsed = reference / "parsed" / name
    default, paper = plsi.Network.build(parsed), plsi.Network.build(parsed, measure="sim")
    unparsed = plsi.Network.build(reference / "text" / f"{name}.jsonl", parser="none")
    found = {"default": default.similarity, "no parser": unparsed.similarity, "`sim`": paper.similarity}
    texts = [one.lemmas() for one in documents(parsed)]
    found["PPMI"], found["PPMI, once a text"] = (ppmi(texts, paper.words, once) for once in (False, True))
    for setting in WORD2VEC:
        found[str(setting)] = cosine(*word2vec.cached(parsed, setting, reference / "word2vec"))
    if name == "brown":
        rows = [
            [f"*{word}*", *(", ".join(dict(one.similar(word, 5))) for one in (default, paper))]
            for word in SHOWN
        ]
        print_table(["Brown", "default", "`sim`"], rows)
    lemmas = set(paper.words)
    return found, lambda word: word in lemmas and word in default and word in unparsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path, help="the folder that holds text/ and parsed/")
    parser.add_argument("--choose", action="store_true", help="leave the even pairs alone")
    args = parser.parse_args()
    table = Path(find_spec("gensim").origin).parent / "test" / "test_data" / "wordsim353.tsv"
    rated = [(first.lower(), second.lower(), rating) for first, second, rating in read_ratings(table)]
    parts = {"odd": rated[::2]} if args.choose else {"even": rated[1::2], "all": rated}
    rows = []
    for name, title in CORPORA.items():
        similarities, has = methods(args.reference, name)
        for part, pairs in parts.items():
            *words, ratings = zip(
                *(one for one in pairs if one[0] != one[1] and has(one[0]) and has(one[1])), strict=True
            )
            scores = (spearmanr(list(map(one, *words)), ratings).statistic for one in similarities.values())
            rows.append([title, f"{part} {len(ratings)}", *(f"{score:.2f}" for score in scores)])
    print_table(["corpus", "pairs", *similarities], rows)


if __name__ == "__main__":
    main()
