"""The documents of the parsed reference corpus, for benchmarks that train on some and test on others."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import plsi

_LEMMA = re.compile(r"^\d+\t[^\t]*\t([^\t]*)", re.MULTILINE)
_TEXT = re.compile(r"^# text = (.*)", re.MULTILINE)
_NEW_DOCUMENT = "# newdoc id = "


class Document(NamedTuple):
    id: str
    conllu: str

    def sentences(self) -> list["Document"]:
        return [
            Document(self.id, f"{block}\n\n") for block in self.conllu.split("\n\n") if _LEMMA.search(block)
        ]

    def lemmas(self) -> list[str]:
        return _LEMMA.findall(self.conllu.lower())

    def raw(self) -> str:
        return " ".join(_TEXT.findall(self.conllu))


def joined(parts: list[Document]) -> Document:
    return Document(parts[0].id if parts else "", "".join(part.conllu for part in parts))


def documents(folder: Path) -> list[Document]:
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.conllu")))
    return [Document(*part.split("\n", 1)) for part in text.split(_NEW_DOCUMENT)[1:]]


def split(found: list[Document], choose: bool = False) -> tuple[list[Document], list[Document]]:
    """Every fourth document is for testing. To choose parameters, the others are split again."""
    training = [one for i, one in enumerate(found) if i % 4 != 3]
    return split(training) if choose else (training, found[3::4])


def write_documents(path: Path, chosen: Iterable[Document]) -> Path:
    path.write_text("".join(f"{_NEW_DOCUMENT}{one.id}\n{one.conllu}" for one in chosen), encoding="utf-8")
    return path


def network_of(chosen: Iterable[Document], **options: Any) -> plsi.Network:
    with tempfile.TemporaryDirectory() as folder:
        return plsi.Network.build(write_documents(Path(folder, "corpus.conllu"), chosen), **options)
