"""Corpora in which some nouns have a second name, as a field's words do: "tuple" for "row".

The name is an unrelated English word, so that only its use can show what it means.
"""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
from nltk.corpus import wordnet

from plsi.evaluation import half_of

RENAMED, LEAST_USES = 60, 60
LEANING = 0.4  # of the Beta distribution of a document's taste for each name: most keep to one
_REGULAR = re.compile(r"[a-z]{3,7}[lmnprt]")  # its plural takes an s
_WORD = re.compile(r"\b([a-z]{3,}?)(s?)\b")


def choose_names(parsed: Path) -> dict[str, str]:
    """For common nouns of half 0, nouns that the corpus lacks."""
    text = "".join(path.read_text("utf-8") for path in sorted(parsed.glob("*.conllu")))
    nouns, used = Counter(re.findall(r"\t([a-z]{3,})\tNOUN\t", text)), set(re.findall("[a-z]+", text.lower()))
    common = [word for word, uses in nouns.items() if uses >= LEAST_USES and half_of(word) == 0]
    unused = [word for word in wordnet.all_lemma_names("n") if _REGULAR.fullmatch(word) and word not in used]
    random = np.random.default_rng(len(text))
    chosen = (random.permutation(sorted(words))[:RENAMED].tolist() for words in (common, unused))
    return dict(zip(*chosen, strict=False))


def _renamed(document: str, separator: str, names: dict[str, str], random: np.random.Generator) -> str:
    """Each token, between two separators, takes one name or the other by the document's taste."""
    tastes, parts = dict(zip(names, random.beta(LEANING, 2 * LEANING, len(names)), strict=True)), []
    tokens = document.split(separator)
    for token, chance in zip(tokens, random.random(len(tokens)).tolist(), strict=True):

        def renamed(match: re.Match[str], chance: float = chance) -> str:
            return names[match[1]] + match[2] if chance < tastes.get(match[1], 0) else match[0]

        parts.append(_WORD.sub(renamed, token))
    return separator.join(parts)


def write_renamed(parsed: Path, records: Path, folder: Path, names: dict[str, str]) -> tuple[Path, Path]:
    """Copies of a folder of CoNLL-U and of a JSON Lines file."""
    random, copies = np.random.default_rng(0), (folder / "trees.conllu", folder / "text.jsonl")
    trees = "".join(path.read_text("utf-8") for path in sorted(parsed.glob("*.conllu")))
    documents = (_renamed(one, "\n", names, random) for one in trees.split("# newdoc"))
    copies[0].write_text("# newdoc".join(documents), "utf-8")
    with records.open(encoding="utf-8") as lines, copies[1].open("w", encoding="utf-8") as file:
        for line in lines:
            print(json.dumps({"text": _renamed(json.loads(line)["text"], " ", names, random)}), file=file)
    return copies
