"""Put the page's markup, style, scripts and data into one file."""

import base64
import hashlib
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from plsi.errors import InputError, whole_number
from plsi.export.source import opened, paths_among
from plsi.io.files import StrPath
from plsi.io.outputs import check_output, write_text
from plsi.model.scores import Sweep
from plsi.page.model import model_parts, sweep_part
from plsi.page.network import link_part
from plsi.page.packing import Part, packed
from plsi.page.review import review_parts
from plsi.page.thesaurus import explanation_parts, sense_part
from plsi.page.topics import topics_part
from plsi.page.words import word_part
from plsi.runtime.threads import resolve_threads
from plsi.similarity.judgements import JudgementRows
from plsi.topics.topics import quotes_texts

MAX_NEIGHBOURS = 1000
_ASSETS = Path(__file__).with_name("assets")
# They share one scope, and each uses only those before it while loading.
_SCRIPTS = """dom parts lexicon decisions chart graph explanation activation
    pair queue words classes review text convergence sweep main"""
_TOPIC_SCRIPTS = (
    "dom parts chart topic-edits topic-list topic-shares topic-overview topic-map topic-detail topic-main"
)


def view(
    source: Any,
    path: StrPath,
    *,
    n: int = 20,
    title: str | None = None,
    examples: bool = True,
    judgements: JudgementRows | None = None,
    text: str | None = None,
    since: StrPath | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> bool:
    """Write one HTML file for exploring a result, and return whether it quotes the corpus.

    Args:
        source: A thesaurus, a network, topics or a model, or the file in which it is saved; or a sweep.
        path: The file to write.
        n: How many neighbours of a word the page lists, or how many rows and columns of a model's class.
        title: The page's title. The default is the name of the saved file.
        examples: Whether the page may quote sentences of the corpus.
        judgements: A file of decisions, or its rows, from which the review goes on.
        text: For a network, the text that the page opens on.
        since: An earlier Solr file, against which the review marks new and gone pairs. The default is the
            page that this one replaces.
        encoding: The encoding of the files that are read. The default is UTF-8.
        force: Whether to replace a file that plsi did not write, or that has been changed since.

    Example:
        >>> model = plsi.fit([[4, 2, 0], [3, 3, 0], [0, 1, 5]], k=2, beta=1)
        >>> plsi.export.view(model, "page.html")
        False
    """
    n = whole_number("n", n, 1, MAX_NEIGHBOURS)
    check_output(path, *paths_among(source, judgements, since), force=force)
    name = Path(source).name if paths_among(source) else None
    if not isinstance(source, Sweep):
        source = opened(source, "thesaurus", "network", "model", "topics")
    kind = source.kind
    if text is not None and kind != "network":
        raise InputError(f"a text can be shown only for a network, and this is a {kind}")
    if text is not None and not isinstance(text, str):
        raise InputError(f"text must be a string, not a {type(text).__name__}")
    if not (judgements is None and since is None) and kind in ("model", "topics", "sweep"):
        raise InputError("a model or a set of topics has no pairs to judge")

    main: Part = {"kind": kind, "title": title or name or kind, "text": text}
    parts = {"main": main}
    with ThreadPoolExecutor(resolve_threads()) as pool:

        def pack(named: Iterable[tuple[str, Part]]) -> dict[str, Future[str]]:
            """Each part is compressed on another thread while the next is made."""
            return {name: pool.submit(packed, part) for name, part in named}

        explanations = None
        if kind == "model":
            convergence, parts["classes"] = model_parts(source, n)
            main |= convergence | {"summary": source.describe()}
        elif kind == "sweep":
            main |= sweep_part(source) | {"summary": f"k = {', '.join(str(score.k) for score in source)}"}
        elif kind == "topics":
            main |= topics_part(source, n, examples, name)
        else:
            lists = source.entry_neighbours(n)
            if kind == "thesaurus":  # Its explanations take as long as all the rest.
                explanations = pool.submit(pack, explanation_parts(source, lists, examples))
            review, parts["exported"] = review_parts(source, judgements, path, since, encoding)
            main |= review | word_part(source, lists) | {"summary": source.describe()}
            if kind == "network":
                parts["links"] = link_part(source)
            elif source.ambiguous:
                parts["senses"] = sense_part(source, examples)
        packing = pack(parts.items()) | (explanations.result() if explanations else {})
    texts = {name: future.result() for name, future in packing.items()}
    with write_text(path) as file:
        file.write(assembled(main["title"], texts, kind == "topics"))
    return "sentences0" in texts or (kind == "topics" and examples and quotes_texts(source))


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def assembled(title: str, parts: dict[str, str], of_topics: bool) -> str:
    script = "\n".join(_asset(f"{name}.js") for name in (_TOPIC_SCRIPTS if of_topics else _SCRIPTS).split())
    return Template(_asset("topics.html" if of_topics else "page.html")).substitute(
        title=escape(title).encode(errors="replace").decode(),  # a file's name need not be UTF-8
        style=_asset("page.css") + (_asset("topics.css") if of_topics else ""),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        parts="\n".join(
            f'<script type="text/plain" id="part-{name}">{text}</script>' for name, text in parts.items()
        ),
    )
