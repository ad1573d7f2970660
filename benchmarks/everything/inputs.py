"""Seeded corpora and matrices of any size and shape."""

import csv
import json
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from openpyxl import Workbook
from scipy import sparse

# form/lemma/tag/head/relation. {0} to {3} are nouns, {4} is a verb and {5} an adjective.
SENTENCES = {
    "en": [
        "The/the/DET/3/det {5}/{5}/ADJ/3/amod {0}/{0}/NOUN/4/nsubj {4}ed/{4}/VERB/0/root a/a/DET/6/det "
        "{1}/{1}/NOUN/4/obj and/and/CCONJ/8/cc {2}s/{2}/NOUN/6/conj in/in/ADP/11/case the/the/DET/11/det "
        "{3}/{3}/NOUN/4/obl ././PUNCT/4/punct",
        "It/it/PRON/4/nsubj would/would/AUX/4/aux not/not/PART/4/advmod {4}/{4}/VERB/0/root "
        "the/the/DET/6/det {0}/{0}/NOUN/4/obj of/of/ADP/11/case that/that/DET/11/det {5}/{5}/ADJ/11/amod "
        "{1}/{1}/NOUN/11/compound {2}/{2}/NOUN/6/nmod ././PUNCT/4/punct",
    ],
    "ja": [
        "{5}い/{5}い/ADJ/2/amod {0}/{0}/NOUN/10/nsubj が/が/ADP/2/case {1}/{1}/NOUN/6/nmod の/の/ADP/4/case "
        "{2}/{2}/NOUN/10/obl で/で/ADP/6/case {3}/{3}/NOUN/10/obj を/を/ADP/8/case {4}っ/{4}る/VERB/0/root "
        "た/た/AUX/10/aux 。/。/PUNCT/10/punct",
    ],
}
SENTENCE_LENGTH = 12
LETTERS = {
    "en": [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"],
    "ja": [chr(code) for code in range(0x4E00, 0x4E00 + 400)],
}
CLASSES, TOPICS = 50, 20
# A page, and a paragraph whose second word is marked up.
PAGES = {
    "html": (
        "<html><body><nav><a href=/>Home</a></nav><main>{}</main></body></html>",
        "<p>{} <em>{}</em> {}</p>",
    ),
    "md": ("# Title\n\n{}", "{} *{}* {}\n\n"),
    "rst": ("Title\n=====\n\n{}", "{} :term:`{}` {}\n\n"),
}


class Text(NamedTuple):
    tokens: int
    document: int = 600  # tokens in each
    files: int = 1
    lang: str = "en"
    queried: bool = True  # False where only the building differs from that of another corpus


class Shape(NamedTuple):
    rows: int
    columns: int
    draws: int
    full_row: bool = False  # the first row has every column


@cache
def real_nouns() -> list[str]:
    """WordNet's, in a random order, so that there is something to evaluate."""
    from nltk.corpus import wordnet

    nouns = sorted(filter(str.isalpha, wordnet.all_lemma_names("n")))
    return np.random.default_rng(0).permutation(nouns).tolist()


def _ranks(rng: np.random.Generator, size: int, scale: float) -> np.ndarray:
    """Zipf and Mandelbrot's law without a last word: the vocabulary grows as the root of the text."""
    return np.minimum(scale * rng.pareto(1, size), 1e7).astype(np.int64)


def _spelt(ids: np.ndarray, lang: str, first: str, known: list[str]) -> list[str]:
    def spell(number: int) -> str:
        rest, last = divmod(number, len(LETTERS[lang]))
        return (spell(rest) if rest else first) + LETTERS[lang][last]

    distinct, index = np.unique(ids, return_inverse=True)
    return np.array([known[i] if i < len(known) else spell(i) for i in distinct.tolist()], object)[
        index
    ].tolist()


def _slots(text: Text, seed: int) -> list[tuple[str, ...]]:
    """Each sentence's content words. Half follow its class, which leans to its document's topic."""
    rng, n = np.random.default_rng(seed), text.tokens // SENTENCE_LENGTH
    topics = np.arange(n) * SENTENCE_LENGTH // text.document % TOPICS
    classes = (topics * CLASSES // TOPICS + rng.geometric(0.3, n)) % CLASSES

    def draw(scale: float, first: str, known: list[str]) -> list[str]:
        ids = _ranks(rng, n, scale)
        ids = np.where(rng.random(n) < 0.5, ids // CLASSES * CLASSES + classes, ids)
        return _spelt(ids, text.lang, first, known)

    noun, verb, adjective = LETTERS[text.lang][:3]
    nouns = [draw(400, noun, real_nouns() if text.lang == "en" else []) for _ in range(4)]
    return list(zip(*nouns, draw(60, verb, []), draw(100, adjective, []), strict=True))


def _templates(lang: str) -> tuple[list[str], list[str]]:
    """Each kind of sentence as raw text, and as CoNLL-U."""
    raw, parsed = [], []
    for sentence in SENTENCES[lang]:
        tokens = [token.split("/") for token in sentence.split()]
        raw.append((" " if lang == "en" else "").join(token[0] for token in tokens).replace(" .", ". "))
        lines = (
            f"{i}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for i, (form, lemma, tag, head, relation) in enumerate(tokens, 1)
        )
        parsed.append(f"# text = {raw[-1].strip()}\n{''.join(lines)}\n")
    return raw, parsed


def _documents(text: Text, templates: list[str], seed: int) -> list[str]:
    sentences = [templates[i % len(templates)].format(*words) for i, words in enumerate(_slots(text, seed))]
    size = text.document // SENTENCE_LENGTH
    return ["".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]


def write_parsed(folder: Path, text: Text) -> None:
    folder.mkdir()
    documents = list(enumerate(_documents(text, _templates(text.lang)[1], 0)))
    for i in range(text.files):
        with open(folder / f"{i:05}.conllu", "w", encoding="utf-8") as file:
            file.writelines(f"# newdoc id = d{number}\n{one}" for number, one in documents[i :: text.files])


def raw_documents(text: Text) -> list[str]:
    """Other sentences than `write_parsed` writes, in the same words."""
    return _documents(text, _templates(text.lang)[0], 1)


def write_records(path: Path, documents: list[str]) -> None:
    path.write_text("".join(json.dumps({"text": one}) + "\n" for one in documents))


def write_table(path: Path, documents: list[str]) -> None:
    days = np.datetime64("2020-01-01") + np.arange(len(documents)) * 1000 // len(documents)
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("date", "text"), *zip(days, documents, strict=True)])


def write_workbook(path: Path, documents: list[str]) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [("id", "text"), *enumerate(documents)]:
        sheet.append(row)
    workbook.save(path)


def write_pages(documents: list[str]) -> dict[str, Path]:
    """A folder for each kind of markup, with a page for each document."""
    for suffix, (page, paragraph) in PAGES.items():
        Path(suffix).mkdir(exist_ok=True)
        for number, document in enumerate(documents):
            body = "".join(
                paragraph.format(*one.split(" ", 2))
                for one in textwrap.wrap(document, 400)
                if one.count(" ") > 1
            )
            Path(suffix, f"{number}.{suffix}").write_text(page.format(body), "utf-8")
    return {suffix: Path(suffix) for suffix in PAGES}


def write_vectors(path: Path, words: list[str]) -> None:
    """As GloVe's files are."""
    vectors = np.random.default_rng(0).normal(size=(len(words), 300)).round(3).tolist()
    lines = (
        " ".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True) if " " not in word
    )
    path.write_text("\n".join(lines), "utf-8")


def counts(shape: Shape) -> sparse.csr_array:
    """Rows of uneven length that each lean to a class, over columns whose frequency is about 1 / rank."""
    rng = np.random.default_rng(0)
    rows = (shape.rows * rng.random(shape.draws) ** 2).astype(np.int32)
    columns = (float(shape.columns + 20) / 20) ** rng.random(shape.draws) * 20 - 20
    planted = columns // 20 * 20 + rows % 20
    columns = np.where(rng.random(shape.draws) < 0.6, planted, columns).astype(np.int32) % shape.columns
    if shape.full_row:
        rows, columns = (
            np.append(rows, np.zeros(shape.columns, int)),
            np.append(columns, range(shape.columns)),
        )
    return sparse.coo_array((np.ones(len(rows), np.int32), (rows, columns)), shape[:2]).tocsr()
