"""Fast PLSI, and thesauri and semantic networks from your own text."""

from importlib.util import find_spec as _find_spec
from typing import TYPE_CHECKING

from plsi.lazy import lazy_names as _lazy_names

if TYPE_CHECKING:
    from plsi.corpus import triples
    from plsi.loading import load
    from plsi.model.estimator import PLSI
    from plsi.model.fitting import fit
    from plsi.model.holdout import split
    from plsi.model.sweeping import sweep
    from plsi.network import Network
    from plsi.thesaurus import Thesaurus
    from plsi.topics import Topics

__version__ = "0.3.0"
__all__ = ["PLSI", "Network", "Thesaurus", "Topics", "fit", "load", "split", "sweep", "triples"]
if not _find_spec("sklearn"):  # or help(plsi) and `import *` would fail for want of an extra
    __all__.remove("PLSI")

_HOMES = {
    "PLSI": "plsi.model.estimator",
    "Network": "plsi.network",
    "Thesaurus": "plsi.thesaurus",
    "Topics": "plsi.topics",
    "fit": "plsi.model.fitting",
    "load": "plsi.loading",
    "split": "plsi.model.holdout",
    "sweep": "plsi.model.sweeping",
    "triples": "plsi.corpus",
}
__getattr__ = _lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
