"""Time every public function and command, with peak memory (docs/results/everything.md). For Linux.

    python -m benchmarks everything [PART...] [--inputs small large] [--keep FOLDER]

It needs the bench and spacy extras, WordNet and en_core_web_sm, and writes its inputs itself.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.everything.report import PARTS, report

INPUTS = list(dict.fromkeys(name for own in PARTS.values() for name in own))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {' '.join(PARTS)}")
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs and the results there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.parts or PARTS:
            if names := [name for name in PARTS[part] if name in args.inputs]:
                report(part, names, (args.keep or Path(scratch)).resolve())


if __name__ == "__main__":
    main()
