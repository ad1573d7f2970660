"""Write a result for another tool (docs/export.md), or as a page to explore (docs/view.md)."""

from plsi.export.page.writing import view
from plsi.export.report import Report
from plsi.export.writing import FORMATS, write

__all__ = ["FORMATS", "Report", "view", "write"]
