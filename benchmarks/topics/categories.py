"""Topics beside BERTopic, against the categories that people gave to the texts.

    python -m benchmarks categories quality FOLDER     # ten minutes
    python -m benchmarks categories speed FOLDER       # five minutes
    python -m benchmarks categories misfits FOLDER

FOLDER holds NAME.jsonl.xz for each set, with a `text` and a `label` in each record. BERTopic and MiniLM need
`pip install bertopic`; --alone leaves them out.
"""

import argparse
import csv
import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

import plsi
from benchmarks.common.tables import print_table
from plsi.encoder import Encoder
from plsi.runtime.threads import resolve_threads

SETS = ["banking", "stackoverflow", "agnews", "headlines"]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TOLD, ENCODED, CHOSEN = "plsi, told k", "plsi with MiniLM, told k", "plsi, no options"
PEER_TOLD, PEER_CHOSEN = "BERTopic, told k", "BERTopic, no options"


def labelled(folder, name):
    with lzma.open(folder / f"{name}.jsonl.xz") as file:
        records = list(map(json.loads, file))
    labels = np.unique([one["label"] for one in records], return_inverse=True)[1]
    return [one["text"] for one in records], labels


def same_topic(one, other):
    """For each text, whether two runs agree on it under the best pairing of their topics."""
    one, other = (np.unique(labels, return_inverse=True)[1] for labels in (one, other))
    own, matching = linear_sum_assignment(-contingency_matrix(one, other))
    paired = np.full(one.max() + 1, -1)
    paired[own] = matching
    return paired[one] == other


def ours(texts, k, seed, **options):
    return plsi.Topics.build({"text": texts}, k, seed=seed, examples=False, **options)


def reduced(vectors, seed):
    """By UMAP, with BERTopic's settings."""
    from umap import UMAP

    return UMAP(15, 5, "cosine", min_dist=0.0, low_memory=False, random_state=seed).fit_transform(vectors)


def bertopic(texts, vectors, points, k, seed):
    """With k-means if it is told k. Otherwise with its own HDBSCAN, and outliers go to the nearest topic."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.cluster import KMeans

    clusters = KMeans(k, random_state=seed) if k else None
    model = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=clusters)
    topics = np.array(model.fit_transform(texts, points)[0])
    centres = np.array([vectors[topics == z].mean(axis=0) for z in range(topics.max() + 1)])
    nearest = (vectors @ centres.T / np.linalg.norm(centres, axis=1)).argmax(axis=1)
    return np.where(topics < 0, nearest, topics)


def largest_topics(args, name, texts, k, seed):
    """Each text's largest topic, by each method."""
    found = {TOLD: ours(texts, k, seed), CHOSEN: ours(texts, "auto", seed)}
    if not args.alone:
        found[ENCODED] = ours(texts, k, seed, encoder=MINILM)
    found = {method: topics.mixtures.argmax(axis=1) for method, topics in found.items()}
    return found if args.alone else found | peer_topics(args, name, texts, k, seed)


def peer_topics(args, name, texts, k, seed):
    path = args.cache / f"{name}-{seed}.npz" if args.cache else None
    if path and path.exists():
        return dict(np.load(path))
    vectors = Encoder(MINILM).encode(texts)
    points = reduced(vectors, seed)
    found = {
        PEER_TOLD: bertopic(texts, vectors, points, k, seed),
        PEER_CHOSEN: bertopic(texts, vectors, points, None, seed),
    }
    if path:
        np.savez(path, **found)
    return found


def quality(args):
    tables = {"NMI": {}, "accuracy": {}, "same topic under two seeds": {}, "number of topics": {}}
    for name in args.sets:
        texts, labels = labelled(args.folder, name)
        runs = [largest_topics(args, name, texts, int(labels.max() + 1), seed) for seed in range(args.seeds)]
        for method in runs[0]:
            own = [run[method] for run in runs]
            figures = (
                [normalized_mutual_info_score(labels, one) for one in own],
                [same_topic(one, labels).mean() for one in own],
                [same_topic(one, own[at - 1]).mean() for at, one in enumerate(own)],
                [len(np.unique(one)) for one in own],
            )
            for table, values in zip(tables.values(), figures, strict=True):
                table.setdefault(method, []).append(np.mean(values))
    for title, table in tables.items():
        form = ".0f" if title == "number of topics" else ".3f"
        rows = [[method, *(f"{one:{form}}" for one in (*own, np.mean(own)))] for method, own in table.items()]
        print_table([title, *args.sets, "mean"], rows)


def clocks():
    """The seconds on the wall, and those of CPU in this process and in its finished children."""
    return np.array([time.perf_counter(), sum(os.times()[:4])])


def timed_peer(path, k, result):
    """Save the seconds from a file to topics, told k and not. The two share the steps before clustering."""
    began = clocks()
    import bertopic as _  # noqa: F401
    from sentence_transformers import SentenceTransformer

    with open(path, newline="", encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    vectors = SentenceTransformer(MINILM, device="cpu").encode(texts)
    points = reduced(vectors, None)  # A seed would keep it to one thread.
    shared, seconds = clocks() - began, []
    for own in k, None:
        began = clocks()
        bertopic(texts, vectors, points, own, None)
        seconds.append(shared + clocks() - began)
    np.savez(result, seconds=seconds, vectors=vectors)


def seconds_of(*arguments):
    began = clocks()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return clocks() - began


def speed(args):
    """Each job is a new process, which begins with a CSV file."""
    own, peer = [], []
    for name in args.sets:
        texts, labels = labelled(args.folder, name)
        with tempfile.TemporaryDirectory() as folder:
            path, k = Path(folder, "texts.csv"), int(labels.max() + 1)
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([text] for text in ["text", *texts])
            own.append([seconds_of("-m", "plsi", "topics", path, *options) for options in (["-k", k], [])])
            result = Path(args.cache or folder, f"{name}-timed.npz")
            if not (args.alone or result.exists()):
                call = f"timed_peer({str(path)!r}, {k}, {str(result)!r})"
                seconds_of("-c", f"from benchmarks.topics.categories import timed_peer; {call}")
            peer.append(np.load(result)["seconds"] if result.exists() else np.full((2, 2), np.nan))
    figures = np.stack([own, peer, np.divide(peer, own)], axis=2)  # (sets, options, columns, clocks)
    figures = np.vstack([figures, np.exp(np.log(figures).mean(axis=0, keepdims=True))])
    for at, title in enumerate(["seconds", "CPU seconds"]):
        rows = zip([*args.sets, "geometric mean"], figures[..., at], strict=True)
        print_table(
            [title, TOLD, PEER_TOLD, "ratio", CHOSEN, PEER_CHOSEN, "ratio"],
            [[name, *(f"{one:.2f}" for one in row.ravel())] for name, row in rows],
        )


def misfits(args):
    """Fit to three quarters of the banking messages, and assign the others and the headlines."""
    messages, headlines = (labelled(args.folder, name)[0] for name in ("banking", "headlines"))
    unseen, fitted = messages[::4], [text for at, text in enumerate(messages) if at % 4]
    rows, calibration = [], []
    for k in 10, 77, "auto":
        topics, again = ours(fitted, k, 0), ours(fitted, k, 1)
        found = [topics.assign(texts) for texts in (fitted, unseen, headlines)]
        rows.append([k, *(f"{(one.topic < 0).mean():.1%}" for one in found)])
        agrees = same_topic(found[1].topic, again.assign(unseen).topic)
        calibration.append(np.column_stack([found[1].confidence, agrees])[found[1].topic >= 0])
    print_table(["no topic fits: k", "fitted messages", "unseen messages", "headlines"], rows)

    confidence, agrees = np.vstack(calibration).T
    rows = []
    for low, high in (0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1):
        within = (low < confidence) & (confidence <= high)
        means = (f"{values[within].mean():.2f}" for values in (confidence, agrees))
        rows.append([f"{low} to {high}", within.sum(), *means])
    print_table(["confidence", "unseen messages", "its mean", "same topic with another seed"], rows)


def main():
    jobs = {"quality": quality, "speed": speed, "misfits": misfits}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="without BERTopic and MiniLM")
    parser.add_argument("--cache", type=Path, help="a folder for BERTopic's topics and times")
    args = parser.parse_args()
    if args.cache:
        args.cache.mkdir(exist_ok=True)
    warnings.simplefilter("ignore")
    print(f"plsi {plsi.__version__}, {resolve_threads()} threads\n")
    jobs[args.job](args)


if __name__ == "__main__":
    main()
