"""What an export wrote, and what it could not."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Report:
    files: list[str]
    words: int  # of the source
    headwords: int = 0  # those that got an entry
    pairs: int = 0
    min_score: float | None = None  # the cut-off that was applied
    accepted: int = 0  # pairs that are written and were accepted
    rejected: int = 0  # pairs that only a judgement kept out
    agreement: float | None = None  # word2vec: the share of the top 10 that is also the top 10 by cosine
    skipped: dict[str, str] = field(default_factory=dict)  # word: why the format cannot hold it
    renamed: dict[str, str] = field(default_factory=dict)  # word2vec: word: key, where the usual key is taken
    unknown: list[str] = field(default_factory=list)  # judged words that the source lacks

    def __str__(self) -> str:
        text = f"{' and '.join(self.files)}: "
        if self.agreement is not None:
            return f"{text}{self.headwords:,} vectors; their cosine finds {self.agreement:.0%} of the top 10"
        text += f"{self.pairs:,} pairs for {self.headwords:,} of {self.words:,} words"
        if self.min_score:
            text += f", at a score of {self.min_score:g} or more"
        if self.accepted or self.rejected:
            text += f"; {self.accepted:,} accepted, {self.rejected:,} left out as rejected"
        return text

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
