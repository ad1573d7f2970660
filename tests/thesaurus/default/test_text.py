from collections import Counter, defaultdict

import numpy as np
import pytest

from plsi.corpus import Corpus
from plsi.corpus.counting.positions import Text
from plsi.corpus.counting.tokens import read_tokens

TOKENS = [
    ("the", "the", "DET"),
    ("of", "of", "ADP"),
    ("old", "old", "ADJ"),
    ("red", "red", "ADJ"),
    ("sails", "sail", "VERB"),
    ("sail", "sail", "NOUN"),
    ("Ships", "ship", "NOUN"),
    ("ship", "ship", "NOUN"),
    ("Rome", "Rome", "PROPN"),
    ("oar", "oar", "NOUN"),
]
HEADWORDS = ["ship", "Rome", "tall ship", "sail"]


def sample_of(documents, folder):
    for number, document in enumerate(documents):
        lines = [
            f"{i}\t{form}\t{lemma}\t{upos}\t_\t_\t_\t_\t_\t_\n"
            for i, (form, lemma, upos) in enumerate(document, 1)
        ]
        (folder / f"{number:02}.conllu").write_text("".join(lines))
    return read_tokens(Corpus(folder))


@pytest.fixture
def documents():
    random = np.random.default_rng(0)
    return [[TOKENS[i] for i in random.integers(len(TOKENS), size=size)] for size in (60, 3, 45)]


def columns_of(matrix):
    return sorted(column for column in matrix.toarray().T.tolist() if any(column))


def test_frames_are_what_stands_around_a_noun(documents, tmp_path):
    edge, rows = ("", "", "X"), [word.lower() for word in HEADWORDS]
    tokens = [edge] * 2 + [token for document in documents for token in (edge, *document)] + [edge] * 2
    frames = defaultdict(Counter)
    for at, (form, lemma, upos) in enumerate(tokens):
        if upos in ("NOUN", "PROPN") and lemma.lower() in rows:
            forms, lemmas, tags = (
                {i: tokens[at + i][field].lower() for i in range(-2, 3)} for field in range(3)
            )
            shapes = {i: lemmas[i] if tags[i] in ("det", "adp", "x") else tags[i] for i in tags}
            found = [(i, lemmas[i]) for i in (-2, -1, 1)]
            for i, j in ((-2, -1), (-1, 1), (1, 2)):
                found += [
                    (i, j, forms[i], forms[j]),
                    (i, j, shapes[i], shapes[j], form.lower() != lemma.lower()),
                ]
            for frame in found:
                frames[frame][lemma.lower()] += 1
    expected = sorted([fillers[word] for word in rows] for fillers in frames.values() if len(fillers) > 1)
    assert columns_of(Text(sample_of(documents, tmp_path), HEADWORDS).frames()) == expected


def test_windows_skip_function_words_and_stop_at_documents(documents, tmp_path):
    around = defaultdict(Counter)
    for document in documents:
        words = [lemma.lower() for _, lemma, upos in document if upos not in ("DET", "ADP")]
        for at, word in enumerate(words):
            for other in words[max(0, at - 2) : at] + words[at + 1 : at + 3]:
                around[other][word] += 1
    text = Text(sample_of(documents, tmp_path), HEADWORDS)
    windows = text.windows(2, 1)
    assert columns_of(windows) == sorted(
        [seen[word.lower()] for word in HEADWORDS] for seen in around.values()
    )
    assert windows[0, 3] == around["sail"]["ship"]
    assert text.covers().tolist() == [True, True, False, True]
