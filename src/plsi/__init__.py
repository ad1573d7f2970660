"""Fast PLSI, and thesauri and semantic networks from your own text."""

from importlib import import_module as _import_module
from importlib.util import find_spec as _find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plsi.corpus import triples
    from plsi.loading import load
    from plsi.model.estimator import PLSI
    from plsi.model.fitting import fit
    from plsi.network import Network
    from plsi.thesaurus import Thesaurus

__version__ = "0.1.0"
__all__ = ["PLSI", "Network", "Thesaurus", "fit", "load", "triples"]
if not _find_spec("sklearn"):  # or help(plsi) and `import *` would fail for want of an extra
    __all__.remove("PLSI")

# Imported on first use: a look-up must not wait for SciPy, nor a fit for scikit-learn.
_HOMES = {
    "PLSI": "plsi.model.estimator",
    "Network": "plsi.network",
    "Thesaurus": "plsi.thesaurus",
    "fit": "plsi.model.fitting",
    "load": "plsi.loading",
    "triples": "plsi.corpus",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plsi' has no attribute {name!r}")
    return getattr(_import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
