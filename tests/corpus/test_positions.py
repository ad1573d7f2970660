"""The counters that go by position, beside references that walk through the words."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from plsi.corpus import Corpus, Counts
from plsi.corpus.counting.cells import count_cells
from plsi.corpus.counting.positions import ByPosition, frames, window
from plsi.corpus.stream import tokens as tokens_module
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.words.vocabulary import choose_headwords, parts_of_speech
from plsi.corpus.words.words import Words

TOKENS = [
    "the/the/DET",
    "of/of/ADP",
    "old/old/ADJ",
    "sank/sink/VERB",
    "ships/ship/NOUN",
    "ship/ship/NOUN",
    "oar/oar/NOUN",
]


def headwords_of(documents, folder, **options):
    """Each document is one sentence of form/lemma/tag."""
    for number, document in enumerate(documents):
        lines = [
            "\t".join([str(i), *token.split("/"), *"______"]) + "\n" for i, token in enumerate(document, 1)
        ]
        (folder / f"{number:02}.conllu").write_text("".join(lines))
    words = Words.of(read_tokens(Corpus(folder)), 1)
    return choose_headwords(words, 1, 1, pos=parts_of_speech(words, 1), **{"terms": False, **options})[0]


@pytest.fixture
def documents():
    random = np.random.default_rng(0)
    return [random.choice(TOKENS, size).tolist() for size in (60, 3, 45)]


def rows_of(pattern, headwords):
    return sorted(count_cells(pattern, [headwords.occurrences(2)], len(headwords)).matrix.toarray().tolist())


def test_frames_are_what_stands_around_a_word(documents, tmp_path):
    headwords, found = headwords_of(documents, tmp_path), defaultdict(Counter)
    for document in documents:
        padded = [token.split("/") for token in ["//"] * 2 + document + ["//"] * 2]
        for at, (form, lemma, _) in enumerate(padded):
            if lemma in headwords.spellings:
                forms, lemmas, tags = ({i: padded[at + i][field] for i in range(-2, 3)} for field in range(3))
                shapes = {i: lemmas[i] if tags[i] in ("DET", "ADP") else tags[i] for i in tags}
                keys = []
                for i, j in ((-2, -1), (-1, 1), (1, 2)):
                    keys += [(i, j, forms[i], forms[j]), (i, j, shapes[i], shapes[j], form != lemma)]
                for key in keys:
                    found[key][lemma] += 1
    expected = sorted([fillers[word] for word in headwords.spellings] for fillers in found.values())
    assert (
        sorted(
            row
            for kind in ("form", "shape")
            for pattern in frames(headwords.words, kind)
            for row in rows_of(pattern, headwords)
        )
        == expected
    )


def test_windows_skip_function_words_and_stop_at_documents(documents, tmp_path):
    headwords, around = headwords_of(documents, tmp_path), defaultdict(Counter)
    for document in documents:
        words = [token.split("/")[1] for token in document if not token.endswith(("DET", "ADP"))]
        for at, word in enumerate(words):
            for other in words[max(0, at - 2) : at] + words[at + 1 : at + 3]:
                around[other][word] += 1
    expected = sorted([seen[word] for word in headwords.spellings] for seen in around.values())
    assert rows_of(window(headwords.words, 2), headwords) == expected


def test_positions_stand_in_for_dependencies(tmp_path):
    sentence = "Ann/Ann/PROPN drank/drink/VERB a/a/DET hot/hot/ADJ cup/cup/NOUN"
    sentence += " of/of/ADP green/green/ADJ tea/tea/NOUN"
    counts = Counts(ByPosition(headwords_of([sentence.split()], tmp_path, listed=["green tea"])))

    def contexts(word):
        return {counts.contexts[row] for row in counts.matrix[:, [counts.words.index(word)]].nonzero()[0]}

    assert contexts("cup") == {"hot _ (phrase)", "drink _", "drink … _", "_ of tea"}
    assert contexts("drink") == {"Ann _", "_ cup"}
    assert contexts("tea") == {"green _ (phrase)", "cup of _", "drink … _"}
    assert contexts("green tea") == {"cup of _", "drink … _"}


def test_chunks_and_threads_change_no_count(documents, tmp_path, monkeypatch):
    headwords = headwords_of(documents, tmp_path)
    whole = Counts(ByPosition(headwords), 1)
    monkeypatch.setattr(tokens_module, "CHUNK", 4)
    parts = Counts(ByPosition(headwords), 3)
    assert len(headwords.words.tokens.chunks()) == 3
    assert parts.contexts == whole.contexts
    assert (parts.matrix != whole.matrix).nnz == 0


def test_only_common_words_are_sampled(tmp_path):
    document = ["ship/ship/NOUN"] * 99 + ["oar/oar/NOUN"]
    headwords = headwords_of([document * 50], tmp_path).sample(200)
    ships, oars = np.bincount(headwords.occurrences(1).ids)
    assert ships == pytest.approx(200, abs=10)
    assert oars == 50
