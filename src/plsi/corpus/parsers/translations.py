"""Leave out a site's translations, which would make "filtre" a variant of "filter"."""

import re
import warnings
from collections.abc import Iterable, Iterator

from plsi.corpus.parsers.language import SAMPLE, LanguageCheck
from plsi.corpus.sources.documents import Document
from plsi.corpus.sources.source import ROWS, Source
from plsi.errors import PlsiWarning

_CODE = re.compile(r"(?<![^/.])([a-z]{2})(?:[-_][A-Za-z]{2,4})?(?=[/.])")  # fr/, pt-BR/, index.de.md


def has_translations(sources: Iterable[Source], lang: str) -> bool:
    """By the files' names, since judging their text would slow down every corpus."""
    from stopwordsiso import has_lang

    codes = {code for source in sources for code in _CODE.findall(source.short_name)}
    return any(map(has_lang, codes - {lang.partition("-")[0]}))


def without_translations(
    documents: Iterable[Document], lang: str, left_out: dict[str, int]
) -> Iterator[Document]:
    """A file that is plainly in another language keeps its place, and loses its text."""
    check, names, languages = LanguageCheck(lang, ""), [], set()
    for document in documents:
        is_whole_file = document.source.format not in ROWS and isinstance(document.paragraphs, list)
        if is_whole_file and (other := check.other_language(_middle(" ".join(document.paragraphs)))):
            names.append(document.source.name)
            languages.add(other)
            document = document._replace(paragraphs=[])
        yield document
    left_out["files in other languages"] = len(names)
    if names:
        others = f", like {len(names) - 1:,} more" if len(names) > 1 else ""
        cause = f"text in {', '.join(sorted(languages))}, not {lang} (see --lang, --no-language-check)"
        warnings.warn(f"{names[0]}: skipped{others}, as {cause}", PlsiWarning, stacklevel=2)


def _middle(text: str) -> str:
    """A page that was never translated may still begin with a translated notice."""
    return text[max(0, len(text) - SAMPLE) // 2 :][:SAMPLE]
