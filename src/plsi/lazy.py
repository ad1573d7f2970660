"""Import a package's public names on first use: a look-up must not wait for SciPy or a parser."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def lazy_names(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for `package` that finds its submodules, and each name of `homes` in its module."""

    def find(name: str) -> Any:
        if name in homes:
            return getattr(import_module(homes[name]), name)
        if name.isidentifier() and not name.startswith("_") and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find


class LazyFunction:
    """A class's static method that is the function of the same name in `module`.

    It lets users write `Thesaurus.build`, though the class that they query knows nothing of building.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        return getattr(import_module(self._module), self._name)


class LazyMethod(LazyFunction):
    """Likewise, a method: the function takes the instance first."""

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        return super().__get__(instance, owner).__get__(instance, owner)


def is_instance(value: Any, module: str, name: str) -> bool:
    """Whether it is of a class of a library, which can have made nothing unless it is imported already."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, getattr(library, name))
