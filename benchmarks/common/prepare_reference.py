"""Write the reference corpus, from NLTK's data, as one JSON Lines file per source.

    python -m benchmarks prepare_reference NLTK_DATA reference/text
    plsi parse reference/text/brown.jsonl -o reference/parsed/brown --parser spacy

Each record has an "id" and a "text" whose paragraphs are set apart by blank lines. Reuters records
also have the "title", which is no part of the text, and ids that begin with training/ or test/.
"""

import argparse
import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from benchmarks.common.tables import print_table

Record = dict[str, str]
NOT_PROSE = ("bible", "blake", "milton", "shakespeare", "whitman")


def read(path: Path) -> str:
    return path.read_text(encoding="latin-1")


def joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def detokenised(tokens: str) -> str:
    """Attach punctuation and quotes to their words, as in the text that parsers are trained on."""
    text = re.sub(r'" ([^"]*?) "', r'"\1"', tokens)
    text = re.sub(r"([;?!]) \1", r"\1", text)  # Brown doubles these marks
    text = re.sub(r" (?=[.,;:?!)\]%]+(?:[ \"']|$))", "", text)
    text = re.sub(r"([(\[]) ", r"\1", text)
    return re.sub(r"`` ?| ?''", '"', text)


def brown(corpora: Path) -> Iterator[Record]:
    for path in sorted((corpora / "brown").glob("c[a-r][0-9][0-9]")):
        paragraphs = re.split(r"\n\n\n+|\n\t", read(path))
        words = (" ".join(token.rpartition("/")[0] for token in one.split()) for one in paragraphs)
        yield {"id": path.name, "text": joined(map(detokenised, words))}


def reuters(corpora: Path) -> Iterator[Record]:
    for part in ("training", "test"):
        for path in sorted((corpora / "reuters" / part).iterdir(), key=lambda path: int(path.name)):
            title, _, body = html.unescape(read(path)).partition("\n")
            # An article without a body repeats or continues its title, in capitals.
            if body != body.upper():
                text = joined(re.split(r"\n {4,}", body))
                yield {"id": f"{part}/{path.name}", "title": title.strip(), "text": text}


def movie_reviews(corpora: Path) -> Iterator[Record]:
    for path in sorted((corpora / "movie_reviews").glob("*/cv*.txt")):
        # One lower-cased sentence a line. Capitals come back where the language leaves no choice.
        lines = (
            re.sub(r"\bi\b(?![.-]\w)", "I", detokenised(line.strip())) for line in read(path).split("\n")
        )
        text = " ".join(line[:1].upper() + line[1:] for line in lines)
        yield {"id": f"{path.parent.name}/{path.stem}", "text": joined([text])}


def abc(corpora: Path) -> Iterator[Record]:
    for name in ("rural", "science"):
        articles = re.split(r"\n\s*\n", read(corpora / "abc" / f"{name}.txt").strip())
        for number, article in enumerate(articles, 1):
            yield {"id": f"{name}/{number}", "text": joined(article.split("\n"))}


def state_union(corpora: Path) -> Iterator[Record]:
    for path in sorted((corpora / "state_union").glob("[12]*.txt")):
        yield {"id": path.stem, "text": joined(read(path).split("\n"))}


def gutenberg(corpora: Path) -> Iterator[Record]:
    for path in sorted((corpora / "gutenberg").glob("*.txt")):
        if not path.name.startswith(NOT_PROSE):
            text = read(path).replace("_", "").replace("--", " -- ").replace("\x1a", "")
            yield {"id": path.stem, "text": joined(re.split(r"\n\s*\n", text))}


SOURCES: dict[str, Callable[[Path], Iterator[Record]]] = {
    source.__name__: source for source in (brown, reuters, movie_reviews, abc, state_union, gutenberg)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    rows = []
    for name, source in SOURCES.items():
        records = list(source(args.nltk_data / "corpora"))
        lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (args.output / f"{name}.jsonl").write_text(lines, encoding="utf-8")
        rows.append([name, f"{len(records):,}", f"{sum(len(one['text'].split()) for one in records):,}"])
    print_table(["source", "documents", "words"], rows)


if __name__ == "__main__":
    main()
