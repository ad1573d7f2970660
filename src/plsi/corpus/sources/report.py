"""Say what was read, so that a wrong column, language or file does not pass unseen."""

from collections.abc import Mapping
from typing import Any

from plsi.corpus.sources.columns import listed


def _counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def report_line(report: Mapping[str, Any]) -> str:
    """Such as "read 80 documents in 1 file, column 'text', language en, parser none; left out: nothing"."""
    documents = _counted(report["documents"], "document") if report["documents"] else "triples"
    parts = [f"read {documents}" + (f" in {_counted(report['files'], 'file')}" if report["files"] else "")]
    if columns := report["columns"]:
        parts.append(f"column{'s' * (len(columns) > 1)} {listed(columns)}")
    parts += [f"language {report['lang'] or 'not recorded'}", f"parser {report['parser'] or 'not recorded'}"]
    left_out = ", ".join(f"{cause} ({n:,})" for cause, n in report["left_out"].items())
    return f"{', '.join(parts)}; left out: {left_out or 'nothing'}"
