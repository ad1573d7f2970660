"""Find a word as people type it, or say why it is not there."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError
from plsi.io.storage import Archive
from plsi.scripts import lower_case, plain_form

# A hyphen or a blank that a word may do without. Re-sign is not resign, nor co-op coop, nor 1-2 12.
JOINT = re.compile(r"[- ](?<=[^\W\d].)(?<!\bre.)(?<!\bco.)(?=\w)", re.IGNORECASE)


class UnknownWord(InputError, KeyError):
    """A word is not in the vocabulary. `count` is how often the corpus had it, or None if it never did."""

    def __init__(self, message: str, count: int | None = None, suggestions: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.count = count
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        return self.args[0]  # KeyError would put it in quotes


def fold(word: str) -> str:
    """What spellings of a word have in common across letter case, Unicode forms and joining blanks."""
    plain = word if word.isascii() else plain_form(unicodedata.normalize("NFKC", word))
    return "_".join(lower_case(plain).casefold().split())


def solid(word: str) -> str:
    """What "top up", "Top-up" and "topup" have in common."""
    return (word if word.isalpha() else JOINT.sub("", word)).lower()


def _by_fold(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Where two spellings fold together, the first one wins."""
    return {fold(word): value for word, value in reversed(list(items))}


def _saved_table(archive: Archive, name: str) -> Mapping[str, Any]:
    return archive.json(name, dict[str, int] if name == "rare" else dict[str, str])


class Lexicon:
    """The words of a thesaurus or a network, in order.

    `rare` counts the words that the corpus had but that were dropped. `aliases` maps other spellings, such
    as inflected forms, to words.
    """

    def __init__(
        self,
        words: Iterable[str],
        *,
        rare: Mapping[str, int] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self.words = list(words)
        if not all(isinstance(word, str) for word in self.words):
            raise InputError("words must be strings")
        self._ids = {word: i for i, word in enumerate(self.words)}
        if len(self._ids) < len(self.words):
            twice = next(word for i, word in enumerate(self.words) if self._ids[word] != i)
            raise InputError(f"the word {twice!r} is listed twice")
        tables: dict[str, Mapping[str, Any]] = {"rare": rare or {}, "aliases": aliases or {}}
        self._table: Callable[[str], Mapping[str, Any]] = tables.__getitem__

    def members(self) -> dict[str, Any]:
        """What `from_archive` needs, for `write_archive`."""
        return {"words": self.words, "rare": dict(self.rare), "aliases": dict(self.aliases)}

    @classmethod
    def from_archive(cls, archive: Archive) -> "Lexicon":
        words = archive.json("words", list[str])
        try:
            lexicon = cls(words)
        except InputError as error:
            raise archive.damaged(error) from None
        # Far longer than the words, and needed only when a look-up fails.
        lexicon._table = partial(_saved_table, archive)
        return lexicon

    @cached_property
    def rare(self) -> Mapping[str, int]:
        return self._table("rare")

    @cached_property
    def aliases(self) -> Mapping[str, str]:
        return self._table("aliases")

    @cached_property
    def _folded_ids(self) -> dict[str, int]:
        return _by_fold(self._ids.items())

    @cached_property
    def _folded_aliases(self) -> dict[str, int]:
        return _by_fold((alias, self._ids[word]) for alias, word in self.aliases.items() if word in self._ids)

    @cached_property
    def _folded_rare(self) -> dict[str, int]:
        return _by_fold(self.rare.items())

    @cached_property
    def _solid_ids(self) -> dict[str, int]:
        return {solid(word): at for word, at in reversed(self._ids.items())}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) is not None

    def find(self, word: str, *, aliases: bool = True) -> int | None:
        """The position of `word`, or None. An exact match comes first, then a folded one, then an alias."""
        if word in self._ids:
            return self._ids[word]
        key = fold(word)
        found = self._folded_ids.get(key)
        return self._folded_aliases.get(key) if found is None and aliases else found

    def positions(self, words: Iterable[str], *, aliases: bool = True) -> NDArray[np.int64]:
        """`find` for many words, with -1 for None."""
        found = (self.find(word, aliases=aliases) for word in words)
        return np.array([-1 if at is None else at for at in found], np.int64)

    def index(self, word: str, scope: str = "in the corpus") -> int:
        """The position of `word`, or an `UnknownWord` error that says why there is none.

        It is as `find` gives it, or else that of a spelling with other hyphens. `scope` says where words were
        looked for.
        """
        if not isinstance(word, str):
            raise InputError(f"a word must be a string, not {word!r}")
        found = self.find(word)
        found = self._solid_ids.get(solid(word)) if found is None else found
        if found is not None:
            return found
        count = self._folded_rare.get(fold(word))
        suggestions = self.suggest(word)
        if count is None:
            cause = f"was never seen {scope}"
        elif count == 0:
            cause = "has no counts to compare it by"
        else:
            cause = f"is too rare: seen {count:,} time{'s' * (count != 1)}, and dropped"
        # A common misspelling is a rare word of a large corpus, so these get suggestions too.
        hint = f"; did you mean {', '.join(suggestions)}?" if suggestions else ""
        raise UnknownWord(f"{word!r} {cause}{hint}", count, suggestions)

    def suggest(self, word: str, n: int = 3) -> list[str]:
        """Up to `n` words that are spelt much like `word`, closest first."""
        from difflib import get_close_matches

        keys = get_close_matches(fold(word), self._folded_ids, n, cutoff=0.72)
        return [self.words[self._folded_ids[key]] for key in keys]
