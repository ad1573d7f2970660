"""Users' text stays text in a terminal, which would otherwise obey the control codes in it."""

import re
from typing import IO, Any

# All but the tab and the line feed; and the marks that turn the direction of writing.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """With each control code spelt out, in a form that means the same inside JSON."""
    return _CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", text)


class Printable:
    """A text stream that writes only what is `printable`."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(printable(text))

    def writelines(self, lines: Any) -> None:
        self._stream.writelines(map(printable, lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
