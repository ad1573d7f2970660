"""Topics beside LDA and NMF, on NLTK's Reuters and film reviews; planted topics; and a million texts.

    python -m benchmarks lda quality NLTK_DATA --cache FOLDER    # ten minutes, unless cached
    python -m benchmarks lda k NLTK_DATA
    python -m benchmarks lda million NLTK_DATA

The peers get the counts of the words and terms that plsi.Topics shows. Coherence is measured on those.
"""

import argparse
import csv
import hashlib
import json
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score

import plsi
from benchmarks.common.prepare_reference import movie_reviews, reuters
from benchmarks.common.tables import print_table
from plsi.model.coherence import npmi, top_columns
from plsi.runtime.threads import resolve_threads

CASES = [("Reuters", 50), ("film reviews", 50)]


def corpora(args):
    """The texts of each, and Reuters' categories where an article has just one."""
    folder = args.nltk_data / "corpora"
    categories = {name: own for name, *own in map(str.split, (folder / "reuters" / "cats.txt").open())}
    articles = list(reuters(folder))
    found = {"Reuters": articles, "film reviews": list(movie_reviews(folder))}
    labels = [categories[one["id"]][0] if len(categories[one["id"]]) == 1 else "" for one in articles]
    return {name: [one["text"] for one in own] for name, own in found.items()}, np.array(labels)


def timed(function, *arguments):
    began = time.perf_counter()
    return function(*arguments), time.perf_counter() - began


def ours(texts, k, seed=0):
    return plsi.Topics.build({"text": texts}, k, seed=seed, examples=False)


def rows_of(counts):
    return zip(*(np.split(one, counts.indptr[1:-1]) for one in (counts.indices, counts.data)), strict=True)


def untrained_tomotopy(counts, k, seed, **priors):
    import tomotopy

    model = tomotopy.LDAModel(k=k, seed=seed, **priors)
    for columns, numbers in rows_of(counts):
        model.add_doc(list(map(str, np.repeat(columns, numbers))))
    return model


def gibbs(counts, k, seed, fixed=False, **priors):
    model = untrained_tomotopy(counts, k, seed, **priors)
    model.optim_interval *= not fixed
    model.train(1000, workers=1)
    topics = np.zeros((k, counts.shape[1]))
    topics[:, list(map(int, model.used_vocabs))] = [model.get_topic_word_dist(z) for z in range(k)]
    return np.array([one.get_topic_dist() for one in model.docs]), topics


def gensim_lda(counts, k, seed):
    from gensim.models import LdaModel

    rows = [list(zip(*(one.tolist() for one in row), strict=True)) for row in rows_of(counts)]
    words = {at: str(at) for at in range(counts.shape[1])}
    model = LdaModel(rows, k, words, passes=5, eval_every=None, random_state=seed)
    return model.inference(rows)[0], model.get_topics()


def sklearn_lda(counts, k, seed):
    model = LatentDirichletAllocation(k, random_state=seed)
    return model.fit_transform(counts), model.components_


def nmf(counts, k, seed):
    model = NMF(k, random_state=seed)
    mixtures = model.fit_transform(TfidfTransformer().fit_transform(counts).astype(np.float32))
    return mixtures * model.components_.sum(axis=1), model.components_


PEERS = {
    "tomotopy": gibbs,
    "tomotopy, eta 0.1": partial(gibbs, eta=0.1),
    "tomotopy, alpha 1, eta 0.05": partial(gibbs, fixed=True, alpha=1, eta=0.05),
    "gensim, 5 passes": gensim_lda,
    "scikit-learn LDA": sklearn_lda,
    "NMF on tf-idf": nmf,
}


def peer_findings(name, counts, k, seed, cache):
    """Each row's largest topic, and the top ten words of each topic."""
    key = hashlib.sha256(f"{name} {k} {seed}".encode() + counts.indices.tobytes() + counts.data.tobytes())
    path = cache / f"{key.hexdigest()[:16]}.npz" if cache else None
    if path and path.exists():
        return list(np.load(path).values())
    mixtures, topics = PEERS[name](counts, k, seed)
    found = [mixtures.argmax(axis=1), top_columns(topics)]
    if path:
        cache.mkdir(exist_ok=True)
        np.savez(path, *found)
    return found


def quality(args):
    texts, categories = corpora(args)
    for corpus, k in CASES:
        fitted = [ours(texts[corpus], k, seed) for seed in range(args.seeds)]
        kept = np.flatnonzero((fitted[0].documents.lengths > 0) & ~fitted[0].documents.is_copy)
        counts = fitted[0].count(texts[corpus])[kept]
        labels = categories[kept] if corpus == "Reuters" else np.full(len(kept), "")
        found = {
            "plsi": [
                (one.mixtures[kept].argmax(axis=1), top_columns(one.model.p_col_given_z)) for one in fitted
            ]
        }
        for name in filter(lambda name: args.peers in name, PEERS):
            found[name] = [peer_findings(name, counts, k, seed, args.cache) for seed in range(args.seeds)]
        rows, known = [], labels != ""
        for name, runs in found.items():
            scores = []
            for largest, top in runs:
                nmi = normalized_mutual_info_score(labels[known], largest[known]) if known.any() else np.nan
                scores.append([npmi(counts, top).mean(), len(np.unique(top)) / top.size, nmi])
            rows.append([name, *(f"{mean:.3f}".replace("nan", "") for mean in np.mean(scores, axis=0))])
        title = f"{corpus}, k = {k}: {counts.shape[0]:,} x {counts.shape[1]:,}"
        print_table([title, "NPMI", "diversity", "NMI"], rows)


def planted(k, seed):
    """Texts of about 60 words, mixed from topics of unequal size that share Zipf's common words."""
    rng, zipf = np.random.default_rng(seed), 1 / np.arange(1, 4001) ** 0.8
    shares = np.arange(1, k + 1) ** -0.3
    topics = rng.dirichlet(200 * zipf / zipf.sum(), k)
    mixtures = rng.dirichlet(shares / shares.sum(), 5000)
    lengths = 5 + rng.lognormal(np.log(50), 0.6, len(mixtures)).astype(int)
    words = np.array(["q" + "".join(letters) for letters in product("bcdfghjklmnpqrtv", repeat=3)])
    counts = rng.multinomial(lengths, mixtures @ topics * (1 - 1e-9))
    return [" ".join(rng.permutation(np.repeat(words[: len(zipf)], row))) for row in counts], mixtures


def choice_of_k(args):
    """Also how near the mixtures come to the planted ones, when k is told."""
    rows = []
    for k in 5, 8, 12, 20, 50, 100:
        texts, mixtures = planted(k, k)
        distances = cdist(mixtures.T, ours(texts, k).mixtures.T, "cityblock")
        error = distances[linear_sum_assignment(distances)].sum() / len(texts) / 2
        rows.append([k, ours(texts, "auto").k, f"{error:.2f}"])
    print_table(["planted k", "chosen", "share of a mixture that is misplaced"], rows)


def million(args):
    """Each text joins parts of two real sentences of one document, so that few repeat."""
    rng = np.random.default_rng(0)
    documents = [
        words for own in corpora(args)[0].values() for text in own if len(words := text.split()) > 60
    ]
    with tempfile.TemporaryDirectory() as folder:
        path, summary = Path(folder, "million.csv"), Path(folder, "summary.json")
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["date", "text"])
            days = (np.datetime64("2020-01-01") + rng.integers(1500, size=10**6)).astype(str)
            for day, at, places in zip(
                days, rng.integers(len(documents), size=10**6), rng.random((10**6, 2)), strict=True
            ):
                starts = (places * (len(documents[at]) - 10)).astype(int)
                writer.writerow([day, ". ".join(" ".join(documents[at][one : one + 10]) for one in starts)])
        rows = []
        for k in args.k:
            command = [
                sys.executable,
                "-m",
                "plsi",
                "topics",
                path,
                "-k",
                k,
                "--by",
                "date",
                "--summary",
                summary,
            ]
            _, seconds = timed(
                partial(subprocess.run, check=True, capture_output=True), [*command, "-o", f"{path}.plsi"]
            )
            done = json.loads(summary.read_text())
            rows.append(
                [k, done["result"]["k"], f"{seconds:.1f}", f"{done['peak_memory_bytes'] / 2**30:.2f}"]
            )
        print_table(
            [f"a million texts, {path.stat().st_size >> 20} MiB: -k", "topics", "seconds", "GiB"], rows
        )


def main():
    jobs = {"quality": quality, "k": choice_of_k, "million": million}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--cache", type=Path, help="a folder for the peers' results")
    parser.add_argument("--peers", default="", help="only those whose names have this in them")
    parser.add_argument("-k", nargs="+", default=["auto", "100"], help="for the million")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"plsi {plsi.__version__}, {resolve_threads()} threads\n")
    jobs[args.job](args)


if __name__ == "__main__":
    main()
