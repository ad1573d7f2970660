"""What happens between iterations: progress, log lines, checkpoints, and stopping on a signal."""

import logging
import math
import time
from dataclasses import dataclass
from typing import Any

from plsi.model.checkpoint import Checkpoint
from plsi.model.em import Em
from plsi.model.state import State
from plsi.runtime.group import Group
from plsi.runtime.stopping import Stopped

_LOG_INTERVAL = 10.0

log = logging.getLogger("plsi")


@dataclass
class Watcher:
    bar: Any
    checkpoint: Checkpoint | None
    signals: list[int]
    group: Group
    logged: float = -math.inf

    def after_iteration(self, state: State, em: Em) -> None:
        phase = state.run or state.search
        assert phase
        stage = f"{'fitting at' if state.run else 'trying'} beta {phase.beta:g}"
        self.bar.set_description_str(stage, refresh=False)
        self.bar.set_postfix_str(f"objective {phase.objective:.5f}", refresh=False)
        self.bar.update()
        if time.monotonic() > self.logged + _LOG_INTERVAL:
            self.logged = time.monotonic()
            log.info("%s: iteration %d, objective %.6f", stage, phase.iterations, phase.objective)
        if self.checkpoint:
            votes = self.group.collect((bool(self.signals), self.checkpoint.is_due()))
            stop, due = map(any, zip(*votes, strict=True))
            if stop or due:
                self.checkpoint.save(state, *em.state())
            if stop:
                raise Stopped
