"""Strings that can identify a person, which no saved file keeps: addresses, paths and long numbers."""

import re
from collections.abc import Mapping

_ADDRESS = re.compile(
    r"""
      (?<![\w.+%-]) [\w.+%-]*+ @ \w (?:[\w.@-]*\w)?                    # e-mail, or a user's handle
    | (?<![a-z0-9+]) (?:[a-z][a-z0-9+]*+:// | www\.) [^\s<>"]*[\w/]    # URL
    | (?<!\w) (?:/home | /Users | [a-z]:\\Users) [/\\] [^\s<>"]*\w     # a path with a user's name
    | (?<!\d) \+? \(? (?:\d[ ().-]{0,2}+){8,} \d                       # telephone, account or card
    | (?<!\w) (?<!\d[.-]) (?:\d{3}-\d{4}\b | \d{1,3} (?:\.\d{1,3}){3})  # local telephone, or IP
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Every address has one of these signs, which all begin with one set of characters and so are quick to find.
_SIGN = re.compile(
    r"""[\d@/\\.] (?:
          (?<=[@/\\]) | (?<=[wW]{3}\.)
        | (?<=\d) (?: (?:[ ().-]{0,2}+\d){6} | \.\d{1,3}\.\d )
    )""",
    re.VERBOSE,
)
_HINT = re.compile(r"[\d@/\\]|www\.", re.IGNORECASE)


def is_address(word: str) -> bool:
    """Whether `word` is one or holds one. It is then no headword, node or context, however common."""
    return not word.isalpha() and bool(_ADDRESS.search(word))


def listable(rare: Mapping[str, int]) -> dict[str, int]:
    """Among the words that were too rare to keep, anything with a digit or a slash may be an identifier."""
    return {word: count for word, count in rare.items() if word.isalpha() or not _HINT.search(word)}


def masked(sentence: str) -> str:
    return _ADDRESS.sub("[…]", sentence) if _SIGN.search(sentence) else sentence
