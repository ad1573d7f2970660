"""A corpus: its files, how to parse those that need it, and the stream of its words."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plsi.corpus.conllu import Batch, ConlluFile, Reader
from plsi.corpus.parsers import none
from plsi.corpus.parsers.choice import BUILT_IN, INSTALL, ParserChoice, recorded_model
from plsi.corpus.parsers.language import language_of
from plsi.corpus.parsers.translations import has_translations, without_translations
from plsi.corpus.sources.documents import Document, documents
from plsi.corpus.sources.files import find_sources
from plsi.corpus.sources.joining import columns_of
from plsi.corpus.sources.listings import SHARD_NAME
from plsi.corpus.sources.opening import Opener
from plsi.corpus.sources.pieces import Piece, Skipped, pieces
from plsi.corpus.sources.repeats import to_read, without_repeats
from plsi.corpus.sources.report import report_line
from plsi.corpus.sources.source import RAW, Source
from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.files import StrPath
from plsi.io.reader import TableOptions
from plsi.io.text import COMPRESSIONS, read_lines
from plsi.runtime.progress import progress_bar
from plsi.runtime.threads import usable_cpus
from plsi.scripts import UNSPACED_LANGUAGES, is_uncut

if TYPE_CHECKING:
    from plsi.corpus._strings import Vocabulary

_SAMPLE, _SAMPLED_FILES = 50_000, 20  # characters, from so many files, tell the language
Part = Source | ConlluFile
PARSER_COMMENT = "# parsed_by = "


def report_empty(empty: list[str], *, nothing_left: bool) -> None:
    if empty:
        others = f", like {len(empty) - 1:,} more" if len(empty) > 1 else ""
        message = f"{empty[0]}: the file is empty, or has no prose{others}"
        if nothing_left:
            raise InputError(message)
        warnings.warn(message, PlsiWarning, stacklevel=3)


def _recorded(source: Source) -> dict[str, str]:
    """The language, the parser and the model that a shard names at its top."""
    if SHARD_NAME.fullmatch(os.path.basename(source.path)):
        for _, line in islice(read_lines(source.path), 2):
            if line.startswith(PARSER_COMMENT):
                with suppress(ValueError, TypeError):  # edited by hand
                    recorded = dict(json.loads(line.removeprefix(PARSER_COMMENT)))
                    return {name: value for name, value in recorded.items() if isinstance(value, str)}
    return {}


class Corpus:
    """Files, folders, texts or parsed documents, to be read any number of times.

    Args:
        source: a path, a list of paths, a frame, a dict, or an iterable of texts, records or parses.
        lang: a language code. The built-in reader finds it out; a parser takes its model's, or "en".
        parser: "none" for the built-in reader, "spacy" or "stanza". By default the built-in reader; but
            stanza if a `model` is named, or if it is installed and the job needs a parser.
        model: the parser's model, by name or folder.
        encoding: of the text files, if it is not UTF-8.
        field: the column of the texts, or several to be joined. A dotted path reaches into records.
        header_rows: how many rows head a table: 0 for none, or more than 1 to skip the further ones.
        separator: of a table's cells: one character, "tab", or "none" for a single column.
        quoting: "none" if the quotation marks in a table are the texts' own; or "standard".
        sheet: the name of a workbook's sheet.
        input_format: of every file, if its suffix does not show it.
        gpu: parse on the GPU.
        check_language: skip text that is plainly in another language.
        n_processes: by default one for each CPU.
        progress: show a bar; by default only on a terminal.

    Attributes:
        field: as it was given.
        left_out: how many of what were not read, by cause, as far as reading has shown.

    Example:
        >>> corpus = plsi.corpus.Corpus({"stars": [5], "review": ["Sailors repair boats."]})
        >>> [(one.id, one.columns, one.paragraphs) for one in corpus.documents()]
        [('0', {'stars': 5}, ['Sailors repair boats.'])]
    """

    def __init__(
        self,
        source: Any,
        *,
        lang: str | None = None,
        parser: str | None = None,
        model: StrPath | None = None,
        encoding: str | None = None,
        field: str | Sequence[str] | None = None,
        header_rows: int | None = None,
        separator: str | None = None,
        quoting: str | None = None,
        sheet: str | None = None,
        input_format: str | None = None,
        gpu: bool = False,
        check_language: bool = True,
        n_processes: int | None = None,
        progress: bool | None = None,
    ) -> None:
        options = TableOptions(encoding, separator, header_rows, quoting, sheet).checked()
        if isinstance(source, Corpus):
            given = {"field": field, "input_format": input_format, **options._asdict()}
            as_corpus(source, lang=lang, parser=parser, model=model, **given)
            vars(self).update(vars(source), _reader=Reader())
            return
        fields = [] if field is None else [field] if isinstance(field, str | int) else list(field)
        fields = list(map(str, fields))
        self.field = fields if len(fields) > 1 else next(iter(fields), None)
        found, n_other_files = find_sources(source, input_format, Opener(fields, options))
        self.sources, own_shards = without_repeats(found)
        self.left_out = {
            "files of other types": n_other_files,
            "copies of files": len(found) - len(self.sources),
        }
        self.n_streamed: int | None = None  # documents, once all have been read as tokens
        model = os.fspath(model) if model else None
        if own_shards and not (parser or model):
            # Parse as `plsi parse` was told to, so that the cache answers.
            recorded = _recorded(own_shards[0])
            if lang in (None, recorded.get("lang")):
                lang, parser, model = (recorded.get(name) for name in ("lang", "parser", "model"))
        self.choice = ParserChoice.of(parser, lang, model, gpu, check_language)
        self.n_processes = whole_number(
            "n_processes", usable_cpus() if n_processes is None else n_processes, 1
        )
        self.encoding, self.progress = encoding, progress
        self._given = {"lang": lang, "parser": parser, "model": model}
        self._reader = Reader()
        self._parses: dict[bool, dict[str, list[ConlluFile]]] = {}

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.sources):,} files: {self.sources[0].name}, ...>"

    @property
    def files(self) -> list[str]:
        """The paths of the files that are read, in order."""
        return [source.path for source in self.sources]

    @property
    def vocabulary(self) -> "Vocabulary":
        """The strings behind the ids of the batches. It grows while they are read."""
        return self._reader.vocabulary

    @property
    def description(self) -> dict[str, str | None]:
        """The language, the parser and its model; None for what a parsed corpus does not tell."""
        if any(source.format in RAW for source in self.sources):
            described = {"lang": self._lang, "parser": self.choice.parser, "model": self.choice.model or None}
        else:
            recorded = _recorded(self.sources[0])
            if self._given["parser"] not in (None, recorded.get("parser")):
                recorded.pop("model", None)
            described = {name: given or recorded.get(name) for name, given in self._given.items()}
        return described | {"model": recorded_model(described["model"])}

    def documents(self) -> Iterator[Document]:
        """The documents of its raw text, in order, empty ones included."""
        return documents(self.sources, self._lang, self.n_processes)

    def columns(self, names: Sequence[str] | None = None) -> dict[str, list[Any]]:
        """The input's own columns, or those `names`, with a cell for each document, in order.

        A missing cell is None. Documents that are no rows have the column "file".
        """
        return columns_of({source: _n_documents(source) for source in to_read(self.sources)}, names)

    def report(self, **known: Any) -> dict[str, Any]:
        """What was read: "files", "documents", "columns", "lang", "parser", "left_out", and a "line" of all.

        It is complete once the corpus has been read. What the caller has `known` better takes precedence.
        """
        is_parsed = any(source.format == "conllu" for source in self.sources)
        has_raw = any(source.format in RAW for source in self.sources)
        n_documents = self.n_streamed if is_parsed else None
        if n_documents is None:
            n_documents = sum(map(_n_documents, self.sources))
        left_out = sum((one.rows.left_out for one in self.sources if one.rows), Counter(self.left_out))
        with_columns = (one.rows for one in self.sources if one.rows and one.format != "lines")
        report = {
            "files": sum(source.format != "spooled" for source in self.sources),
            "documents": n_documents,
            "columns": list(dict.fromkeys(field for table in with_columns for field in table.fields)),
            "lang": self.description["lang"],
            "parser": self.description["parser"] if has_raw else _recorded(self.sources[0]).get("parser"),
            "left_out": {cause: n for cause, n in left_out.items() if n},
        } | known
        return report | {"line": report_line(report)}

    @cached_property
    def _lang(self) -> str:
        if self.choice.lang:
            return self.choice.lang
        return language_of(self._sample)

    @cached_property
    def _sample(self) -> str:
        raw = [source for source in self.sources if source.format in RAW]
        some = raw[:: 1 + len(raw) // _SAMPLED_FILES]
        paragraphs = (
            islice(chain.from_iterable(one.paragraphs for one in documents([source])), 500) for source in some
        )
        return " ".join(" ".join(part)[: _SAMPLE // len(some)] for part in paragraphs)

    @property
    def _is_built_in(self) -> bool:
        return self.choice.parser == BUILT_IN and any(source.format in RAW for source in self.sources)

    def _want_parser(self) -> None:
        """Where no parser was named, stanza does what the built-in reader cannot, if it is installed."""
        if self._is_built_in and not self._given["parser"] and find_spec("stanza"):
            self.choice = ParserChoice.of(
                "stanza", self._lang, None, self.choice.gpu, self.choice.check_language
            )

    def require_trees(self) -> None:
        """Refuse raw text unless the parser gives dependency trees. An empty file needs no parser."""
        self._want_parser()
        raw = [source for source in self.sources if source.format in RAW]
        if raw and not self.choice.gives_trees and any(document.paragraphs for document in documents(raw)):
            raise InputError(self.choice.without_trees)

    def parse(
        self,
        finished: Callable[[Piece, Path], None],
        *,
        trees: bool,
        wanted: Callable[[Piece, Skipped], bool] = lambda piece, skipped: True,
    ) -> tuple[int, Skipped]:
        """Hand each `wanted` piece of the raw text, with its file in the cache, to `finished`.

        Returns how many had to be parsed, and what was skipped.
        """
        from plsi.corpus.parsers.cache import Parser, note_skipped

        if self._is_built_in:
            raise InputError(self.choice.without_trees)
        raw = [source for source in self.sources if source.format in RAW]
        skipped = Skipped()
        with_text: set[Source] = set()
        anything = len(raw) < len(self.sources)

        def stream() -> Iterator[Piece]:
            nonlocal anything
            for piece in pieces(self.documents(), skipped):
                with_text.add(piece.source)
                if wanted(piece, skipped):
                    yield piece
                else:
                    anything = True
                    bar.update(piece.size)

        def finish(piece: Piece, path: Path) -> None:
            nonlocal anything
            if note_skipped(path, piece, skipped):
                anything = True
                finished(piece, path)
            bar.update(piece.size)

        parser = Parser(self.choice, trees=trees, n_processes=self.n_processes)
        with progress_bar(self.progress, "parsing", _size(raw), unit="B", unit_scale=True) as bar:
            parser.run(stream(), finish)
        skipped.report(nothing_left=not anything)
        self.left_out |= {f"characters of {cause}": n for cause, n in skipped.characters.items()}
        empty = [one.name for one in raw if one not in with_text and one not in skipped.sources]
        self.left_out["files with no text"] = len(empty)
        report_empty(empty, nothing_left=not anything)
        return parser.n_parsed, skipped

    def parse_share(self, job: int, n_jobs: int) -> None:
        """Cache every `n_jobs`-th piece of the raw text. Reading reports what it skips."""
        if self._is_built_in:
            return
        turns = count()
        with warnings.catch_warnings(action="ignore", category=PlsiWarning):
            self.parse(lambda *_: None, trees=True, wanted=lambda *_: next(turns) % n_jobs == job)

    def _parsed(self, trees: bool) -> dict[str, list[ConlluFile]]:
        """The cached parses of each file of raw text."""
        trees = trees or True in self._parses
        if trees not in self._parses:
            found: dict[str, list[ConlluFile]] = {}

            def add(piece: Piece, path: Path) -> None:
                ids, positions = tuple(piece.document_ids), tuple(piece.document_positions)
                file = ConlluFile(str(path), str(path), None, ids, document_positions=positions)
                found.setdefault(piece.source.path, []).append(file)

            if any(source.format in RAW for source in self.sources):
                self.parse(add, trees=trees)
            self._parses[trees] = found
        return self._parses[trees]

    def _built_in_batches(self, sources: list[Source], empty: list[str]) -> Iterator[Batch]:
        with_text: set[Source] = set()

        def noted() -> Iterator[Document]:
            for document in documents(sources, self._lang, self.n_processes):
                if document.paragraphs:
                    with_text.add(document.source)
                yield document

        is_mixed = self.choice.check_language and has_translations(self.sources, self._lang)
        kept = without_translations(noted(), self._lang, self.left_out) if is_mixed else noted()
        texts = ((document.id, document.paragraphs) for document in kept)
        with progress_bar(self.progress, "reading", unit=" words", unit_scale=True) as bar:
            for batch in none.Reader(self.vocabulary, self._lang).batches(texts, self.n_processes):
                bar.update(len(batch.form))
                yield batch
        empty += [source.name for source in sources if source not in with_text]

    def parts(self, *, trees: bool) -> list[Part]:
        """What there is to read, in order: text for the built-in reader, and files of parsed sentences."""
        sources = to_read(self.sources)
        parts: list[Part] = []
        is_unspaced = self._is_built_in and self._lang.partition("-")[0] in UNSPACED_LANGUAGES
        if is_unspaced and is_uncut(Counter(self._sample.split()).items()):
            self._want_parser()
            if self._is_built_in:
                raise InputError(
                    f"text in {self._lang} must be cut into words, which only a parser does; {INSTALL}"
                )
        if self._is_built_in:
            parts += [source for source in sources if source.format in RAW]
        parses = {} if self._is_built_in else self._parsed(trees)
        for source in sources:
            if source.format == "conllu":
                parts.append(ConlluFile(source.path, source.name, source.encoding, owner=source.owner))
            parts += parses.get(source.path, [])
        return parts

    def read(self, parts: list[Part], empty: list[str]) -> Iterator[Batch]:
        """The batches of some of the `parts`. The names of those that hold nothing are added to `empty`."""
        if texts := [part for part in parts if isinstance(part, Source)]:
            yield from self._built_in_batches(texts, empty)
        files = [part for part in parts if isinstance(part, ConlluFile)]
        with progress_bar(self.progress, "reading", _size(files), unit="B", unit_scale=True) as bar:
            for file in files:
                for batch in self._reader.batches(file, empty):
                    bar.update(int(batch.offsets[-1] - batch.offsets[0]))
                    yield batch

    def batches(self, *, trees: bool = False) -> Iterator[Batch]:
        """The words of the corpus, in order. Raw text gets trees only if they are asked for or cached."""
        if trees:
            self._want_parser()
        parts, empty = self.parts(trees=trees), list[str]()
        n_documents = 0
        for batch in self.read(parts, empty):
            n_documents += len(batch.document_starts)
            yield batch
        self.n_streamed = n_documents
        self.report_empty(parts, empty)

    def report_empty(self, parts: list[Part], empty: list[str]) -> None:
        """Warn of the `empty` ones among the `parts`, or refuse them if that is all."""
        if empty:
            self.left_out["files with no text"] = len(empty)
        has_tables = any(source.format == "triples" for source in self.sources)
        report_empty(empty, nothing_left=len(empty) == len(parts) and not has_tables)


def as_corpus(source: Any, **options: Any) -> Corpus:
    """`source` if it is a Corpus, which has its own options; or else a Corpus of it."""
    if not isinstance(source, Corpus):
        return Corpus(source, **options)
    if given := [name for name, value in options.items() if value is not None and name != "progress"]:
        raise InputError(f"a Corpus has its own options; give {', '.join(given)} where it is made")
    return source


def _n_documents(source: Source) -> int:
    if source.format == "conllu":
        batches = Reader().batches(ConlluFile(source.path, source.name, source.encoding))
        return sum(len(batch.document_starts) for batch in batches) or int(not SHARD_NAME.match(source.name))
    return source.rows.count() if source.rows else int(source.format in RAW)


def _size(files: Iterable[Source | ConlluFile]) -> int | None:
    """The bytes to be read, unless compression hides them."""
    paths = [file.path for file in files]
    return (
        None
        if any(path.endswith(tuple(COMPRESSIONS)) for path in paths)
        else sum(map(os.path.getsize, paths))
    )
