"""What is timed. Each part runs in the folder of its input."""

import shlex
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy import io, sparse

import plsi
from benchmarks.everything import inputs
from benchmarks.everything.clock import Clock
from benchmarks.everything.inputs import Shape, Text
from plsi import corpus, evaluation, export

K, QUERIES, NEW_TOKENS = 50, 100, 60_000


def _drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def _read(path: str | Path) -> None:
    _drain(corpus.Corpus(path, parser="none").documents())


def _sample(words: list[str], n: int = QUERIES, seed: int = 0) -> list[str]:
    return [words[i] for i in np.random.default_rng(seed).integers(len(words), size=n)]


def fitting(clock: Clock, shape: Shape) -> None:
    X, labels = inputs.counts(shape), [f"w{i}" for i in range(shape.columns)]
    sparse.save_npz("counts.npz", X, compressed=False)
    io.mmwrite("counts.mtx", X)
    Path("labels.txt").write_text("\n".join(labels))
    estimator = plsi.PLSI(K, beta=0.86, max_iter=20)
    clock.call("`fit`", plsi.fit, X, K)
    model = clock.call("`fit`, 20 iterations", plsi.fit, X, K, beta=0.86, max_iter=20, col_labels=labels)
    clock.call('`fit`, `k="auto"`', plsi.fit, X, "auto")
    clock.call("`split`", plsi.split, X)
    clock.call("`sweep`, three k", plsi.sweep, X, [K // 5, K // 2, K])
    clock.call("`copies`", lambda: model.copies)
    clock.call("`PLSI.fit`, 20 iterations", estimator.fit, X)
    clock.call("`transform`", model.transform, X)
    clock.call("`perplexity`", model.perplexity, X)
    clock.call("`perplexity`, of new rows", model.perplexity, X, new=True)
    clock.call("`p_z_given_col`", lambda: model.p_z_given_col)
    clock.call("`top_columns`, all classes", _drain, map(model.top_columns, range(K)))
    clock.call("`top_rows`, all classes", _drain, map(model.top_rows, range(K)))
    clock.call("`save`", model.save, "model.plsi")
    clock.call("`load`", plsi.load, "model.plsi")
    clock.call("`Thesaurus.from_model`", plsi.Thesaurus.from_model, model)
    clock.command("pack", "counts.mtx -o packed.plsi")
    clock.command("fit", f"counts.npz -k {K} --beta 0.86 --max-iter 20 --col-labels labels.txt -o model.plsi")
    clock.command("transform", "model.plsi counts.npz -o mixtures.npy")
    clock.command("view", "model.plsi -o page.html")


def reading(clock: Clock, text: Text) -> None:
    clock.call("`Corpus.batches`", lambda: _drain(corpus.Corpus("parsed").batches()))
    clock.call("`triples`", lambda: _drain(plsi.triples("parsed")))
    clock.call("`count`", corpus.count, "parsed")
    clock.command("triples", "parsed -o triples.tsv")
    clock.call("`count`, of that table", corpus.count, "triples.tsv")


def _looking_up(clock: Clock, path: str) -> plsi.Thesaurus | plsi.Network:
    """What a thesaurus and a network have in common."""
    source = clock.call("`load`", plsi.load, path)
    clock.call("`save`", source.save, "copy.plsi")
    words, others = _sample(source.words), _sample(source.words, seed=1)
    clock.call(f"`similar` x {QUERIES}", _drain, map(source.similar, words))
    clock.call("`neighbours`", source.neighbours)
    clock.call("suggestions for a misspelling", source.lexicon.suggest, words[0] + others[0][-1])
    clock.command("similar", shlex.join([path, words[0]]))
    return source


def _exporting(clock: Clock, source: plsi.Thesaurus | plsi.Network, path: str) -> None:
    for name in export.FORMATS:
        if name == "solr" and not source.finds_synonyms:
            continue
        clock.call(f"`write`, {name}", export.write, source, f"export.{name}", name)
    if source.finds_synonyms:
        clock.command("export --format solr --forms", f"{path} -o synonyms.txt")
    clock.command("view", f"{path} -o page.html")


def _evaluating(clock: Clock, source: plsi.Thesaurus, text: Text) -> None:
    pairs = zip(*(_sample(source.words, len(source), seed) for seed in (0, 1)), strict=True)
    Path("pairs.tsv").write_text("".join(f"{a}\t{b}\t{len(a) % 2}\n" for a, b in pairs), encoding="utf-8")
    judged = clock.call("`read_judgements`, one a word", evaluation.read_judgements, "pairs.tsv")
    clock.call("`score_judgements`", evaluation.score_judgements, source, judged)
    rated = clock.call("`read_ratings`", evaluation.read_ratings, "pairs.tsv")
    clock.call("`score_ratings`", evaluation.score_ratings, source, rated)
    if text.lang == "en":
        clock.command("evaluate", "thesaurus.plsi")


def thesaurus(clock: Clock, text: Text) -> None:
    clock.command("build", "parsed -o thesaurus.plsi")
    clock.command("build --dry-run", "parsed -o thesaurus.plsi")
    clock.call("`build`, paper", plsi.Thesaurus.build, "parsed", "paper")
    if not text.queried:
        return
    source = _looking_up(clock, "thesaurus.plsi")
    words, others = _sample(source.words), _sample(source.words, seed=1)
    clock.call(f"`similarity` x {QUERIES}", _drain, map(source.similarity, words, others))
    clock.call(f"`explain` x {QUERIES}", _drain, map(source.explain, words, others))
    clock.call(f"`related` x {QUERIES}", _drain, (source.related(word, "synonym") for word in words))
    clock.call(f"`senses` x {QUERIES}", _drain, map(source.senses, words))
    first, second = np.random.default_rng(0).integers(len(source), size=(2, len(source)))
    clock.call("`similarities`, a pair a word", source.similarities, first, second)
    clock.call("`vectors`", source.vectors)
    clock.call("`Network.from_thesaurus`", plsi.Network.from_thesaurus, source)
    clock.command("explain", shlex.join(["thesaurus.plsi", words[0], others[0]]))
    clock.command("similar --senses", shlex.join(["thesaurus.plsi", words[0]]))
    _evaluating(clock, source, text)
    judged = [
        (word, other, at % 2) for word in words for at, (other, _) in enumerate(source.similar(word, 2))
    ]
    clock.call("`build`, with judgements", plsi.Thesaurus.build, "parsed", judgements=judged)
    inputs.write_vectors(Path("words.vec"), source.words)
    clock.command("build --vectors", "words.vec parsed -o copy.plsi")
    _exporting(clock, source, "thesaurus.plsi")


def raw_text(clock: Clock, text: Text) -> None:
    documents = inputs.raw_documents(text)
    inputs.write_table(Path("texts.csv"), documents)
    for suffix, folder in inputs.write_pages(documents).items():
        clock.call(f"`Corpus.documents`, {suffix}", _read, folder)
    inputs.write_workbook(Path("texts.xlsx"), documents)
    for name in "csv", "xlsx":
        clock.call(f"`Corpus.documents`, {name}", _read, f"texts.{name}")
    clock.call("`Thesaurus.build`, of a CSV", plsi.Thesaurus.build, "texts.csv", parser="none")
    clock.command("build --parser none", "html -o copy.plsi")
    clock.command("network --parser none", "texts.csv -o network.plsi")


def topics(clock: Clock, text: Text) -> None:
    documents = inputs.raw_documents(text)
    inputs.write_table(Path("texts.csv"), documents)
    clock.command("topics --by date", "texts.csv -o topics.plsi --table mixtures.csv")
    found = clock.call(f"`Topics.build`, k = {K}", plsi.Topics.build, "texts.csv", k=K, by="date")
    clock.call("`top_words`, all topics", _drain, map(found.top_words, range(K)))
    clock.call("`top_documents`, all topics", _drain, map(found.top_documents, range(K)))
    clock.call("`shares_by`", found.shares_by, "date")
    clock.call("`to_frame`", found.to_frame)
    clock.call("`transform`, all texts", found.transform, documents)
    clock.call("`assign`, all texts", found.assign, documents)
    clock.call("`summary`", found.summary)
    clock.call("`trends`", found.trends, "date")
    clock.call("`merge`", found.merge, [0, 1])
    clock.call("`split`", found.split, found.summary()["documents"].idxmax(), k=2)
    clock.call("`drop`", found.drop, [0])
    clock.call("`load`", plsi.load, "topics.plsi")
    clock.command("topics --subtopics", "texts.csv -o nested.plsi")
    clock.command("topics --table mixtures.xlsx", "topics.plsi")
    clock.command("topics --apply", "topics.plsi texts.csv --table mixtures.csv")
    clock.command("topics --init", "topics.plsi texts.csv -o refitted.plsi")
    clock.command("view", "topics.plsi -o page.html")


def network(clock: Clock, text: Text) -> None:
    nodes = text.tokens // 500
    clock.call("`build`", plsi.Network.build, "parsed", nodes=nodes)
    clock.command("network", f"parsed --nodes {nodes} -o network.plsi")
    if not text.queried:
        return
    source = _looking_up(clock, "network.plsi")
    words = _sample(source.words)
    clock.call(f"`associates` x {QUERIES}", _drain, map(source.associates, words))
    clock.call("`with_activation`, and its `links`", lambda: source.with_activation(alpha=0.3).links)
    clock.call("`from_matrix`", plsi.Network.from_matrix, source.links, source.words)
    texts = inputs.raw_documents(text._replace(tokens=NEW_TOKENS))
    inputs.write_records(Path("texts.jsonl"), texts)
    whole, page = "".join(texts), "".join(texts)[: 1000 if text.lang == "ja" else 3000]
    clock.call("`context`, a page", source.context, page)
    clock.call("`sources`, a page", source.sources, page, words[:10])
    clock.call("`trace`, a page", source.trace, page)
    clock.call("`most_active`, a page", source.most_active, page)
    clock.call("`cohesion`, a page", source.cohesion, page)
    clock.call("`read`, the new text", source.read, whole)
    clock.call("`context_vector`, the new text", source.context_vector, whole)
    clock.call("`contexts`, its documents", source.contexts, texts)
    clock.call("`context_vectors`, its documents", source.context_vectors, texts)
    clock.command("context", "network.plsi texts.jsonl")
    clock.command("context --why", "network.plsi texts.jsonl")
    _exporting(clock, source, "network.plsi")


def starting(clock: Clock, text: Text) -> None:
    inputs.write_records(Path("texts.jsonl"), inputs.raw_documents(text))
    clock.command("parse --parser spacy", "texts.jsonl -o shards --no-language-check")
    clock.call(
        "`parse`, again",
        lambda: corpus.parse(corpus.Corpus("texts.jsonl", parser="spacy", check_language=False), "shards"),
    )
    clock.command("demo", "")
