"""Put the page's markup, style, scripts and data into one file."""

import base64
import hashlib
import json
import os
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from plsi.errors import InputError, whole_number
from plsi.export.source import opened, paths_among
from plsi.io.files import StrPath, check_writable
from plsi.io.text import write_text
from plsi.page.model import model_parts
from plsi.page.network import link_part
from plsi.page.packing import Part, packed
from plsi.page.thesaurus import class_part, evidence_parts
from plsi.page.words import word_lists
from plsi.runtime.threads import resolve_threads
from plsi.similarity.judgements import JudgementRows, Judgements
from plsi.similarity.words import SimilarWords

MAX_NEIGHBOURS = 1000
_ASSETS = Path(__file__).with_name("assets")
# They share one scope, and each uses only those before it while loading.
_SCRIPTS = """dom parts lexicon decisions chart graph explanation activation
    words classes review text convergence main"""


def view(
    source: Any,
    path: StrPath,
    *,
    n: int = 20,
    title: str | None = None,
    examples: bool = True,
    judgements: JudgementRows | None = None,
    text: str | None = None,
    encoding: str | None = None,
) -> bool:
    """Write a page for a thesaurus, a network or a model, or for the one saved in a file.

    It lists `n` neighbours of a word, or `n` rows and columns of a model's class. With `examples`, a
    thesaurus's page quotes sentences of the corpus; the result says whether it does. A review goes on from
    `judgements`, a file (in `encoding`) or rows. A network's page opens on `text`.
    """
    from concurrent.futures import ThreadPoolExecutor

    n = whole_number("n", n, 1, MAX_NEIGHBOURS)
    check_writable(path, *paths_among(source, judgements))
    name = Path(source).name if paths_among(source) else None
    source = opened(source, "thesaurus", "network", "model")
    kind = source.kind
    if text is not None and kind != "network":
        raise InputError(f"a text can be shown only for a network, and this is a {kind}")
    if text is not None and not isinstance(text, str):
        raise InputError(f"text must be a string, not a {type(text).__name__}")
    if judgements is not None and kind == "model":
        raise InputError("a model has no pairs to judge")

    main: Part = {"kind": kind, "title": title or name or kind, "text": text}
    parts = {"main": main}
    if kind == "model":
        convergence, parts["classes"] = model_parts(source, n)
        main |= convergence | {"summary": source.describe()}
    else:
        review = _review(source, judgements, encoding)
        words, ids = word_lists(source, n)
        main |= words | review | {"summary": source.describe()}
        if kind == "network":
            parts["links"] = link_part(source)
        else:
            parts |= {"classes": class_part(source.classes)} if source.classes else {}
            parts |= evidence_parts(source.evidence, ids, examples) if source.evidence else {}
    with ThreadPoolExecutor(resolve_threads()) as pool:
        texts = dict(zip(parts, pool.map(packed, parts.values()), strict=True))
    with write_text(path) as file:
        file.write(_page(main["title"], texts))
    return "sentences0" in parts


def _review(source: SimilarWords, judgements: JudgementRows | None, encoding: str | None) -> Part:
    """Earlier judgements, in the source's spellings, and the name that the browser keeps new ones under."""
    judged = Judgements.of(judgements, source.lexicon, encoding)
    return {
        "judgements": [
            (*pair, grade) for pair, grade in zip(judged.pairs, judged.grades.tolist(), strict=True)
        ],
        "judgedAt": max(
            (1000 * os.path.getmtime(file) for file in paths_among(judgements) if file != "-"), default=0
        ),
        "identity": hashlib.sha256(json.dumps([source.kind, source.lexicon.words]).encode()).hexdigest()[:12],
    }


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _page(title: str, parts: dict[str, str]) -> str:
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS.split())
    return Template(_asset("page.html")).substitute(
        title=escape(title).encode(errors="replace").decode(),  # a file's name need not be UTF-8
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        parts="\n".join(
            f'<script type="text/plain" id="part-{name}">{text}</script>' for name, text in parts.items()
        ),
    )
