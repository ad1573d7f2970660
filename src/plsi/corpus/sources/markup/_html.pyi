from collections.abc import Callable
from enum import IntEnum

class Kind(IntEnum):
    PLAIN = 0
    HIDDEN = 1
    ASIDE = 2
    SECTION = 3
    MAIN = 4
    HEADING = 5
    LINK = 6
    CODE = 7
    RAISED = 8
    END = 9
    EMPTY = 10

def visible_text(
    html: bytes, element: Callable[[bytes], tuple[bytes, int, bool]], of_code: Callable[[str], str]
) -> str: ...
