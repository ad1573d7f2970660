import ast

import pytest

from tests.processes import ROOT

LAYERS = [
    {"cli", "__main__"},
    {"evaluation", "export", "demo"},
    {"thesaurus", "network", "loading"},
    {"corpus"},
    {"model"},
    {"matrix", "lexicon"},
    {"io", "runtime"},
]
PACKAGE = ROOT / "src" / "plsi"


def depth(name):
    return next((at for at, layer in enumerate(LAYERS) if name in layer), len(LAYERS))


@pytest.mark.parametrize("part", sorted(set.union(*LAYERS)))
def test_imports_point_downwards(part):
    paths = list((PACKAGE / part).rglob("*.py")) or [PACKAGE / f"{part}.py"]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    used = {module.split(".")[1] for module in modules if module.startswith("plsi.")}
    assert not {name for name in used if depth(name) < depth(part)}
    assert part not in ("thesaurus", "network") or not {"thesaurus", "network"} <= used
