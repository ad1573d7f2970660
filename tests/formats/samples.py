"""Save one small file of each kind, and what it answers: python -m tests.formats.samples

Run it once for each new format version. The folders of earlier versions never change.
"""

import json
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import plsi
from plsi.io.storage import FORMAT_VERSION
from plsi.matrix.packed import pack
from plsi.model.fitted import Model
from tests.thesaurus import toy
from tests.topics.toy import reviews

COUNTS = [[9, 7, 0, 1], [6, 8, 1, 0], [0, 1, 9, 5], [1, 0, 4, 7]]
FIT = {"k": 2, "beta": 0.9, "tol": 0, "max_iter": 40}


def answers(saved):
    """Words, and apart from them numbers, which may differ by rounding."""
    if isinstance(saved, Model):
        numbers = [*saved.transform(COUNTS).ravel(), *saved.history, saved.perplexity(COUNTS), saved.beta]
        return [saved.row_labels, saved.col_labels], numbers
    if isinstance(saved, plsi.Topics):
        words = [
            saved.words,
            saved.ids,
            saved.names,
            [saved.examples(z) for z in range(saved.k)],
            saved.shares_by("date").labels,
        ]
        mixtures = saved.transform(["Two credit cards and a taxi."])
        return words, [*mixtures[0], *saved.coherence, *saved.shares_by("date").shares.ravel()]
    if isinstance(saved, plsi.Network):
        found = dict(saved.context("They steer the ships.", n=len(saved)))
        return saved.words, [
            *(found.get(word, 0) for word in saved.words),
            *(x for _, x in saved.similar("ship")),
        ]
    if isinstance(saved, plsi.Thesaurus):
        words = [
            saved.words,
            saved.forms,
            saved.evidence.contexts,
            saved.evidence.example(0, saved.evidence.profile(0)[0][0]),
        ]
        return words, [saved.similarity("ships", word) for word in saved.words]
    return list(saved.shape), saved.data


def save_all(folder):
    plsi.fit(COUNTS, **FIT, row_labels=list("abcd"), col_labels=["ship", "boat", "café", "船"]).save(
        folder / "model.plsi"
    )
    pack([COUNTS], folder / "matrix.plsi")
    plsi.Topics.build(reviews()[:60], 4, by="date", seeds=[["taxi"]]).save(folder / "topics.plsi")
    with tempfile.TemporaryDirectory() as scratch:
        corpus = toy.write_corpus(Path(scratch, "toy.conllu"))
        plsi.Network.build(corpus, measure="sim", window=5).save(folder / "network.plsi")
        for recipe in ("default", "paper", "ppmi", "hindle"):
            options = {"k": 4, "runs": 2} if recipe in ("default", "paper") else {}
            plsi.Thesaurus.build(corpus, recipe, **options).save(folder / f"thesaurus-{recipe}.plsi")
    expected = {path.name: answers(plsi.load(path)) for path in sorted(folder.glob("*.plsi"))}
    (folder / "answers.json").write_text(json.dumps(expected, default=lambda x: x.tolist()) + "\n")

    def labels():  # read inside the fit, which so gets a signal before its first iteration
        signal.raise_signal(signal.SIGTERM)
        yield from "abcd"

    with suppress(SystemExit):
        plsi.fit(COUNTS, **FIT, row_labels=labels(), checkpoint=folder / "fit.checkpoint")


if __name__ == "__main__":
    target = Path(__file__).with_name(f"v{FORMAT_VERSION}")
    target.mkdir()
    save_all(target)
