"""How many of a title's words are among the ten context words of its text.

    python -m benchmarks.network_titles reference            # as benchmarks.prepare_reference lays it out
    python -m benchmarks.network_titles reference --choose   # within the training part, to choose parameters

No network sees a title or a test text. Every method is blind to word order, and ties are broken at random.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import plsi
from benchmarks.reference_documents import Document, documents, network_of, split
from benchmarks.tables import print_table
from plsi.network.reading import Text

TOP, SHORTEST, PASSAGE = 10, 60, 10


class Task(NamedTuple):
    training: list[Document]
    cases: list[tuple[Text, list[str]]]  # (title, body)


def reuters(reference: Path, choose: bool) -> Task:
    with open(reference / "text" / "reuters.jsonl", encoding="utf-8") as file:
        titles = {record["id"]: record["title"] for record in map(json.loads, file)}
    found = documents(reference / "parsed" / "reuters")
    training, test = ([one for one in found if one.id.startswith(part)] for part in ("training", "test"))
    if choose:  # by date, as the test articles are
        training, test = training[: len(training) * 7 // 10], training[len(training) * 7 // 10 :]
    return Task(training, [(titles[one.id], one.lemmas()) for one in test])


def abc(reference: Path, choose: bool) -> Task:
    """Science and rural articles, whose first line is the headline."""
    training, test = split(documents(reference / "parsed" / "abc"), choose)
    cases = [(one.sentences()[0], one.without_first_sentence().lemmas()) for one in test]
    return Task([one.without_first_sentence() for one in training], cases)


def brown(reference: Path, choose: bool) -> Task:
    """Prose has no titles, so one sentence stands for the title of the ten after it."""
    training, test = split(documents(reference / "parsed" / "brown"), choose)
    cases = [
        (sentences[i], [lemma for sentence in sentences[i + 1 : i + 1 + PASSAGE] for lemma in sentence])
        for sentences in map(Document.sentences, test)
        for i in range(0, len(sentences) - PASSAGE, PASSAGE + 1)
    ]
    return Task(training, cases)


TASKS = {"Reuters titles": reuters, "ABC headlines": abc, "Brown, held-out sentences": brown}


def counts(network: plsi.Network, texts: list[Text]) -> np.ndarray:
    return np.array(
        [np.bincount(network.read(text).nodes, minlength=len(network)) for text in texts], np.float32
    )


def recalls(scores: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The recall, in percent, of each case that wants a word. A word that scores 0 is not offered."""
    scores, wanted = scores[wanted.any(1)], wanted[wanted.any(1)]
    shuffled = scores * (1 + 1e-5 * np.random.default_rng(0).random(scores.shape))
    top = np.argpartition(shuffled, -TOP)[:, -TOP:]
    return 100 * np.take_along_axis(wanted & (scores > 0), top, 1).sum(1) / wanted.sum(1)


def methods(task: Task, network: plsi.Network, bodies: list[list[str]]) -> Iterator[tuple[str, np.ndarray]]:
    tf = counts(network, bodies)
    holding = (counts(network, [one.lemmas() for one in task.training]) > 0).sum(0)
    yield "**the default network**", network.context_vectors(bodies, settle=True)
    yield "the same, links removed", network.with_activation(gain=0).context_vectors(bodies, settle=True)
    yield "term frequency", tf
    yield "tf-idf", tf * np.log(len(task.training) / holding)
    yield "most frequent corpus words", np.broadcast_to(network.frequencies, tf.shape)
    only_sim = plsi.Network.from_thesaurus(network, 20, alpha=0, gain=0.5)
    yield "sim alone: 20 links a word, scaled by degree", only_sim.context_vectors(bodies, settle=True)


def report(name: str, task: Task) -> None:
    network = network_of(task.training)
    cases = [
        case
        for case in task.cases
        if len(case[1]) >= SHORTEST and all(network.read(text).words for text in case)
    ]
    titles, bodies = map(list, zip(*cases, strict=True))
    wanted, lacking = counts(network, titles) > 0, counts(network, bodies) == 0
    print(
        f"{name}: {len(cases):,} texts, {(wanted & lacking).sum() / wanted.sum():.0%} of title words absent\n"
    )
    rows, ours = [], None
    for method, scores in methods(task, network, bodies):
        found, absent = recalls(scores, wanted), recalls(scores * lacking, wanted & lacking)
        ours = found if ours is None else ours
        margin = 1.96 * np.std(ours - found) / np.sqrt(len(found))
        lead = "" if ours is found else f"{np.mean(ours - found):.1f} ± {margin:.1f}"
        rows.append([method, f"{found.mean():.1f}", lead, f"{absent.mean():.1f}"])
    print_table(["method", "title recall", "the default's lead, 95% interval", "absent recall"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path, help="the folder that holds text/ and parsed/")
    parser.add_argument("--choose", action="store_true", help="leave the test texts alone")
    args = parser.parse_args()
    for name, task in TASKS.items():
        report(name, task(args.reference, args.choose))


if __name__ == "__main__":
    main()
