"""Read a Solr synonyms file back, so that benchmarks score what a search engine would get."""

import re
import tempfile
from pathlib import Path

from plsi.export import write

Rules = dict[str, dict[str, float]]  # word or phrase: its synonyms, with their weights


def _entries(side: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", entry).strip() for entry in re.findall(r"(?:\\.|[^,\\])+", side)]


def _weighted(entry: str) -> tuple[str, float]:
    match = re.fullmatch(r"(.*)\|([\d.]+)", entry)
    return (match[1], float(match[2])) if match else (entry, 1.0)


def read_rules(path: Path) -> Rules:
    """One-way rules. A word is not listed among its own synonyms."""
    rules: Rules = {}
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            left, right = line.split(" => ")
            (word,) = _entries(left)
            rules[word] = {
                other: weight for other, weight in map(_weighted, _entries(right)) if other != word
            }
    return rules


def exported_rules(source, **options) -> Rules:
    with tempfile.TemporaryDirectory() as folder:
        write(source, path := Path(folder, "synonyms.txt"), "solr", **options)
        return read_rules(path)
