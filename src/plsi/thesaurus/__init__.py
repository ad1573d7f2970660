"""Words compared by their latent classes, after Hagiwara, Ogawa and Toyama, and by other evidence."""

from plsi.lexicon import UnknownWord
from plsi.thesaurus.thesaurus import Thesaurus

__all__ = ["Thesaurus", "UnknownWord"]
