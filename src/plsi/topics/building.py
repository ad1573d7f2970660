"""Learn topics from a corpus, and find them in other text."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np
from scipy import sparse

from plsi.addresses import is_address
from plsi.corpus import Corpus
from plsi.corpus.corpus import as_corpus
from plsi.corpus.counting.documents import ByDocument, copies
from plsi.corpus.sources.records import is_missing
from plsi.encoder import Encoder
from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive
from plsi.io.word_lists import read_words
from plsi.lazy import is_instance
from plsi.matrix.rows import Integers, column_totals
from plsi.model.backend import Floats, backend_for
from plsi.model.coherence import npmi, top_columns
from plsi.runtime.threads import resolve_threads
from plsi.topics.counting.evidence import Evidence
from plsi.topics.counting.reading import Reading
from plsi.topics.counting.vocabulary import NO_FEATURES, Vocabulary, VocabularyChoice, encoded
from plsi.topics.describing import described, named
from plsi.topics.description.new_words import new_words
from plsi.topics.documents import Documents
from plsi.topics.editing import with_subtopics
from plsi.topics.fit.fitting import MAX_K, Fitter, learnable, refit
from plsi.topics.fit.seeds import Seeds, expanded, read_seeds
from plsi.topics.fit.solution import Solution
from plsi.topics.topics import READING, Topics
from plsi.topics.trends.groups import Groups

WordList = StrPath | Iterable[str]


def build(
    corpus: Any,
    k: int | str = "auto",
    *,
    by: str | Sequence[str] = (),
    period: str | None = None,
    date_order: str | None = None,
    seeds: Any = None,
    init: Topics | StrPath | None = None,
    subtopics: bool = False,
    encoder: StrPath | bool | None = None,
    stop_words: WordList | None = None,
    term_list: WordList | None = None,
    terms: bool = True,
    min_documents: int | None = None,
    weighting: bool = True,
    beta: float | str = "auto",
    examples: bool = True,
    seed: int = 0,
    n_threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    **reading: Any,
) -> Topics:
    """Learn `k` topics from files, a frame or texts. `reading` says how: `field`, `lang`, `parser`...

    Args:
        by: columns to give the shares by. Dates go by a `period` from "hour" to "year", and `date_order` is
            "dmy", "mdy" or "ymd" where they do not show it.
        seeds: words that steer the first topics: {name: words}, lists of words, or a file.
        init: earlier topics, or their file. They keep their numbers, names, seeds and lists of words.
        subtopics: also divide each topic, into `Topics.subtopics`. A refit has them if `init` has.
        encoder: a sentence-transformers model, by name or folder, whose vectors count beside the words.
            True takes one that suits the language.
        stop_words: words to leave out, beside the function words. `term_list` has those to keep.
        min_documents: that a word must be in. By default 5, or fewer in a small corpus.
        weighting: False fits the plain counts, which predict words better but give vaguer topics.
        examples: keep the beginnings of the typical documents, for the page.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8)
        >>> len(topics.names)
        8
    """
    n_threads = resolve_threads(n_threads)
    encoding = corpus.encoding if isinstance(corpus, Corpus) else reading.get("encoding")
    earlier = _opened(init)
    k = _checked_k(k, earlier)
    lists = dict(earlier.word_lists) if earlier else {}
    for name, given in ("stop_words", stop_words), ("term_list", term_list):
        if given is not None:  # an address never counts anyway, and must not be saved
            lists[name] = [word for word in read_words(given, encoding) if not is_address(word)]
    names = dict(earlier.given_names) if earlier else {}
    if seeds is None:
        seeds = earlier.seeds if earlier else {}
    else:
        seeds = read_seeds(seeds, encoding)
        names.update(enumerate(seeds))
    if isinstance(k, int) and len(seeds) > k:
        raise InputError(f"there are seeds for {len(seeds):,} topics, but k is {k:,}")
    if min_documents is not None:
        whole_number("min_documents", min_documents, 1)
    fitter = Fitter(beta, weighting, seed, n_threads, device, progress)
    backend_for(device, 1)  # A missing GPU is reported before any work.

    source = _corpus(corpus, earlier, {**reading, "progress": progress})
    read = Reading.of(source)
    groups = read.groups(by, period, date_order)
    seeds = expanded(seeds, source.vocabulary.strings)
    choice = VocabularyChoice(
        min_documents=min_documents,
        terms=terms,
        unwanted=lists.get("stop_words", ()),
        wanted=[*lists.get("term_list", ()), *(word for words in seeds.values() for word in words)],
        known_terms=[word for word in earlier.words if " " in word and terms] if earlier else [],
    )
    if encoder is None and earlier:
        encoder = _vocabulary(earlier).features.encoder
    model = Encoder(encoder, read.tokens.language, gpu=source.choice.gpu) if encoder else None
    vocabulary, columns = choice.choose(read.tokens, n_threads)
    counter = vocabulary.counter
    documents = vocabulary.evidence(read, encoded(read, model, progress), n_threads)
    passages = vocabulary.passages(read, documents, n_threads)
    _check_size(read, passages, k)

    seed_columns = _seed_columns(seeds, columns)
    if earlier:
        before = _evidence(earlier, source, read, n_threads)
        as_before = before, _vocabulary(earlier).passages(read, before, n_threads)
        solution = refit(earlier.solution, as_before, documents, passages, fitter, seed_columns)
    else:
        solution = fitter.fit(documents, k, passages, seed_columns)
    if passages is documents:  # A topic of passages need not be the largest of any whole document.
        _warn_of_empty_topics(solution)
    solution.model.col_labels = counter.spellings
    solution = replace(solution, features=vocabulary.features._replace(encoder=model.name if model else None))
    reading_meta = source.description | {
        "lang": read.tokens.language,
        "field": source.field,
        "read": source.report(),
    }
    topics = Topics(
        **_findings(solution, read, counter, groups),
        phrases=[[column, *words] for words, column in counter.columns.items()],
        forms=counter.forms,
        meta={"corpus": reading_meta},
        seeds={name: [word for word in words if not is_address(word)] for name, words in seeds.items()},
        word_lists=lists,
        given_names=names,
    )
    if subtopics or (earlier and earlier.subtopics):
        topics = with_subtopics(topics, seed, n_threads)
    return named(described(topics, read, counter, examples), earlier)


def apply(
    topics: Topics,
    corpus: Any,
    *,
    by: str | Sequence[str] = (),
    period: str | None = None,
    date_order: str | None = None,
    examples: bool = True,
    n_threads: int | None = None,
    **reading: Any,
) -> Topics:
    """The same topics in other documents, which are read as the fitted ones were. Nothing is fitted.

    The result has their mixtures, trends and table, and says what is new in `misfits` and `new_words`.
    The options are those of `build`.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> later = plsi.Topics.build("messages.csv", k=8).apply("next-week.csv")
        >>> "locker" in dict(later.new_words)
        True
    """
    source, n_threads = _corpus(corpus, topics, reading), resolve_threads(n_threads)
    read = Reading.of(source)
    groups = read.groups(by, period, date_order)
    vocabulary, evidence = _vocabulary(topics), _evidence(topics, source, read, n_threads)

    def applied(level: Topics) -> Topics:
        findings = _findings(level.solution.apply(evidence, n_threads), read, vocabulary.counter, groups)
        return replace(level, **findings, subtopics=level.subtopics and applied(level.subtopics))

    found = described(applied(topics), read, vocabulary.counter, examples)
    return replace(found, new_words=new_words(read, vocabulary, len(topics.ids), n_threads))


def _are_texts(items: Any) -> bool:
    """Unlike a corpus, they may be single words, such as "refund"."""
    if not isinstance(items, list) or not all(isinstance(one, str) or is_missing(one) for one in items):
        return False
    return not (items and all(isinstance(one, str) and os.path.isfile(one) for one in items))


def _read_any(topics: Topics, corpus: Any, reading: Mapping[str, Any]) -> tuple[Corpus, Reading, Integers]:
    """Texts or any corpus, read as the fitted documents were; and which of the rows were asked for."""
    if isinstance(corpus, tuple | Iterator | np.ndarray) or is_instance(corpus, "pandas", "Series"):
        corpus = list(corpus)
    if is_list := _are_texts(corpus):  # a corpus must have some text, and these may all be empty
        corpus, reading = {"text": [*corpus, "."]}, {**reading, "field": "text"}
    source = _corpus(corpus, topics, reading)
    read = Reading.of(source)
    return source, read, np.arange(len(read.ids) - is_list)


def count(topics: Topics, corpus: Any, *, n_threads: int | None = None, **reading: Any) -> sparse.csr_array:
    """Documents x `words`, of texts or any corpus, which is read as the fitted documents were.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8)
        >>> int(topics.count(["A refund for my parcel."]).sum())
        2
    """
    _, read, rows = _read_any(topics, corpus, reading)
    counts = _vocabulary(topics).counter.count(read.tokens, read.bounds, resolve_threads(n_threads))
    return read.in_order(counts)[rows]


def assign(topics: Topics, corpus: Any, *, n_threads: int | None = None, **reading: Any) -> Solution:
    """The topics in a list of texts, or in any corpus."""
    source, read, rows = _read_any(topics, corpus, reading)
    evidence = _evidence(topics, source, read, resolve_threads(n_threads))
    return topics.solution.apply(evidence.take(rows), n_threads)


def transform(topics: Topics, corpus: Any, *, n_threads: int | None = None, **reading: Any) -> Floats:
    """The mixtures of other documents, as (documents, k): of a list of texts, or of any corpus.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8)
        >>> topics.transform(["My parcel is late."]).shape
        (1, 8)
    """
    found = assign(topics, corpus, n_threads=n_threads, **reading)
    assert found.evidence is not None
    found.model.p_z_given_row[found.evidence.is_blank] = topics.shares
    return found.model.p_z_given_row


def _opened(init: Any) -> Topics | None:
    if isinstance(init, str | os.PathLike):
        archive = Archive(init)
        if archive.kind != Topics.kind:
            raise InputError(f"{init}: holds a {archive.kind}, but topics are needed")
        with archive.reading():
            return Topics.from_archive(archive)
    if not isinstance(init, Topics | None):
        raise InputError(f"init must be topics or their file, not a {type(init).__name__}")
    return init


def _checked_k(k: int | str, earlier: Topics | None) -> int | str:
    if k == "auto":
        return earlier.k if earlier else k
    k = whole_number("k", k, 1, MAX_K)
    if earlier and k != earlier.k:
        raise InputError(f"k is {k:,}, but a refit keeps the {earlier.k:,} topics that it starts from")
    return k


def reading_options(like: Topics | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """The built-in reader, or the way in which the documents of `like` were read, unless one is `given`."""
    usual = {name: like.meta["corpus"][name] if like else None for name in READING}
    if given.get("model") or given.get("parser") not in (None, usual["parser"]):
        usual["parser"] = usual["model"] = None
    return {name: given.get(name) or usual[name] for name in READING}


def _corpus(source: Any, like: Topics | None, options: Mapping[str, Any]) -> Corpus:
    for name in options.keys() - signature(Corpus).parameters.keys():
        raise InputError(f"topics have no option {name}")
    if isinstance(source, Corpus):
        return as_corpus(source, **options)
    return Corpus(source, **{**options, **reading_options(like, options)})


def _vocabulary(topics: Topics) -> Vocabulary:
    columns = {tuple(words): column for column, *words in topics.phrases}
    return Vocabulary(
        ByDocument(topics.words, columns, topics.forms), topics.solution.features or NO_FEATURES
    )


def _evidence(topics: Topics, source: Corpus, read: Reading, n_threads: int) -> Evidence:
    """Of other documents, by the words and the encoder of these topics."""
    vocabulary, single = _vocabulary(topics), topics.solution.classifier.single
    name = vocabulary.features.encoder
    encoder = Encoder(name, gpu=source.choice.gpu) if name else None
    if encoder and single and encoder.dimensions != len(single.origin):
        raise InputError(f"the encoder {name} is not the one that these topics were fitted with")
    return vocabulary.evidence(read, encoded(read, encoder, source.progress), n_threads)


def _check_size(read: Reading, passages: Evidence, k: int | str) -> None:
    name, n_documents, n_words = read.name, len(learnable(passages)), passages.words.n_columns
    if len(read.ids) == 1:
        is_parsed = next(iter(read.sizes)).format == "conllu"
        remedy = (
            "begin each with a line '# newdoc'" if is_parsed else "for a text a line say --input-format lines"
        )
        raise InputError(f"{name}: is one document, but topics need many; {remedy}")
    if not n_documents:
        raise InputError(
            f"{name}: no word is in enough documents, but for function words; see --field and --min-documents"
        )
    if isinstance(k, int) and k > n_documents:
        raise InputError(
            f"{name}: {n_documents:,} distinct documents with {n_words:,} words are too few for {k:,} topics"
        )


def _warn_of_empty_topics(solution: Solution) -> None:
    n_empty = len(np.setdiff1d(np.arange(solution.k), solution.topic))
    if n_empty:
        message = f"{n_empty:,} of the {solution.k:,} topics came out empty: the texts bear no more; lower k"
        warnings.warn(message, PlsiWarning, stacklevel=3)


def _seed_columns(seeds: Seeds, columns: Mapping[str, list[int]]) -> list[list[int]]:
    for name, words in seeds.items():
        if not any(map(columns.get, words)):
            raise InputError(f"the corpus has none of the seeds of {name!r:.60}: {', '.join(words):.200}")
    if missing := [word for words in seeds.values() for word in words if not columns.get(word)]:
        warnings.warn(f"the corpus lacks these seeds: {', '.join(missing):.200}", PlsiWarning, stacklevel=3)
    return [sorted({at for word in words for at in columns.get(word, ())}) for words in seeds.values()]


def _findings(
    solution: Solution, read: Reading, counter: ByDocument, groups: Mapping[str, Groups]
) -> dict[str, Any]:
    """The fields of `Topics` that depend on the documents."""
    assert solution.evidence is not None
    model, counts = solution.model, solution.evidence.counts
    is_copy = np.zeros(len(read.ids), bool)
    is_copy[read.rows] = copies(read.tokens, read.bounds, counter.words_of(read.tokens).astype(np.int64))
    documents = Documents(read.ids, solution.evidence.lengths.astype(np.int32), is_copy, groups)
    model.row_labels = read.ids
    return {
        "solution": solution,
        "documents": documents,
        "frequencies": column_totals(solution.evidence.words).astype(np.int64),
        "coherence": npmi(counts, top_columns(model.p_col_given_z)),
    }
