"""Write a result for another tool, or as a page to explore."""

from typing import TYPE_CHECKING

from plsi.export.report import Report
from plsi.export.writing import FORMATS, write
from plsi.lazy import lazy_names

if TYPE_CHECKING:
    from plsi.page.writing import view

__all__ = ["FORMATS", "Report", "view", "write"]
__getattr__ = lazy_names(__name__, {"view": "plsi.page.writing"})
