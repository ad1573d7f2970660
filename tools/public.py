"""The names that users may rely on."""

import inspect
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, NamedTuple

PACKAGES = ["plsi", "plsi.corpus", "plsi.export", "plsi.evaluation"]  # Their __all__ is public.
OTHERS = [
    "plsi.model.fitted.Model",
    "plsi.model.scores.Score",
    "plsi.encoder.Encoder",
    "plsi.matrix.packed.pack",
    "plsi.errors.InputError",
    "plsi.errors.MissingExtra",
    "plsi.errors.PlsiWarning",
    "plsi.thesaurus.UnknownWord",
]
# Other parts of the package call these members, and users have no need to.
FOR_PLSI_ITSELF = {
    "checked",
    "contents",
    "example_codes",
    "from_archive",
    "parse",
    "parse_share",
    "report_empty",
    "require_trees",
    "without_addresses",
    "without_trees",
}


class Public(NamedTuple):
    name: str
    value: Any  # A property stands for the function that computes it.
    is_property: bool = False

    @property
    def docstring(self) -> str:
        """A method may inherit it. The signature that a dataclass or a named tuple is given is none."""
        text = self.value.__doc__ if inspect.isclass(self.value) else inspect.getdoc(self.value)
        return "" if not text or text.startswith(f"{self.value.__name__}(") else inspect.cleandoc(text)

    def members(self) -> Iterator["Public"]:
        """The methods and properties that plsi gives a class."""
        for name, member in inspect.getmembers_static(self.value) if inspect.isclass(self.value) else ():
            owner = next((base for base in self.value.__mro__ if name in vars(base)), object)
            if name.startswith("_") or name in FOR_PLSI_ITSELF or not owner.__module__.startswith("plsi"):
                continue
            full_name = f"{self.value.__name__}.{name}"
            # A property that has no docstring is described by the one that it overrides.
            versions = [vars(base)[name] for base in self.value.__mro__ if name in vars(base)]
            member = next((one for one in versions if one.__doc__), member)
            if isinstance(member, property):
                yield Public(full_name, member.fget, is_property=True)
            elif isinstance(member, cached_property):
                yield Public(full_name, member.func, is_property=True)
            elif inspect.isroutine(method := getattr(self.value, name, None)) and hasattr(method, "__name__"):
                yield Public(full_name, method)


def top_level() -> list[Public]:
    """The functions and classes, each under its shortest name."""
    listed = [f"{package}.{name}" for package in PACKAGES for name in import_module(package).__all__]
    found: dict[Any, Public] = {}
    for name in [*listed, *OTHERS]:
        if callable(value := resolve_name(name)):
            found.setdefault(value, Public(name, value))
    return list(found.values())


def everything() -> list[Public]:
    return [one for public in top_level() for one in (public, *public.members())]
