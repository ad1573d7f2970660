"""A network's links as they are stored, and how they are scaled so that activation fades."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from plsi.errors import InputError, real_number
from plsi.io.storage import Archive
from plsi.matrix.csr import MIN_COUNT, Csr
from plsi.matrix.rows import only
from plsi.matrix.saved import csr_members, load_csr
from plsi.network.activation import OVERFLOW, Rule, spectral_radius
from plsi.similarity.lists import Floats

Gain = float | Literal["auto"] | None
ALPHA = 0.5
AUTO_GAIN = 0.7  # At a greater share of 1 - alpha, a text's activation spreads far beyond its subject.


def checked_activation(alpha: float, gain: Gain) -> tuple[float, float | None]:
    alpha = real_number("alpha", alpha, 0, 1)
    if gain is None:
        return alpha, None
    gain = round(AUTO_GAIN * (1 - alpha), 12) if gain == "auto" else real_number("gain", gain, 0)
    if alpha + gain >= 1:
        raise InputError(f"activation would diverge: alpha + gain is {alpha + gain:g}, and must be under 1")
    return alpha, gain


@dataclass(frozen=True)
class Weights:
    """K = links * gain / radius, or the links as they are if `gain` is None."""

    links: Csr  # row i holds the links into node i
    radius: float  # the links' spectral radius, or a bound on it
    energy: Floats
    alpha: float
    gain: float | None

    @classmethod
    def of(cls, links: Csr, alpha: float, gain: float | None, n_threads: int) -> "Weights":
        """Links of any strength, and an energy of 1 for every word."""
        links = only(links, links.data >= MIN_COUNT)  # the least that a saved matrix may hold
        # Without loops the radius is 0, and no guide. In a symmetric network it is never under this mean.
        mean_inflow = links.data.sum(dtype=np.float64) / max(1, np.count_nonzero(np.diff(links.indptr)))
        radius = max(spectral_radius(links, n_threads), float(mean_inflow))
        return cls(links, radius, np.ones(links.n_columns, np.float32), alpha, gain)

    @cached_property
    def rule(self) -> Rule:
        scale = 1.0 if self.gain is None or not self.radius else self.gain / self.radius
        data = np.multiply(self.links.data, scale, dtype=np.float64).astype(np.float32)
        return Rule(replace(self.links, data=data), self.energy, self.alpha)

    @property
    def fading_rule(self) -> Rule:
        """The rule, for whatever needs activation to fade."""
        if self.gain is None and self.rule.depth is None:
            raise InputError(
                f"activation diverges on the raw weights: alpha {self.alpha:g} plus their spectral radius "
                f"{self.radius:.4g} must be well under 1; give a gain, or take a short trace"
            )
        return self.rule

    def members(self) -> dict[str, Any]:
        settings = {"radius": self.radius, "alpha": self.alpha, "gain": self.gain}
        return {**csr_members(self.links, "links"), "energy": self.energy, "activation": settings}

    @classmethod
    def from_archive(cls, archive: Archive, n_nodes: int) -> "Weights":
        links, energy = load_csr(archive, "links", n_nodes), archive.array("energy")
        if links.shape[0] != n_nodes or energy.shape != (n_nodes,) or energy.dtype != np.float32:
            raise ValueError("the links do not match the words")
        if not (links.is_canonical() and ((energy >= 0) & (energy <= OVERFLOW)).all()):
            raise ValueError("a weight is out of order or out of range")
        settings = archive.json("activation")
        try:
            radius = real_number("radius", settings["radius"], 0)
            return cls(links, radius, energy, *checked_activation(settings["alpha"], settings["gain"]))
        except InputError as error:
            raise ValueError(error) from None
