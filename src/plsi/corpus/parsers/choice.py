"""Which parser, model and language: all that a parse depends on, apart from the text."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from plsi.corpus.parsers import PARSERS
from plsi.errors import InputError

ADAPTER_REVISION = 1  # raise it when the same parse would be written differently


@dataclass(frozen=True)
class ParserChoice:
    parser: str
    lang: str
    model: str
    gpu: bool
    check_language: bool

    @classmethod
    def of(
        cls, parser: str | None, lang: str | None, model: str | None, gpu: bool, check_language: bool
    ) -> "ParserChoice":
        """Fill in the defaults: stanza, the model's language or else English, the language's model."""
        parser = (parser or "stanza").lower()
        if parser not in PARSERS:
            raise InputError(f"parser must be {' or '.join(PARSERS)}, not {parser!r}")
        lang = (lang or (model and PARSERS[parser].model_language(model)) or "en").lower()
        return cls(parser, lang, model or PARSERS[parser].default_model(lang), gpu, check_language)

    @cached_property
    def _identity(self) -> str:
        from importlib import metadata

        digest = hashlib.sha256(json.dumps([ADAPTER_REVISION, self.lang, self.check_language]).encode())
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

    def key(self, *, trees: bool) -> str:
        """The name of the cache's folder for these parses."""
        return f"{self.parser}-{self._identity}-{'trees' if trees else 'lemmas'}"
