"""The files that the manual's examples read. The messages are made up, from the patterns in messages.toml."""

import csv
import io
import lzma
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

from plsi.io.files import StrPath, atomic_write, check_replaceable

_FIRST_DAY, _DAYS, _MESSAGES_A_DAY = date(2025, 1, 6), 182, 22
_CHANNELS = ("e-mail", "chat", "phone")
_NEW_THEME_SHARE = 0.12
_COLUMNS = ("id", "date", "channel", "text")


class _Customers:
    """They write the same messages on every machine."""

    def __init__(self) -> None:
        self.patterns = tomllib.loads((files(__package__) / "messages.toml").read_text("utf-8"))
        self.random = Random(0)

    def sentences(self, theme: dict[str, Any]) -> list[str]:
        """Two of one subtheme, or now and then two of the whole theme."""
        first, second = theme["first"], theme["second"]
        return self.random.sample(self.random.choices([first, second, first + second], [3, 2, 3])[0], 2)

    def text(self, sentences: list[str]) -> str:
        pattern = f"<opening>{' '.join(sentences)}<closing>"
        pattern = re.sub(r"<(\w+)>", lambda part: self.patterns["parts"][part[1]], pattern)
        while "{" in pattern:
            pattern = re.sub(r"{([^{}]*)}", lambda group: self.random.choice(group[1].split("|")), pattern)
        return pattern

    def message(self, number: int) -> tuple[str, str, str, str]:
        day = number // _MESSAGES_A_DAY
        themes = self.patterns["theme"]
        weights = [first + (last - first) * day / _DAYS for first, last in (one["weight"] for one in themes)]
        (theme,) = self.random.choices(themes, weights)
        (channel,) = self.random.choices(_CHANNELS, theme["channels"])
        is_new = day >= _DAYS and self.random.random() < _NEW_THEME_SHARE
        sentences = (
            [self.random.choice(self.patterns["new"]["sentences"])] if is_new else self.sentences(theme)
        )
        return f"T{number + 1:04}", str(_FIRST_DAY + timedelta(day)), channel, self.text(sentences)


def _table(columns: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()


def _counts(messages: Sequence[Sequence[str]]) -> str:
    counts = {name: Counter(re.findall(r"\w\w+", text.lower())) for name, *_, text in messages}
    words = sorted(set().union(*counts.values()))
    rows = ([name, *(own.get(word, 0) for word in words)] for name, own in counts.items())
    return _table(["id", *words], rows, "\t")


def _contents() -> dict[str, str]:
    customers = _Customers()
    messages = [customers.message(number) for number in range((_DAYS + 7) * _MESSAGES_A_DAY)]
    earlier, later = messages[: _DAYS * _MESSAGES_A_DAY], messages[_DAYS * _MESSAGES_A_DAY :]
    corpus: dict[str, str] = {}
    for _, day, _, text in earlier:
        name = f"corpus/{day[:7]}.txt"
        corpus[name] = corpus.get(name, "") + text + "\n\n"
    return {
        "messages.csv": _table(_COLUMNS, earlier),
        "next-week.csv": _table(_COLUMNS, later),
        "counts.tsv": _counts(earlier),
        "triples.tsv": lzma.decompress((files(__package__) / "triples.tsv.xz").read_bytes()).decode(),
        **corpus,
    }


def write_files(folder: StrPath, *, force: bool = False) -> list[Path]:
    """Write the files that the manual's examples read into `folder`, and return their paths.

    - `messages.csv` has half a year of made-up messages to a shop, each with an id, a date and a channel.
    - `next-week.csv` has those of the week after, in which a new theme appears.
    - `corpus/` has the messages as plain text, a file for each month.
    - `counts.tsv` has a row for each message and a column for each word.
    - `triples.tsv` counts the contexts of nouns in public-domain prose.

    A file of one of these names that has other contents is replaced only with `force`.
    """
    contents = {Path(folder, name): text.encode() for name, text in _contents().items()}
    if not force:
        for path in contents:
            check_replaceable(path, lambda old: Path(old).read_bytes() == contents[Path(old)], "the demo's")
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(content)
    return list(contents)
