"""The thesaurus of Hagiwara, Ogawa and Toyama: nouns compared by their latent classes (docs/thesaurus.md)."""

from plsi.lexicon import UnknownWord
from plsi.thesaurus.thesaurus import Thesaurus

__all__ = ["Thesaurus", "UnknownWord"]
