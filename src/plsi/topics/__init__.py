"""Topics: what the documents of a corpus are about (docs/guide/topics.md)."""

from plsi.topics.topics import Topics

__all__ = ["Topics"]
