"""List the benchmarks, or run one: `python -m benchmarks [NAME [ARGUMENT...]]`."""

import ast
import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parent


def programs() -> dict[str, Path]:
    """The files that can be run, by name. A folder's `__main__.py` has the folder's name."""
    paths = [path for path in sorted(ROOT.glob("*/*.py")) if '== "__main__"' in path.read_text("utf-8")]
    return {path.parent.name if path.stem == "__main__" else path.stem: path for path in paths}


def summary(path: Path) -> str:
    docstring = ast.get_docstring(ast.parse(path.read_text("utf-8"))) or ""
    return docstring.partition("\n")[0]


def main() -> None:
    found = programs()
    if len(sys.argv) == 1:
        for name, path in found.items():
            print(f"{path.parent.name:<11}{name:<20}{summary(path)}")
        return
    name = sys.argv.pop(1)
    if name not in found:
        sys.exit(f"there is no benchmark {name}; `python -m benchmarks` lists them")
    path = found[name]
    runpy.run_module(f"benchmarks.{path.parent.name}.{path.stem}", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
