"""Small thesauri and networks, and plain references for what an export should hold."""

from itertools import combinations

import numpy as np

import plsi
from plsi.evaluation import read_judgements
from plsi.lexicon import Lexicon
from plsi.matrix.convert import as_csr
from plsi.similarity.dense import DenseScorer
from plsi.similarity.entries import PARTS_OF_SPEECH, Entries
from plsi.similarity.listed import ListedScorer
from plsi.thesaurus.evidence import Evidence, Examples
from plsi.thesaurus.relations.table import RelatedPairs, Relations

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
    n_entries = len(parts["entries"].word) if "entries" in parts else len(words)
    vectors = np.random.default_rng(seed).random((n_entries, 8)) ** 2 + 0.01
    return plsi.Thesaurus(Lexicon(words), DenseScorer.of([vectors]), **parts)


def related(counts, relations, tagging="tagged", lang="en", **parts):
    """`counts` are by entry: "word" or "word/VERB". A relation is (entry, name, entry, confidence)."""
    names, split = list(counts), [(*name.split("/"), "NOUN") for name in counts]
    words = list(dict.fromkeys(word for word, *_ in split))
    entries = Entries(
        np.array([words.index(word) for word, *_ in split], np.int32),
        np.array([PARTS_OF_SPEECH.index(pos) for _, pos, *_ in split], np.uint8),
        np.array(list(counts.values())),
        tagging,
    )
    table = Relations.of(
        RelatedPairs(name, [names.index(first)], [names.index(second)], [confidence], [f"a test says {name}"])
        for first, name, second, confidence in relations
    )
    return thesaurus_of(words, entries=entries, relations=table, meta={"corpus": {"lang": lang}}, **parts)


def manual(tagging="tagged", **parts):
    """The words of a database's manual. The last two entries are their words' second."""
    counts = {"table": 900, "row": 800, "drop/VERB": 500, "key": 400, "IN": 300, "WAL": 250, "tuple": 200}
    counts |= {
        "remove/VERB": 150,
        "relation": 120,
        "fast/ADJ": 90,
        "add/VERB": 80,
        "primary key": 70,
        "within": 60,
    }
    counts |= {
        "quick/ADJ": 50,
        "slow/ADJ": 45,
        "e-mail": 40,
        "write-ahead log": 30,
        "message": 25,
        "fall": 20,
    }
    counts |= {"record": 15, "drop": 12, "record/VERB": 10}
    relations = [
        ("row", "synonym", "tuple", 0.9),
        ("row", "synonym", "record", 0.8),
        ("table", "synonym", "relation", 0.1),
        ("drop/VERB", "synonym", "remove/VERB", 0.85),
        ("drop", "synonym", "fall", 0.95),
        ("drop/VERB", "opposite", "add/VERB", 0.9),
        ("fast/ADJ", "synonym", "quick/ADJ", 0.93),
        ("fast/ADJ", "synonym", "slow/ADJ", 0.82),
        ("fast/ADJ", "opposite", "slow/ADJ", 0.1),
        ("IN", "synonym", "within", 0.99),
        ("IN", "synonym", "key", 0.99),
        ("WAL", "variant", "write-ahead log", 0.97),
        ("e-mail", "synonym", "message", 0.81),
        ("primary key", "broader", "key", 0.95),
        ("primary key", "synonym", "key", 0.84),
    ]
    forms = {"row": ["rows", "row"], "tuple": ["tuples"], "fall": ["falls", "off"], "WAL": ["WALs"]}
    return related(counts, relations, tagging, forms=forms, **parts)


def ambiguous():
    """The first ten neighbours of "bank" are lenders, and the next ten shores, each with a context."""
    words = ["bank", *(f"{name}{i}" for name in ("lender", "shore") for i in range(10))]
    kinds = np.array([[1, 1], *[[1, 0]] * 10, *[[0, 1]] * 10], np.float32)
    scores = kinds * [0.4, 0.2] @ kinds.T * (1 - np.eye(21)) - np.add.outer(range(21), range(21)) / 1000
    lists = as_csr(scores.clip(0))
    scorer = ListedScorer(lists, np.full(21, 0.002, np.float32), DenseScorer.of([kinds]), (4, -10.3))
    counts = as_csr(20 * kinds)
    examples = Examples.of(["The bank lent it.", "We swam to the bank."], counts.indices.astype(np.int32))
    plain = related(dict.fromkeys(words, 40), [])
    evidence = Evidence(counts, ["lend subj", "swim to"], examples)
    return plsi.Thesaurus(
        plain.lexicon, scorer, entries=plain.entries, relations=plain.relations, evidence=evidence
    )


def hyphenated():
    counts = {"WAL": 90, "write-ahead log": 80, "write ahead log": 70, "log": 5, "journal": 4}
    variants = [(first, "variant", second, 0.99) for first, second in combinations(list(counts)[:3], 2)]
    return related(counts, [*variants, ("log", "synonym", "journal", 0.1)])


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


def both_ways(*rows):
    return [row for first, second, grade in rows for row in [(first, second, grade), (second, first, grade)]]


def texts(page, selector):
    page.wait_for_selector("[aria-busy=true]:visible", state="detached")
    return page.locator(selector).all_text_contents()


def downloaded(page, path):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path)
    return read_judgements(path)
