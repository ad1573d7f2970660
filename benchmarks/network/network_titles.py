"""How many of a title's words are among the ten context words of its text.

    python -m benchmarks network_titles reference            # as prepare_reference lays it out
    python -m benchmarks network_titles reference --choose   # within the training part, to choose parameters

No network sees a title or a test text. Ties are broken at random.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import plsi
from benchmarks.common.reference_documents import Document, documents, joined, network_of, split
from benchmarks.common.tables import print_table
from plsi.network.reading import Text

TOP, SHORTEST, PASSAGE = 10, 60, 10


class Task(NamedTuple):
    training: list[Document]
    cases: list[tuple[str | Document, Document]]  # (title, body)


def reuters(reference: Path, choose: bool) -> Task:
    with open(reference / "text" / "reuters.jsonl", encoding="utf-8") as file:
        titles = {record["id"]: record["title"] for record in map(json.loads, file)}
    found = documents(reference / "parsed" / "reuters")
    training, test = ([one for one in found if one.id.startswith(part)] for part in ("training", "test"))
    if choose:  # by date, as the test articles are
        training, test = training[: len(training) * 7 // 10], training[len(training) * 7 // 10 :]
    return Task(training, [(titles[one.id], one) for one in test])


def abc(reference: Path, choose: bool) -> Task:
    """Science and rural articles, whose first line is the headline."""
    training, test = split(documents(reference / "parsed" / "abc"), choose)
    cases = [(sentences[0], joined(sentences[1:])) for sentences in map(Document.sentences, test)]
    return Task([joined(one.sentences()[1:]) for one in training], cases)


def brown(reference: Path, choose: bool) -> Task:
    """Prose has no titles, so one sentence stands for the title of the ten after it."""
    training, test = split(documents(reference / "parsed" / "brown"), choose)
    cases = [
        (sentences[i], joined(sentences[i + 1 : i + 1 + PASSAGE]))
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


def lacking_words(network: plsi.Network, texts: list[Text]) -> np.ndarray:
    """A text does not lack the words of its terms."""
    lacking = np.ones((len(texts), len(network)), bool)
    for row, text in zip(lacking, texts, strict=True):
        row[network.finder.present(network.read(text).nodes)] = False
    return lacking


def methods(
    network: plsi.Network, training: list[Text], bodies: list[Text]
) -> Iterator[tuple[str, np.ndarray]]:
    tf = counts(network, bodies)
    holding = (counts(network, training) > 0).sum(0).clip(1)
    yield "network", network.context_vectors(bodies, settle=True)
    yield "without its links", network.with_activation(gain=0).context_vectors(bodies, settle=True)
    yield "tf", tf
    yield "tf-idf", tf * np.log(len(training) / holding)
    yield "commonest words", np.broadcast_to(network.frequencies, tf.shape)


def scores_of(task: Task, parsed: bool) -> tuple[int, dict[str, str]]:
    """The number of texts, and each method's title recall and absent recall."""

    def text_of(one: str | Document) -> Text:
        return one if isinstance(one, str) else one.lemmas() if parsed else one.raw()

    training = list(map(text_of, task.training))
    network = network_of(task.training) if parsed else plsi.Network.build(training, parser="none")
    cases = [(text_of(title), text_of(body)) for title, body in task.cases if len(body.lemmas()) >= SHORTEST]
    cases = [case for case in cases if all(network.read(text).words for text in case)]
    titles, bodies = map(list, zip(*cases, strict=True))
    wanted, lacking = counts(network, titles) > 0, lacking_words(network, bodies)
    found = {}
    for method, scores in methods(network, training, bodies):
        title, absent = recalls(scores, wanted), recalls(scores * lacking, wanted & lacking)
        found[method] = f"{title.mean():.1f}" + (f" / {absent.mean():.1f}" if absent.any() else "")
    return len(cases), found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path, help="the folder that holds text/ and parsed/")
    parser.add_argument("--choose", action="store_true", help="leave the test texts alone")
    args = parser.parse_args()
    rows = []
    for name, task_of in TASKS.items():
        task = task_of(args.reference, args.choose)
        for reading, parsed in (("spaCy", True), ("none", False)):
            n_texts, found = scores_of(task, parsed)
            rows.append([name, reading, f"{n_texts:,}", *found.values()])
    print_table(["title recall / absent recall", "parser", "texts", *found], rows)


if __name__ == "__main__":
    main()
