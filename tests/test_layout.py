"""Imports point downwards, wherever in a file they stand, and between modules they never go round."""

import re
from graphlib import TopologicalSorter

import pytest

from tests.processes import ROOT

# Parts of one layer do not import each other.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"page"},
    {"evaluation", "export", "demo"},
    {"loading"},
    {"thesaurus", "network", "topics"},
    {"similarity", "encoder"},
    {"corpus"},
    {"model"},
    {"matrix", "lexicon"},
    {"io", "runtime"},
]
PACKAGE = ROOT / "src" / "plsi"
IMPORT = re.compile(
    r"^\s*(?:from (plsi[\w.]*) c?import (\([^)]*\)|.*)|c?import (plsi[\w.]*))"
    r"|import_module\(f?\"(plsi[\w.]*\w)",
    re.MULTILINE,
)
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
    for path in PACKAGE.rglob("*")
    if path.suffix in (".py", ".pyx", ".pxi")
}
# These only list, by name, what is imported when a user first asks for it.
LAZY = {"__init__", "export.__init__"}


def imports(text):
    """The modules of the package that `text` names, without "plsi."."""
    found = set()
    for source, names, whole, by_name in IMPORT.findall(text):
        parts = {f"{source}.{name}".removeprefix("plsi.") for name in re.findall(r"\w+", names)}
        found |= parts & SOURCES.keys() or {(source or whole or by_name).removeprefix("plsi.")}
    return found


def depth(module):
    part = module.partition(".")[0]
    return next((at for at, layer in enumerate(LAYERS) if part in layer), len(LAYERS))


def test_every_form_of_import_is_seen():
    text = """
import plsi.cli.main
from plsi import errors
def later():
    from plsi.model.fitted import (
        Model,
    )
    import_module("plsi.loading")
from plsi.corpus._strings cimport Vocabulary
"""
    assert imports(text) == {"cli.main", "errors", "model.fitted", "loading", "corpus._strings"}


def test_every_folder_has_a_layer():
    folders = {module.partition(".")[0] for module in SOURCES if "." in module}
    assert folders <= set.union(*LAYERS)


@pytest.mark.parametrize("module", sorted(SOURCES.keys() - LAZY))
def test_imports_point_downwards(module):
    own = module.partition(".")[0]
    others = {one for one in imports(SOURCES[module].read_text("utf-8")) if one.partition(".")[0] != own}
    if module.startswith("_"):
        others -= {"runtime.memory"}  # kernels allocate their scratch through it
    lowest = depth(module) == len(LAYERS)
    assert not {one for one in others if depth(one) < depth(module) + (not lowest)}


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports(path.read_text("utf-8")) for module, path in SOURCES.items()}
    TopologicalSorter(graph).prepare()
