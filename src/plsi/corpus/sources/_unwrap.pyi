from collections.abc import Callable
from enum import IntEnum

class Joint(IntEnum):
    SPACE = ...
    NOTHING = ...
    NO_HYPHEN = ...

def unwrap(
    text: str,
    blank_lines: bool,
    limit: int,
    joint: Callable[[str, str], Joint],
    finish: Callable[[str, list[int]], list[str]],
) -> list[str]: ...
