"""How a thesaurus shows itself at the prompt and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from plsi.thesaurus.thesaurus import Thesaurus

_SHOWN = ("k", "beta", "runs", "measure", "threshold")
_SAMPLES = 5


def describe(thesaurus: "Thesaurus") -> str:
    """Such as "5,058 words, 5,027 contexts; recipe paper, k=100, beta=0.86"."""
    sizes = f"{len(thesaurus):,} words"
    if thesaurus.evidence:
        sizes += f", {len(thesaurus.evidence.contexts):,} contexts"
    parameters = thesaurus.meta.get("parameters", {})
    settings = [f"recipe {thesaurus.meta['recipe']}"] if "recipe" in thesaurus.meta else []
    settings += [f"{name}={parameters[name]}" for name in _SHOWN if parameters.get(name) is not None]
    return "; ".join(filter(None, [sizes, ", ".join(settings)]))


def as_text(thesaurus: "Thesaurus") -> str:
    return f"<Thesaurus of {describe(thesaurus)}>"


def as_html(thesaurus: "Thesaurus") -> str:
    """The summary, over the neighbours of the commonest words."""
    words, evidence = thesaurus.words, thesaurus.evidence
    order = np.argsort(-evidence.frequencies, kind="stable") if evidence else np.arange(len(words))
    rows = "".join(
        f"<tr><th>{escape(words[i])}</th><td style='text-align:left'>"
        + ", ".join(
            f"{escape(word)} <small>{score:.2f}</small>" for word, score in thesaurus.similar(words[i], 5)
        )
        + "</td></tr>"
        for i in order[:_SAMPLES]
    )
    return f"<p><b>Thesaurus</b> of {escape(describe(thesaurus))}</p><table>{rows}</table>"
