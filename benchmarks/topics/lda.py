"""Topics beside LDA and NMF, on NLTK's Reuters, film reviews and tweets.

    python -m benchmarks lda quality NLTK_DATA --cache FOLDER    # half an hour, unless cached
    python -m benchmarks lda speed NLTK_DATA
    python -m benchmarks lda k NLTK_DATA
    python -m benchmarks lda million NLTK_DATA

All get the counts that plsi.Topics learns from. The weights were tuned on the even documents: --odd leaves
those out.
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
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score

import plsi
from benchmarks.common.prepare_reference import movie_reviews, reuters
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus
from plsi.model.coherence import npmi, top_columns
from plsi.runtime.threads import resolve_threads
from plsi.topics.fitting import fit_topics
from plsi.topics.reading import Reading
from plsi.topics.vocabulary import VocabularyChoice

CASES = [("Reuters", 50), ("Reuters", 200), ("film reviews", 50), ("tweets", 20)]
RELEVANCE = 0.6  # pyLDAvis's authors recommend it


def corpora(args):
    """The texts of each, and Reuters' categories where an article has just one."""
    folder = args.nltk_data / "corpora"
    categories = {name: own for name, *own in map(str.split, (folder / "reuters" / "cats.txt").open())}
    articles = list(reuters(folder))
    tweets = [
        json.loads(line) for path in sorted(folder.glob("twitter_samples/*.json")) for line in path.open()
    ]
    found = {"Reuters": articles, "film reviews": list(movie_reviews(folder)), "tweets": tweets}
    part = slice(1, None, 2) if args.odd else slice(None)
    labels = [categories[one["id"]][0] if len(categories[one["id"]]) == 1 else "" for one in articles]
    return {name: [one["text"] for one in own[part]] for name, own in found.items()}, np.array(labels[part])


def counted(texts):
    tokens = Reading.of(Corpus(texts, parser="none")).tokens
    return VocabularyChoice(None, True, (), (), ()).count(tokens, resolve_threads())


def timed(function, *arguments, repeats=1):
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - began)
    return result, float(np.median(seconds))


def ours(counts, k, seed, **options):
    model = fit_topics(counts, counts, k, seed=seed, **options)
    return model.p_z_given_row, model.p_col_given_z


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


OURS = {"plsi": ours, "plsi, no weighting": partial(ours, weighting=False)}
PEERS = {
    "tomotopy": gibbs,
    "tomotopy, eta 0.1": partial(gibbs, eta=0.1),
    "tomotopy, alpha 1, eta 0.05": partial(gibbs, fixed=True, alpha=1, eta=0.05),
    "gensim, 5 passes": gensim_lda,
    "scikit-learn LDA": sklearn_lda,
    "NMF on tf-idf": nmf,
}


def findings(name, counts, k, seed, cache):
    """Each row's largest topic, and the top ten words by weight and by relevance."""
    key = hashlib.sha256(f"{name} {k} {seed}".encode() + counts.indices.tobytes() + counts.data.tobytes())
    path = cache / f"{key.hexdigest()[:16]}.npz" if cache and name in PEERS else None
    if path and path.exists():
        return list(np.load(path).values())
    mixtures, topics = (OURS | PEERS)[name](counts, k, seed)
    topics = topics / topics.sum(axis=1, keepdims=True).clip(1e-30)
    relevances = topics * topics.mean(axis=0).clip(1e-30) ** (RELEVANCE - 1)
    found = [mixtures.argmax(axis=1), top_columns(topics), top_columns(relevances)]
    if path:
        cache.mkdir(exist_ok=True)
        np.savez(path, *found)
    return found


def quality(args):
    texts, categories = corpora(args)
    for corpus, k in CASES:
        found, rows = counted(texts[corpus]), []
        counts = found.passages
        labels = categories[found.documents] if corpus == "Reuters" else np.full(counts.shape[0], "")
        for name in filter(lambda name: name in OURS or args.peers in name, OURS | PEERS):
            scores = []
            for seed in range(args.seeds):
                largest, *tops = findings(name, counts, k, seed, args.cache)
                known = labels != ""
                nmi = normalized_mutual_info_score(labels[known], largest[known]) if known.any() else np.nan
                ranked = [(npmi(counts, top).mean(), len(np.unique(top)) / top.size) for top in tops]
                scores.append([*ranked[0], nmi, *ranked[1]])
            rows.append([name, *(f"{mean:.3f}".replace("nan", "") for mean in np.mean(scores, axis=0))])
        title = f"{corpus}, k = {k}: {counts.shape[0]:,} x {counts.shape[1]:,}"
        print_table([title, "NPMI", "diversity", "NMI", "NPMI by relevance", "diversity by relevance"], rows)


def speed(args):
    texts, rows = corpora(args)[0], []
    for name, own in texts.items():
        seconds = timed(counted, own, repeats=3)[1]
        peer = timed(CountVectorizer(stop_words="english", min_df=5).fit_transform, own, repeats=3)[1]
        rows.append([name, f"{seconds:.2f}", f"{peer:.2f}", f"{peer / seconds:.1f}"])
    print_table(["text to counts, s", "plsi", "CountVectorizer", "ratio"], rows)
    rows = []
    for name, k in CASES:
        counts = counted(texts[name]).passages
        seconds = np.mean([timed(ours, counts, k, seed, repeats=2)[1] for seed in range(args.seeds)])
        peer = timed(untrained_tomotopy(counts, k, 0).train, 1000, resolve_threads())[1]
        rows.append([f"{name}, k = {k}", f"{seconds:.2f}", f"{peer:.1f}", f"{peer / seconds:.0f}"])
    print_table(["fit, s", "plsi", "tomotopy", "ratio"], rows)


def planted(k, seed):
    """Documents of about 60 words, mixed from topics of unequal size that share Zipf's common words."""
    rng, zipf, shares = (
        np.random.default_rng(seed),
        1 / np.arange(1, 4001) ** 0.8,
        np.arange(1, k + 1) ** -0.3,
    )
    topics = rng.dirichlet(200 * zipf / zipf.sum(), k)
    mixtures = rng.dirichlet(shares / shares.sum(), 5000)
    lengths = 5 + rng.lognormal(np.log(50), 0.6, len(mixtures)).astype(int)
    return sparse.csr_array(rng.multinomial(lengths, mixtures @ topics * (1 - 1e-9)))


def choice_of_k(args):
    matrices = {k: planted(k, k) for k in (5, 8, 12, 20, 30, 40, 50, 65, 80, 100)}
    matrices |= {name: counted(own).passages for name, own in corpora(args)[0].items()}
    rows = []
    for name, counts in matrices.items():
        model, seconds = timed(fit_topics, counts, counts, "auto")
        rows.append([name, model.k, f"{seconds / timed(fit_topics, counts, counts, model.k)[1]:.1f}"])
    print_table(["planted k, or corpus", "chosen", "cost in fits"], rows)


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
        for k in "auto", "100":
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
    jobs = {"quality": quality, "speed": speed, "k": choice_of_k, "million": million}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--cache", type=Path, help="a folder for the peers' results")
    parser.add_argument("--peers", default="", help="only those whose names have this in them")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--odd", action="store_true")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"plsi {plsi.__version__}, {resolve_threads()} threads\n")
    jobs[args.job](args)


if __name__ == "__main__":
    main()
