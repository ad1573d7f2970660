"""stanza as the parser."""

import os
from collections.abc import Iterator
from typing import Any

from plsi.corpus.parsers.sentence import Word, to_conllu
from plsi.errors import InputError, import_extra

MAX_SENTENCE = 250  # tokens; the parser's memory grows with their square


def default_model(lang: str) -> str:
    return "default"


def model_language(model: str) -> str | None:
    return None


def sentences(document: Any) -> Iterator[str]:
    """The sentences of a stanza Document, as CoNLL-U."""
    for sentence in document.sentences:
        words = [
            Word(index, one.text, one.lemma, one.upos, one.xpos, one.feats, one.deprel)
            for index, one in enumerate(sentence.words)
        ]
        if not any(word.upos for word in words):
            raise InputError("a stanza document has no parts of speech; pass its text, or add pos and lemma")
        for word, one in zip(words, sentence.words, strict=True):
            word.head = words[one.head - 1] if one.head else None
            word.space_after = one is one.parent.words[-1] and one.parent.spaces_after != ""
        yield to_conllu(sentence.text or " ".join(word.form for word in words), words)


class Pipeline:
    def __init__(self, lang: str, model: str, *, trees: bool, gpu: bool) -> None:
        stanza = import_extra("stanza", "stanza")
        if gpu and stanza.models.common.utils.default_device() == "cpu":
            raise InputError("PyTorch finds no GPU; install its CUDA build, or leave out --gpu")
        self._annotators = ["pos", "lemma", "depparse"] if trees else ["pos", "lemma"]
        folder = os.path.isdir(model)
        if not folder and (os.sep in model or "_core_" in model):
            raise InputError(f"{model}: not a folder of stanza models; a spaCy model needs --parser spacy")
        offline = {"dir": model, "download_method": None}
        options = offline if folder else {"package": model, "download_method": "reuse_resources"}
        try:
            processors = ",".join(["tokenize", *self._annotators])
            self._pipeline = stanza.Pipeline(
                lang, processors=processors, use_gpu=gpu, verbose=False, **options
            )
            if missing := set(self._annotators) - set(self._pipeline.processors):
                raise ValueError(f"it has no {', '.join(sorted(missing))}")
        except Exception as error:  # stanza and the libraries under it raise many kinds
            cause = " ".join(str(error).split())[:160]
            fetch = f"import stanza; stanza.download('{lang}', model_dir='stanza-models')"
            raise InputError(
                f"the stanza model {model} for {lang} cannot be loaded ({cause}); on a machine with a "
                f'network run: python -c "{fetch}" and then pass --model stanza-models'
            ) from error

    def parse(self, paragraphs: list[str]) -> Iterator[tuple[str, int]]:
        """For each paragraph its CoNLL-U, and how many characters were left out as overlong."""
        documents = self._pipeline.bulk_process(paragraphs, processors="tokenize")
        left_out = [self._drop_overlong(document) for document in documents]
        if remaining := [document for document in documents if document.sentences]:
            self._pipeline.bulk_process(remaining, processors=self._annotators)
        for document, characters in zip(documents, left_out, strict=True):
            yield "".join(sentences(document)), characters

    def _drop_overlong(self, document: Any) -> int:
        limit = MAX_SENTENCE if "depparse" in self._annotators else float("inf")
        characters = sum(len(one.text) for one in document.sentences if len(one.words) > limit)
        document.sentences = [one for one in document.sentences if len(one.words) <= limit]
        document.num_tokens = sum(len(one.tokens) for one in document.sentences)
        document.num_words = sum(len(one.words) for one in document.sentences)
        return characters
