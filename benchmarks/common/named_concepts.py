"""Gold data from texts whose names people linked to concepts, such as the BioCreative V CDR corpus.

The file has JSON Lines, perhaps compressed with xz, with a `text` and its `mentions` as (name, concept).
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

LEAST_MENTIONS = 3


def key_of(name: str) -> str:
    """Names are matched without letter case, signs and endings."""
    words = re.findall(r"\w+", name.lower())
    return " ".join(re.sub("(ies|es|s|y|e)$", "", word) if len(word) > 3 else word for word in words)


class NamedConcepts(NamedTuple):
    texts: list[str]
    concept_of: dict[str, str]  # by the key of each name, the concept that it mostly stands for
    mentions: Counter  # by key
    spelling: dict[str, str]  # by key, the commonest

    @classmethod
    def read(cls, path: Path) -> "NamedConcepts":
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
            records = [json.loads(line) for line in file]
        links, spellings = defaultdict(Counter), defaultdict(Counter)
        for name, concept in (mention for record in records for mention in record["mentions"]):
            if concept != "-1" and "|" not in concept:  # These are unlinked, or several things at once.
                links[key_of(name)][concept] += 1
                spellings[key_of(name)][name] += 1
        return cls(
            [record["text"] for record in records],
            {key: votes.most_common(1)[0][0] for key, votes in links.items()},
            Counter({key: votes.total() for key, votes in links.items()}),
            {key: votes.most_common(1)[0][0] for key, votes in spellings.items()},
        )

    def frequent(self) -> dict[str, str]:
        """The concept of each name that has enough mentions to be scored."""
        return {key: one for key, one in self.concept_of.items() if self.mentions[key] >= LEAST_MENTIONS}
