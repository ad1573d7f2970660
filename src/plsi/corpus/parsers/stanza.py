"""stanza as the parser."""

import difflib
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from plsi.corpus.parsers.sentence import Word, to_conllu
from plsi.errors import InputError, PlsiWarning, import_extra

REVISION = 1  # raise it when the same text would be written differently
WORKER_BYTES = 1536 << 20  # a worker with the default English models takes over 1 GiB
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


def _cause(error: Exception) -> str:
    return " ".join(str(error).split())[:160]


def _check_name(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in (names := sorted(known)):
        near = difflib.get_close_matches(name, names, 5, 0.4) or names[:5]
        raise InputError(f"stanza has no {kind} {name!r}; it has {', '.join(near)}, among others")


def _check_names(resources: dict[str, Any], lang: str, package: str) -> None:
    _check_name("language", lang, (name for name, entry in resources.items() if isinstance(entry, dict)))
    models = resources[resources[lang].get("alias", lang)]
    _check_name(f"folder or {lang} package", package, {*models.get("packages", ()), *models.get("pos", ())})


class Pipeline:
    def __init__(self, lang: str, model: str, *, trees: bool, gpu: bool) -> None:
        stanza = import_extra("stanza", "stanza")
        if gpu and stanza.models.common.utils.default_device() == "cpu":
            raise InputError("PyTorch finds no GPU; install its CUDA build, or leave out --gpu")
        self._stanza, self._lang, self._gpu = stanza, lang, gpu
        self._annotators = ["pos", "lemma", "depparse"] if trees else ["pos", "lemma"]
        folder = os.path.isdir(model)
        if not folder and (os.sep in model or "_core_" in model):
            raise InputError(f"{model}: not a folder of stanza models; a spaCy model needs --parser spacy")
        try:
            self._pipeline = self._load(model, "default", None) if folder else self._fetch(model.lower())
        except InputError:
            raise
        except Exception as error:  # stanza and the libraries under it raise many kinds
            fetch = f"import stanza; stanza.download('{lang}', model_dir='stanza-models')"
            problem = "loaded" if folder else "found as a folder, or downloaded"
            raise InputError(
                f"the stanza model {model} for {lang} cannot be {problem} ({_cause(error)}); on a machine "
                f'with a network run: python -c "{fetch}" and then pass --model stanza-models'
            ) from error

    def _load(self, folder: str, package: str, download_method: str | None) -> Any:
        pipeline = self._stanza.Pipeline(
            self._lang,
            dir=folder,
            package=package,
            processors=",".join(["tokenize", *self._annotators]),
            download_method=download_method,
            use_gpu=self._gpu,
            verbose=False,
        )
        if missing := set(self._annotators) - set(pipeline.processors):
            raise InputError(
                f"the stanza package {package} for {self._lang} has no {', '.join(sorted(missing))}"
            )
        return pipeline

    def _fetch(self, package: str) -> Any:
        """Load a package from stanza's own folder. Only what is missing there is downloaded."""
        common, codes = self._stanza.resources.common, self._stanza.models.common.constant
        folder = common.DEFAULT_MODEL_DIR
        if not os.path.exists(os.path.join(folder, "resources.json")):
            _check_name("language", self._lang, {*codes.lcode2lang, *map(str.lower, codes.lang2lcode)})
            common.download_resources_json(folder, resources_url=common.DEFAULT_RESOURCES_URL)
        _check_names(common.load_resources_json(folder), self._lang, package)
        with suppress(Exception):  # a file is missing, or was cut short
            return self._load(folder, package, None)
        message = (
            f"downloading stanza's {package} models for {self._lang} to {folder}, once; it may take minutes"
        )
        warnings.warn(message, PlsiWarning, stacklevel=2)
        return self._load(folder, package, "reuse_resources")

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
