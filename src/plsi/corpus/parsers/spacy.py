"""spaCy as the parser."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from plsi.corpus.parsers import clearnlp
from plsi.corpus.parsers.sentence import Word, to_conllu
from plsi.errors import InputError, import_extra

# Components that add nothing to lemmas, tags or trees.
UNUSED = ["ner", "entity_linker", "entity_ruler", "span_ruler", "spancat", "textcat", "textcat_multilabel"]
TIGER_ONLY = {"sb", "oa", "nk", "mo"}
BATCH_CHARACTERS = 20_000  # larger batches take more memory and are no faster


def default_model(lang: str) -> str:
    return f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_sm"


def model_language(model: str) -> str | None:
    """The language of a model, without the seconds that loading it takes."""
    if Path(model, "meta.json").is_file():
        return json.loads(Path(model, "meta.json").read_bytes()).get("lang")
    prefix, underscore, _ = model.partition("_")
    return prefix if underscore and len(prefix) in (2, 3) and prefix.isalpha() else None


def sentences(document: Any) -> Iterator[str]:
    """The sentences of a spaCy Doc, as CoNLL-U."""
    trees = document.has_annotation("DEP")
    if len(document) and not document.has_annotation("POS"):
        raise InputError("a spaCy document has no parts of speech; pass its text, or run a trained pipeline")
    for span in document.sents if document.has_annotation("SENT_START") else [document[:]]:
        tokens = [token for token in span if not token.is_space]
        words = {
            token.i: Word(
                index,
                token.text,
                token.lemma_,
                token.pos_,
                token.tag_,
                str(token.morph),
                token.dep_ or "dep" if trees else None,
                bool(token.whitespace_) or token.i + 1 == len(document) or token.nbor().is_space,
            )
            for index, token in enumerate(tokens)
        }
        if trees:
            _attach(tokens, words)
            relations = {word.relation for word in words.values()}
            if relations & TIGER_ONLY:
                raise InputError("spaCy's German models do not give Universal Dependencies; use stanza")
            if document.lang_ == "en" and not relations & {"obj", "obl", "cop"}:
                clearnlp.to_ud(list(words.values()))
        if words:
            yield to_conllu(span.text, list(words.values()))


def _attach(tokens: list[Any], words: dict[int, Word]) -> None:
    for token in tokens:
        head = token.head.i
        if head not in words:  # white space, which is no word in CoNLL-U
            head = next((one.i for one in token.ancestors if one.i in words), token.i)
        if head == token.i:
            words[token.i].relation = "root"
        else:
            words[token.i].head = words[head]


class Pipeline:
    def __init__(self, lang: str, model: str, *, trees: bool, gpu: bool) -> None:
        spacy = import_extra("spacy", "spacy")
        if gpu and not spacy.prefer_gpu():
            raise InputError("spaCy finds no GPU; install CuPy, or leave out --gpu")
        use_ops = import_extra("thinc.api", "spacy").use_ops
        try:
            # NumPy's BLAS knows more CPUs than spaCy's own, which is several times slower on a new one.
            with nullcontext() if gpu else use_ops("numpy", use_blis=False):
                self.nlp = spacy.load(model, exclude=[*UNUSED, "senter" if trees else "parser"])
        except OSError as error:
            raise InputError(
                f"the spaCy model {model} is neither installed nor a model's folder; "
                f"run: python -m spacy download {model}"
            ) from error
        if self.nlp.lang not in (lang, "xx"):
            raise InputError(f"the spaCy model {model} is for --lang {self.nlp.lang}, not {lang}")
        if not trees and "senter" in self.nlp.component_names:
            self.nlp.enable_pipe("senter")
        elif not trees and "sentencizer" not in self.nlp.pipe_names:
            self.nlp.add_pipe("sentencizer", first=True)

    def parse(self, paragraphs: list[str]) -> Iterator[tuple[str, int]]:
        """For each paragraph its CoNLL-U, and how many characters were left out as overlong."""
        size = max(1, BATCH_CHARACTERS * len(paragraphs) // max(1, sum(map(len, paragraphs))))
        for document in self.nlp.pipe(paragraphs, batch_size=size):
            yield "".join(sentences(document)), 0
