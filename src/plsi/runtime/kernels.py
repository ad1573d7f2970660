"""Choose among the builds of each vector kernel.

`kernels.em` is `_em.pyx` as built for the widest instruction set that this CPU runs, or for the one that
PLSI_KERNEL names. Look the attribute up at each call, so that `use` takes effect.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from plsi import _cpu
from plsi.errors import InputError

if TYPE_CHECKING:
    from plsi import _activation, _association, _clusters, _em, _linear, _neighbours, _vectors

    activation = _activation
    association = _association
    clusters = _clusters
    em = _em
    linear = _linear
    neighbours = _neighbours
    vectors = _vectors


def available() -> list[str]:
    """The variants that were built and that this CPU can run, fastest first."""
    return [*(name for name in _cpu.instruction_sets() if find_spec(f"plsi._em_{name}")), "baseline"]


def use(name: str) -> None:
    """Switch every kernel to the variant `name`."""
    global variant
    if name not in available():
        raise InputError(f"PLSI_KERNEL={name} cannot run here; choose from {', '.join(available())}")
    variant = name


variant: str
use(os.environ.get("PLSI_KERNEL", "").lower() or available()[0])


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_"):
        raise AttributeError(name)
    return import_module(f"plsi._{name}" if variant == "baseline" else f"plsi._{name}_{variant}")
