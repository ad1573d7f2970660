"""How far a fit has come: with the factors, all that a checkpoint holds."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from plsi.model.run import Run
from plsi.model.tuning import Probe, Steering


@dataclass
class State:
    searching: bool
    probes: list[Probe] = field(default_factory=list)
    steering: Steering | None = None
    run: Run | None = None  # on all the counts

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "State":
        run = Run(**saved["run"]) if saved["run"] else None
        steering = Steering(**saved["steering"]) if saved.get("steering") else None
        if saved["searching"] and run:  # one of release 0.1.0's probes, whose factors the search takes over
            steering, run = Steering(run.beta), None
        probes = [Probe(float(beta), float(perplexity)) for beta, perplexity, *_ in saved["probes"]]
        phases = [vars(phase) for phase in (run, steering) if phase]
        numbers = [number for phase in phases for name, number in phase.items() if name != "history"]
        counts = [run.k, run.window, 1 + run.annealing, 1 + run.length] if run else []
        if not (
            phases
            and all(abs(number) < 1e9 for number in numbers)
            and all(0 < beta <= 1 for beta in [*(phase["beta"] for phase in phases), *dict(probes)])
            and all(isinstance(count, int) and 0 < count < 2**31 for count in counts)
            and (not run or (isinstance(run.history, list) and all(abs(one) < 1e9 for one in run.history)))
        ):
            raise ValueError("the state of the fit is out of range")
        return cls(bool(saved["searching"]), probes, steering, run)


class Saved(NamedTuple):
    """A checkpoint's contents. It stays mapped for as long as they are held."""

    state: State
    arrays: dict[str, NDArray[Any]]
    reading: Callable[[], AbstractContextManager[None]]  # names the file if they prove unusable
