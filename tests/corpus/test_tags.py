"""Parts of speech without a parser."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest

from plsi.corpus import Corpus
from plsi.corpus.annotation import Pos
from plsi.corpus.stream import tokens as tokens_module
from plsi.corpus.stream.reading import read_tokens
from plsi.corpus.stream.repeats import without_repeats
from plsi.corpus.words import _tagger
from plsi.corpus.words.words import Words
from tests.corpus.texts import raw

MANUAL = "You commit your changes. Each commit has a short message. The repository stores every commit. "


def tags_of(words):
    tokens = words.tokens
    return [
        (tokens.strings[tokens.form[one]], Pos(tokens.upos[one]).name) for one in tokens.stream if one > 1
    ]


def test_one_sentence_is_enough_and_a_form_may_have_several_tags():
    tags = tags_of(raw(MANUAL))
    assert [tag for form, tag in tags if form == "commit"] == ["VERB", "NOUN", "NOUN"]
    assert {("repository", "NOUN"), ("short", "ADJ"), ("changes", "NOUN")} < set(tags)


def test_counts_follow_the_new_types_and_the_given_tokens_stay_as_they_were(monkeypatch):
    expected = tags_of(raw(MANUAL * 3))
    monkeypatch.setattr(tokens_module, "CHUNK", 7)
    tokens = read_tokens(Corpus([MANUAL * 3], parser="none", lang="en"))
    stream, count = tokens.stream.copy(), tokens.count.copy()
    without_repeats(tokens, 2)
    words = Words.of(tokens, 2)
    assert tags_of(words) == expected
    assert np.bincount(words.tokens.stream)[2:].tolist() == words.tokens.count[2:].tolist()
    assert (tokens.stream.tolist(), tokens.count.tolist()) == (stream.tolist(), count.tolist())


def test_the_kernel_takes_the_best_sum_from_left_to_right():
    random = np.random.default_rng(0)
    stream = np.concatenate([[1], random.integers(9, size=300), [1]]).astype(np.int32)
    scores = random.integers(-700, 700, (9, 5, 8), np.int16)
    history, has_capital = random.integers(-99, 99, (2, 9, 9, 8), np.int16), random.random(9) < 0.5
    classes = np.zeros(len(stream), np.uint8)
    _tagger.tag(stream, 0, len(stream) - 1, 2, scores, has_capital, history, classes)

    markers = np.flatnonzero(stream < 2)
    for first, last in pairwise(markers):
        padded, before = [stream[first], *stream[first : last + 1], stream[last]], [8, 8]
        for at in range(last - first - 1):
            total = history[int(has_capital[padded[at + 2]]), before[-2], before[-1]]
            total = total + scores[padded[at : at + 5], range(5)].sum(axis=0)
            before.append(7 - total[::-1].argmax())
        assert classes[first + 1 : last].tolist() == before[2:]


def test_guessed_tags_agree_with_a_treebanks(reference_data):
    gold = read_tokens(Corpus(reference_data / "en_ewt-ud-dev.conllu.xz"))
    words = Words.of(read_tokens(Corpus(gold.examples.texts(gold.sentence_codes), parser="none")), 2)

    def usual(tokens):
        tags = defaultdict(Counter)
        for form, tag, count in zip(tokens.lower[tokens.form], tokens.upos, tokens.count, strict=True):
            tags[tokens.strings[form]][Pos.NOUN if tag == Pos.PROPN else tag] += count
        return {form: own.most_common(1)[0][0] for form, own in tags.items() if own.total() >= 5}

    guessed = usual(words.tokens)
    content = {form: tag for form, tag in usual(gold).items() if tag in (Pos.NOUN, Pos.VERB, Pos.ADJ)}
    assert np.mean([guessed.get(form) == tag for form, tag in content.items()]) > 0.85


@pytest.mark.parametrize(
    ("lang", "text", "verbs"),
    [
        ("fr", "Le serveur fermait le fichier pour finir.", {"fermait", "finir"}),
        ("pt", "O pedido chegou e a entrega ficou na loja.", {"chegou", "ficou"}),
        ("sw", "Watoto wanasoma vitabu shuleni.", set()),
        ("en", "Blorking snarfed zibbly grunces flobbered.", set()),
    ],
)
def test_a_word_is_a_verb_only_on_evidence_from_outside(lang, text, verbs):
    assert {form for form, tag in tags_of(raw(text, lang)) if tag == "VERB"} == verbs
