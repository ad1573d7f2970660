"""How a network is built."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from inspect import signature
from typing import Any

from plsi.corpus import UPOS, Corpus
from plsi.errors import InputError, whole_number
from plsi.network.weights import ALPHA, Gain, checked_activation

NODES = 3000
WINDOW = 41  # This is the paper's.
NEIGHBOURS = 50  # The paper's measures keep a list of so many for each word.
MAX_WINDOW = 10_000
MEASURES = ("cosine", "sim", "csim")
WEIGHTS = ("mixed", "sim")


@dataclass(frozen=True, kw_only=True)
class Options:
    """`measure` is the one choice between the default network and the paper's.

    The paper's measures, sim and csim, count the parser's lemmas as they come: no terms, and all repeats.
    """

    nodes: int | None = None  # default: NODES, or the whole of a word list
    pos: Sequence[str] = ("NOUN", "PROPN", "VERB", "ADJ")  # of the content words
    terms: bool | None = None  # default: follows the measure
    repeats: bool | None = None  # count a repeated sentence each time; default: follows the measure
    measure: str | None = None  # default: cosine, or sim if the weights are sim
    window: int | None = None  # only for sim and csim, as is the cutoff
    cutoff: int | None = None  # default: follows the corpus
    neighbours: int | None = None  # the longest list; the cosine needs no limit
    weights: str = "mixed"
    links: int | None = 80  # the strongest of each node; None keeps all
    alpha: float = ALPHA
    gain: Gain = "auto"

    def __post_init__(self) -> None:
        self._check()
        if self.measure is None:
            object.__setattr__(self, "measure", "sim" if self.weights == "sim" else "cosine")
        if not self.follows_paper and (self.window is not None or self.cutoff is not None):
            raise InputError(
                "window and cutoff are for the measures sim and csim, which also leave out terms and count "
                'repeated sentences; to choose that, say --measure sim (measure="sim")'
            )
        if self.terms is None:
            object.__setattr__(self, "terms", not self.follows_paper)
        if self.repeats is None:
            object.__setattr__(self, "repeats", self.follows_paper)

    def _check(self) -> None:
        for name, low in (("nodes", 1), ("cutoff", 0), ("links", 0), ("neighbours", 1)):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), low, 2**31)
        if self.window is not None:
            whole_number("window", self.window, 2, MAX_WINDOW)
        if self.measure not in (None, *MEASURES):
            raise InputError(f"measure must be {' or '.join(MEASURES)}, not {self.measure!r}")
        if self.weights not in WEIGHTS:
            raise InputError(f"weights must be {' or '.join(WEIGHTS)}, not {self.weights!r}")
        if not (isinstance(self.pos, list | tuple) and self.pos and all(tag in UPOS for tag in self.pos)):
            raise InputError(f"pos must list tags from {', '.join(UPOS)}, not {self.pos!r}")
        checked_activation(self.alpha, self.gain)

    @property
    def follows_paper(self) -> bool:
        return self.measure != "cosine"


def split_options(given: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
    """The network's own options, and those that say how to read the corpus."""
    own = [field.name for field in fields(Options)]
    reading = {name: value for name, value in given.items() if name not in own}
    for name in reading.keys() - signature(Corpus).parameters.keys():
        raise InputError(
            f"a network has no option {name}; it has words, term_list, mapping, {', '.join(own)}"
        )
    return Options(**{name: value for name, value in given.items() if name in own}), reading
