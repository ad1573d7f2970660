"""spaCy as the parser."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

from plsi.corpus.parsers import clearnlp
from plsi.corpus.parsers.sentence import Word, to_conllu
from plsi.errors import InputError, import_extra

# Components that add nothing to lemmas, tags or trees.
UNUSED = ["ner", "entity_linker", "entity_ruler", "span_ruler", "spancat", "textcat", "textcat_multilabel"]
REVISION = 2  # raise it when the same text would be written differently
WORKER_BYTES = 400 << 20  # beyond the model, which forked workers share
# Relations that give away the schemes of the German and Chinese models, which cannot be converted to UD.
NOT_UD = {"sb", "oa", "nk", "mo", "dobj", "nmod:assmod", "nmod:prep", "compound:nn"}
BATCH_CHARACTERS = 20_000  # larger batches take more memory and are no faster
# GiNZA's time grows with the cube of a sentence's length: 0.2 s for a list of 250 characters, 1 s for 500.
_JAPANESE_SPAN = re.compile(
    r"(?:[^。！？]{0,300}+[。！？]+[」』）]*|[^。！？]{1,300}+$)+|.{1,300}[、，,・\s]|.{1,300}"
)
_HYPHENATED = re.compile(r"\b\w+(?:-\w+)+")


def default_model(lang: str) -> str:
    return f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_sm"


def _meta(model: str) -> dict[str, Any]:
    """What a model says of itself, without the seconds that loading it takes."""
    package = find_spec(model) if model.isidentifier() and not Path(model).is_dir() else None
    path = (
        Path(package.origin).with_name("meta.json")
        if package and package.origin
        else Path(model, "meta.json")
    )
    return json.loads(path.read_bytes()) if path.is_file() else {}


def model_language(model: str) -> str | None:
    prefix, underscore, _ = model.partition("_")
    return _meta(model).get("lang") or (
        prefix if underscore and len(prefix) in (2, 3) and prefix.isalpha() else None
    )


def _convertible(lang: str | None, relations: Iterable[str]) -> bool:
    return lang == "en" or NOT_UD.isdisjoint(relations)


def gives_trees(model: str) -> bool:
    """Whether its trees are those of Universal Dependencies, or can be turned into them."""
    meta = _meta(model)
    return _convertible(meta.get("lang"), meta.get("labels", {}).get("parser", ()))


def _with_whole_words(document: Any) -> Any:
    """spaCy's English cuts e-mail into three words."""
    spans = [document.char_span(*word.span()) for word in _HYPHENATED.finditer(document.text)]
    bounds = [(span.start, span.end) for span in spans if span and len(span) > 1]
    if bounds:
        document = document.copy()
        with document.retokenize() as tokens:
            for start, end in bounds:
                lemma = document[start : end - 1].text + document[end - 1].lemma_
                tokens.merge(document[start:end], {"LEMMA": lemma if document[end - 1].lemma_ else ""})
    return document


def sentences(document: Any) -> Iterator[str]:
    """The sentences of a spaCy Doc that the user has parsed, as CoNLL-U."""
    return _sentences(_with_whole_words(document) if document.lang_ == "en" else document)


def _sentences(document: Any) -> Iterator[str]:
    trees = document.has_annotation("DEP") and _convertible(document.lang_, (one.dep_ for one in document))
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
        trees = trees and gives_trees(model)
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
        if self.nlp.lang == "en" and isinstance(self.nlp.tokenizer, spacy.tokenizer.Tokenizer):
            # A hyphenated word is tagged better whole than in parts: well-known is an adjective.
            infixes = self.nlp.tokenizer.infix_finditer
            self.nlp.tokenizer.infix_finditer = lambda text: [one for one in infixes(text) if one[0] != "-"]

    def parse(self, paragraphs: list[str]) -> Iterator[tuple[str, int]]:
        """For each paragraph its CoNLL-U, and how many characters were left out as overlong."""
        spans = [_JAPANESE_SPAN.findall(one) if self.nlp.lang == "ja" else [one] for one in paragraphs]
        size = max(1, BATCH_CHARACTERS * sum(map(len, spans)) // max(1, sum(map(len, paragraphs))))
        documents = self.nlp.pipe(chain.from_iterable(spans), batch_size=size)
        for of_one in spans:
            yield "".join(chain.from_iterable(map(_sentences, islice(documents, len(of_one))))), 0
