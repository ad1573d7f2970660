"""What an export wrote, and what it could not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

_LISTED_CHANGES = 50


@dataclass
class Report:
    """What an export wrote. Printing it gives a summary.

    Attributes:
        files: The files that were written.
        words: The number of words in the thesaurus or network.
        headwords: The number of words that got an entry.
        pairs: The number of pairs that were written, counting each direction.
        min_score: The cut-off that was applied.
        accepted: The number of written pairs that a judgement accepted.
        rejected: The number of pairs that only a judgement kept out.
        agreement: For word2vec, the share of each word's top 10 that the vectors' cosine also finds.
        skipped: For each word that the format cannot hold, the reason.
        renamed: For word2vec, the key of each word whose usual key is taken.
        unknown: The judged words that are no headwords.
        new: For Solr, the pairs that the last file lacked. It is None if there was no last file.
        gone: For Solr, the pairs that only the last file had. It is None if there was no last file.
    """

    files: list[str]
    words: int
    headwords: int = 0
    pairs: int = 0
    min_score: float | None = None
    accepted: int = 0
    rejected: int = 0
    agreement: float | None = None
    skipped: dict[str, str] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    new: list[tuple[str, str]] | None = None
    gone: list[tuple[str, str]] | None = None

    def __str__(self) -> str:
        text = f"{' and '.join(self.files)}: "
        if self.agreement is not None:
            return f"{text}{self.headwords:,} vectors; their cosine finds {self.agreement:.0%} of the top 10"
        text += f"{self.pairs:,} pairs for {self.headwords:,} of {self.words:,} words"
        if self.min_score:
            text += f", at a score of {self.min_score:g} or more"
        if self.accepted or self.rejected:
            text += f"; {self.accepted:,} accepted, {self.rejected:,} left out as rejected"
        return "\n".join([text, *self._changes()])

    def _changes(self) -> Iterator[str]:
        if self.new is None or self.gone is None:
            return
        yield f"since the last file: {len(self.new):,} new, {len(self.gone):,} gone"
        for name, pairs in (("new", self.new), ("gone", self.gone)):
            for first, second in pairs[:_LISTED_CHANGES]:
                yield f"  {name:4}  {first}, {second}"
            if len(pairs) > _LISTED_CHANGES:
                yield f"  {name:4}  and {len(pairs) - _LISTED_CHANGES:,} more, which --json and the page list"

    def problems(self) -> list[str]:
        """One line for each thing that the user may not expect."""
        lines = [
            f"skipped, for {cause}: {_some(repr(word) for word, why in self.skipped.items() if why == cause)}"
            for cause in dict.fromkeys(self.skipped.values())
        ]
        if self.renamed:
            lines.append(f"renamed: {_some(f'{word!r} to {key!r}' for word, key in self.renamed.items())}")
        if self.unknown:
            lines.append(
                f"judged and taken as typed, but not among the words: {_some(map(repr, self.unknown))}"
            )
        if not self.headwords:
            lines.append("no pair was written: lower the score cut-off, drop a filter, or give more text")
        return lines


def _some(items: Iterable[str], shown: int = 8) -> str:
    items = list(items)
    return ", ".join(items[:shown]) + (f" and {len(items) - shown:,} more" if len(items) > shown else "")
