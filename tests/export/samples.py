"""Small thesauri and networks, and plain references for what an export should hold."""

import numpy as np

import plsi
from plsi.lexicon import Lexicon
from plsi.similarity.dense import DenseScorer

AWKWARD = [
    *("New York", "New_York", "a,b", "a=>b", "a => c", "#tag", "c#", "a|b", "back\\slash", "end\\", "\\,x"),
    *('say "hi"', '"quoted"', "it's", "</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "a&amp;b"),
    *(
        "=SUM(A1)",
        "'=x",
        "+1",
        "-ism",
        "@home",
        "医者",
        "コーヒー 豆",
        "café",
        "𠮷野家",
        "50%",
        "a%20b",
        "a b",
    ),
    *("null", "NA", "nan", "__proto__", "$title", "=>", "#", "..", "]]>", "apple", "Apple"),
]


def thesaurus_of(words, seed=0, **parts):
    """Random similarities, all positive."""
    vectors = np.random.default_rng(seed).random((len(words), 8)) ** 2 + 0.01
    return plsi.Thesaurus(Lexicon(words), DenseScorer.of([vectors]), **parts)


def network_of(words):
    links = np.random.default_rng(0).random((len(words), len(words)))
    return plsi.Network.from_matrix(links * (links > 0.6), words)


def fitted(words, contexts):
    """A model with those labels, and its counts."""
    counts = np.random.default_rng(0).poisson(0.8, (len(contexts), len(words))) + np.eye(
        len(contexts), len(words)
    )
    return plsi.fit(counts, 5, beta=1, row_labels=contexts, col_labels=words), counts


def lists_of(source, n, without=()):
    lists = {
        word: [other for other, _ in source.similar(word, n) if other not in without]
        for word in source.words
        if word not in without
    }
    return {word: others for word, others in lists.items() if others}


def grouped(pairs):
    lists = {}
    for first, second in pairs:
        lists.setdefault(first, []).append(second)
    return lists


def tab_pairs(text):
    return [line.split("\t")[:2] for line in text.split("\n") if line]
