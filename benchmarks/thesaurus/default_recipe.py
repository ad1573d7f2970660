"""The default recipe against WordNet, beside word2vec and pretrained encoders (docs/results/thesaurus.md).

    python -m benchmarks default_recipe REFERENCE [--encoders NAME...] [--keep FOLDER] [--half 0|1]

REFERENCE holds text/ and parsed/ (see prepare_reference). Weights and settings are chosen on half 0 of the
headwords, and half 1 is reported. FOLDER keeps word2vec's vectors, which take minutes each, and the thesauri.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import word2vec
from benchmarks.common.gold import simlex
from benchmarks.common.tables import print_table
from plsi import Thesaurus
from plsi.corpus import UPOS, Corpus, count
from plsi.corpus.stream.reading import read_tokens
from plsi.encoder import Encoder
from plsi.evaluation import SimilarityMatrix, Subject, WordNetTest, half_of, score_ratings
from plsi.lexicon import fold
from plsi.similarity.entries import PARTS_OF_SPEECH
from plsi.thesaurus.outside.encoder import encode_words

WORD2VEC = [word2vec.Setting(*one) for one in [(0, 5, 10), (0, 3, 30), (0, 1, 30), (1, 2, 10)]]
LEAST_USES = 15
DECISIONS = 200
HEADER = ["", "graded@20", "P@1", "SimLex", "verbs: graded@20", "SimLex", "adjectives: graded@20", "SimLex"]


def candidates_of(parsed: Path) -> dict[str, list[str]]:
    """The nouns of the paper's protocol, and the verbs and adjectives that are as common."""
    tokens = read_tokens(Corpus(parsed))
    found = {"NOUN": count(parsed, kinds=["verb"], terms=False).threshold(LEAST_USES, 0).words}
    for pos in ("VERB", "ADJ"):
        uses = np.bincount(tokens.word, tokens.count * (tokens.upos == UPOS.index(pos)))
        found[pos] = [tokens.strings[at] for at in np.flatnonzero(uses >= LEAST_USES)]
    return found


def by_cosine(words: list[str], vectors: np.ndarray, wanted: list[str]) -> SimilarityMatrix:
    """Of the spellings that differ only in case, the first is taken."""
    rows = {fold(word): at for at, word in reversed(list(enumerate(words)))}
    kept = [word for word in wanted if word in rows]
    unit = vectors[[rows[word] for word in kept]]
    unit = unit / np.linalg.norm(unit, axis=1, keepdims=True)
    return SimilarityMatrix(kept, unit @ unit.T)


def encoder_alone(encoder: Encoder, test: WordNetTest) -> SimilarityMatrix:
    """At its best: the sum of three phrases for each word, less the mean of all words."""
    words = test.candidates
    vectors = encode_words(encoder, words, [PARTS_OF_SPEECH.index(test.pos)] * len(words), "en")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return by_cosine(words, vectors - vectors.mean(axis=0), words)


def cells(subject: Subject, test: WordNetTest) -> list[str]:
    """No weight is fitted to SimLex, and half of its pairs would be too few."""
    known = set(test.candidates)
    pairs = [pair for pair in simlex(test.pos) if known.issuperset(pair[:2])]
    scores, spearman = test.score(subject), score_ratings(subject, pairs, test.pos)["spearman"]
    return [f"{scores['graded@20']:.2f}", *[f"{scores['P@1']:.1f}"] * (test.pos == "NOUN"), f"{spearman:.2f}"]


def likeliest_pairs(thesaurus: Thesaurus, words: list[str]) -> list[tuple[int, int]]:
    """Of two `words` of half 0, by their places, as a reviewer would meet them."""
    places = {word: at for at, word in enumerate(words) if half_of(word) == 0 and word in thesaurus}
    scores = {
        tuple(sorted([at, places[fold(other)]])): score
        for word, at in places.items()
        for other, score in thesaurus.similar(word, 5)
        if places.get(fold(other), at) != at
    }
    return sorted(scores, key=scores.get, reverse=True)[:DECISIONS]


def decisions(thesaurus: Thesaurus, test: WordNetTest) -> list[tuple[str, str, float]]:
    """Synonyms are accepted, and all else is rejected."""
    known = np.flatnonzero(test.gold.known)
    first, second = known[likeliest_pairs(thesaurus, [test.candidates[at] for at in known])].T
    verdicts = zip(first, second, test.gold.grades(first, second) == 1, strict=True)
    return [(test.candidates[a], test.candidates[b], float(accepted)) for a, b, accepted in verdicts]


def thesauri(args: argparse.Namespace, nouns: WordNetTest) -> Iterator[tuple[str, Thesaurus]]:
    def built(name: str, corpus: Path, **options) -> tuple[str, Thesaurus]:
        thesaurus = Thesaurus.build(corpus, **options)
        thesaurus.save(args.keep / f"{name}.plsi")
        return name, thesaurus

    parsed, text = args.reference / "parsed", args.reference / "text"
    yield (plain := built("parsed", parsed))
    yield built("no parser", text, parser="none")
    yield built(f"parsed, {DECISIONS} decisions", parsed, judgements=decisions(plain[1], nouns))
    for name in args.encoders:
        yield built(f"parsed, {Path(name).name}", parsed, encoder=name)
        yield built(f"no parser, {Path(name).name}", text, parser="none", encoder=name)


def rows(args: argparse.Namespace) -> Iterator[list[str]]:
    parsed = args.reference / "parsed"
    candidates = candidates_of(parsed)
    tests = [WordNetTest(words, pos=pos, half=args.half) for pos, words in candidates.items()]
    print(
        *(f"{test.pos}: {len(test.headwords):,} of {len(test.candidates):,}." for test in tests), end="\n\n"
    )
    for name, thesaurus in thesauri(args, tests[0]):
        yield [name, *(cell for test in tests for cell in cells(thesaurus, test))]
    for setting in WORD2VEC:
        trained = word2vec.cached(parsed, setting, args.keep)
        scored = (cells(by_cosine(*trained, test.candidates), test) for test in tests)
        yield [f"word2vec, {setting}", *(cell for own in scored for cell in own)]
    for name in args.encoders:
        encoder = Encoder(name, "en")
        scored = (cells(encoder_alone(encoder, test), test) for test in tests)
        yield [f"{Path(name).name} alone", *(cell for own in scored for cell in own)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--encoders", nargs="*", default=[], metavar="NAME")
    parser.add_argument("--keep", type=Path, default=Path("default-recipe"), metavar="FOLDER")
    parser.add_argument("--half", type=int, choices=[0, 1], default=1)
    args = parser.parse_args()
    args.keep.mkdir(parents=True, exist_ok=True)
    print_table(HEADER, rows(args))


if __name__ == "__main__":
    main()
