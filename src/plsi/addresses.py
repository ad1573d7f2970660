"""Strings that can identify a person: addresses, links, paths and long numbers. Names cannot be told so."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

_MASK = "[…]"
_ADDRESSES = r"""
      (?<![\w.+%-]) [\w.+%-]*+ @ \w (?:[\w.@-]*\w)?                    # e-mail, or a user's handle
    | (?<![a-z0-9+]) (?:[a-z][a-z0-9+]*+:// | www\.) [^\s<>"]*[\w/]    # URL
    | (?<!\w) (?:/home | /Users | [a-z]:\\Users) [/\\] [^\s<>"]*\w     # a path with a user's name
    | (?<!\w) (?<!\d[.-]) \d{1,3} (?:\.\d{1,3}){3} (?![\d.]?\d)        # IPv4
    | (?<!\w) [23f][\da-f]{3} (?: (?::[\da-f]{1,4}){7}                  # IPv6, in full or shortened
        | (?::[\da-f]{1,4}){0,6} : (?::[\da-f]{1,4}){1,6} ) (?!\w)
    | (?P<number> (?<!\d) \+? \(? (?: \d (?:[^\w\s:,]{1,2}+\s? | \s{1,2}+[^\w\s]?\s? | [,_])?+ ){6,} \d )
"""
# The last part of a host's name may as well end a file's name, or begin a sentence that lacks its space.
_FILE_TYPES = "py|js|ts|md|sh|rs|rb|cc|so|gz|xz|cs|go|db"
_DOMAINS = "com|org|net|edu|gov|mil|info|biz|app|dev|xyz|online|site|shop|store|blog|page|link|tech|cloud"
_HOST = rf"(?<![\w-]) (?<!\w\.) (?:[^\W_][\w-]{{0,62}}+\.(?=\w)){{1,9}}+ (?!(?:{_FILE_TYPES})\b)"
_LINK = rf"""{_HOST} [a-z]{{2,12}}+ (?::\d++)? [/?] [^\s<>"]*\w"""
_BARE_HOST = rf"{_HOST} (?:{_DOMAINS} | (?-i:[a-z]{{2}})) \b"
_FLAGS = re.VERBOSE | re.IGNORECASE
# In a vocabulary, os.path and java.net are words. In a quotation it costs little to mask them too.
_IN_WORDS = re.compile(rf"{_ADDRESSES} | {_LINK} | {_HOST} (?:com|org|edu|gov) \b", _FLAGS)
_IN_TEXT = re.compile(f"{_ADDRESSES} | {_LINK} | {_BARE_HOST}", _FLAGS)
# Seven digits or more that are a date, a span of years or an amount.
_HARMLESS = re.compile(
    r"""\(? (?: (?: [12]\d{3} ([-/.]) [01]?\d \1 [0-3]?\d | [0-3]?\d ([-/.]) [0-3]?\d \2 [12]\d{3} )
    (?:,?\ \d\d?)?
    | (?:1\d|20)\d\d \ ?[-–/]\ ? (?:1\d|20)\d\d | \d{1,3} (?:,\d{3}){1,3} (?:\.\d\d?)? )""",
    re.VERBOSE,
)
# Every address has one of these signs, which all begin with one set of characters and so are quick to find.
_SIGN = re.compile(
    r"""[\d@/\\.:] (?:
          (?<=[@/\\]) | (?<=:) [\da-fA-F]{0,4}+: | (?<=\.) [^\W\d]{2} | (?<=[wW]{3}\.)
        | (?<=\d) (?: (?:[\W_]{0,4}+\d){6} | \.\d{1,3}\.\d )
    )""",
    re.VERBOSE,
)
_HINT = re.compile(r"[\d@/\\]|www\.", re.IGNORECASE)


def _is_harmless(found: re.Match[str]) -> bool:
    return bool(found["number"] and _HARMLESS.fullmatch(found[0]))


def is_address(word: str) -> bool:
    """Whether `word` is one or holds one. It is then no headword, node or context, however common."""
    if word.isalpha() or not _SIGN.search(word):
        return False
    return not all(map(_is_harmless, _IN_WORDS.finditer(word)))


def listable(rare: Mapping[str, int]) -> dict[str, int]:
    """Among the words that were too rare to keep, anything with a digit or a slash may be an identifier."""
    return {word: count for word, count in rare.items() if word.isalpha() or not _HINT.search(word)}


def masked(sentence: str) -> str:
    if not _SIGN.search(sentence):
        return sentence
    return _IN_TEXT.sub(lambda found: found[0] if _is_harmless(found) else _MASK, sentence)


def shown_keys(keys: Iterable[str]) -> list[str]:
    """Ids or categories, for a page that gets passed around: masked, and numbered so that they stay apart."""
    shown: dict[str, str] = {}
    uses: Counter[str] = Counter()
    keys = list(keys)
    for key in dict.fromkeys(keys):
        text = masked(key)
        uses[text] += 1
        shown[key] = key if text == key else f"{text} {uses[text]}"
    return [shown[key] for key in keys]
