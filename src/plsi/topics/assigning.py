"""Each text's topic, as a frame."""

from typing import Any

import numpy as np

from plsi.errors import import_extra
from plsi.topics import building
from plsi.topics.fit.solution import Solution
from plsi.topics.topics import Topics


def _names(topics: Topics, found: Solution) -> Any:
    return np.array([*topics.names, ""], object)[found.topic]


def assign(topics: Topics, corpus: Any = None, *, n_threads: int | None = None, **reading: Any) -> Any:
    """Each text's topic, as a pandas frame with a row for each text, in order.

    `topic` is its number, or -1 if none fits, and then the `name` is empty. `confidence` is the chance that a
    fit with another seed would give the text the matching topic. With subtopics, `subtopic` has its name.
    A pandas `corpus` lends the result its index. Otherwise the rows are numbered from 0.

    Args:
        corpus: a list of texts, or anything that `build` reads. By default, the topics' own documents.
        n_threads: by default, every CPU that the job may use.
        **reading: options such as `field`, where they differ from those of the topics' own documents.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8, seeds={"money back": ["refund"]})
        >>> topics.assign(["I want a refund.", "Bake the lasagne."]).topic.tolist()
        [0, -1]
    """
    pandas = import_extra("pandas", "pandas")
    found = (
        topics.solution if corpus is None else building.assign(topics, corpus, n_threads=n_threads, **reading)
    )
    columns = {
        "topic": found.topic.astype(np.int64),
        "name": _names(topics, found),
        "confidence": found.confidence.astype(np.float64),
    }
    if subtopics := topics.subtopics:
        fine = (
            subtopics.solution
            if corpus is None or found.evidence is None
            else subtopics.solution.apply(found.evidence, n_threads)
        )
        columns["subtopic"] = _names(subtopics, fine)
    index = corpus.index if isinstance(corpus, pandas.Series | pandas.DataFrame) else None
    return pandas.DataFrame(columns, index)
