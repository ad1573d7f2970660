"""Which parser, model and language: all that a parse depends on, apart from the text."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from plsi.corpus.parsers import PARSERS, spacy
from plsi.errors import InputError
from plsi.io.cache import recall, remember

BUILT_IN = "none"
INSTALL = 'say --parser stanza or spacy, after pip install ".[stanza]" or ".[spacy]" in the source folder'
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-\w+)*")
_RECORDED_FOLDER = re.compile(r"(?P<name>[^/]*) \(folder (?P<key>[0-9a-f]{10})\)")


def recorded_model(model: str | None) -> str | None:
    """The model as saved files name it. An absolute path would give away who made them, and where."""
    if not model or not os.path.isabs(model):
        return model
    return f"{Path(model).name} (folder {remember([model])})"


@dataclass(frozen=True)
class ParserChoice:
    parser: str
    lang: str  # empty if the built-in reader is to find it out
    model: str
    gpu: bool
    check_language: bool

    @classmethod
    def of(
        cls, parser: str | None, lang: str | None, model: str | None, gpu: bool, check_language: bool
    ) -> "ParserChoice":
        """Fill in the defaults: stanza only for a model, and the model's language or else English."""
        parser = (parser or ("stanza" if model else BUILT_IN)).lower()
        if parser not in (BUILT_IN, *PARSERS):
            raise InputError(f"parser must be {BUILT_IN}, {' or '.join(PARSERS)}, not {parser!r}")
        if parser == BUILT_IN:
            lang = (lang or "").lower().partition(".")[0].replace("_", "-")  # also as $LANG has it
            if lang and not _LANGUAGE_CODE.fullmatch(lang):
                raise InputError(f"lang must be a code such as en or de, not {lang!r}")
            if model:
                raise InputError("the built-in reader takes no model; name a parser for it")
            return cls(parser, lang, "", gpu, check_language)
        if recorded := _RECORDED_FOLDER.fullmatch(model or ""):
            model = next(iter(recall(recorded["key"])), model)
        lang = (lang or (model and PARSERS[parser].model_language(model)) or "en").lower()
        return cls(parser, lang, model or PARSERS[parser].default_model(lang), gpu, check_language)

    @cached_property
    def _identity(self) -> str:
        from importlib import metadata

        if recorded := _RECORDED_FOLDER.fullmatch(self.model):
            raise InputError(f"the parser's model is a folder named {recorded['name']}; say where (--model)")
        revision = PARSERS[self.parser].REVISION
        digest = hashlib.sha256(json.dumps([revision, self.lang, self.check_language]).encode())
        is_folder = os.path.isdir(self.model)
        for package in [self.parser] if is_folder else [self.parser, self.model]:
            digest.update(package.encode())
            with suppress(metadata.PackageNotFoundError):
                digest.update(metadata.version(package).encode())
        if is_folder:
            # By content: a model that is retrained in place is a new one, and one that is copied is not.
            own = Path(self.model, self.lang)
            for path in sorted((own if own.is_dir() else own.parent).rglob("*")):
                if path.is_file() and path.suffix != ".pyc":
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    @cached_property
    def gives_trees(self) -> bool:
        return spacy.gives_trees(self.model) if self.parser == "spacy" else self.parser != BUILT_IN

    @property
    def without_trees(self) -> str:
        """What to tell a user who needs the trees that this model does not give."""
        if self.parser == BUILT_IN:
            return f"this needs a parser, since the built-in reader gives no dependency trees; {INSTALL}"
        return (
            f"the spaCy model {self.model} gives no trees of Universal Dependencies, which triples need; "
            'in the plsi source folder run: pip install ".[stanza]", and say --parser stanza'
        )

    def key(self, *, trees: bool) -> str:
        """The name of the cache's folder for these parses."""
        return f"{self.parser}-{self._identity}-{'trees' if trees else 'lemmas'}"
