"""What a long command needs under a scheduler: ranks, signals, a plain log and a summary."""

import argparse
import json
import logging
import platform
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from plsi import __version__
from plsi.cli.common import note, say_what_was_read
from plsi.cli.outputs import check_outputs
from plsi.io.outputs import check_output, write_text
from plsi.runtime import kernels
from plsi.runtime.group import Group, group_of, world
from plsi.runtime.memory import format_bytes, peak_memory
from plsi.runtime.stopping import Stopped, noting_signals
from plsi.terminal import Printable

log = logging.getLogger("plsi")


def add_reports(parser: argparse.ArgumentParser) -> Any:
    """By itself, for a command that runs on one rank and cannot resume."""
    options = parser.add_argument_group("batch jobs")
    options.add_argument(
        "--log", action="store_true", help="timestamped lines on standard error, and no bars"
    )
    options.add_argument("--summary", metavar="FILE", help="write parameters, timings and the result as JSON")
    return options


def add_batch(parser: argparse.ArgumentParser, checkpoint: str | None = None) -> Any:
    """`checkpoint` is FILE or FOLDER. A command without one keeps its finished work by itself."""
    options = add_reports(parser)
    if checkpoint:
        options.add_argument(
            "--checkpoint",
            metavar=checkpoint,
            help="resume from here; saved at intervals, and on SIGTERM or SIGUSR1 (then: exit status 75)",
        )
        options.add_argument("--checkpoint-interval", type=float, metavar="SECONDS", help="default: 600")
    options.add_argument(
        "--mpi", action="store_true", help="share the work among the ranks of mpirun or srun"
    )
    return options


@dataclass
class Job:
    comm: Any
    group: Group
    logs: bool
    seconds: dict[str, float] = field(default_factory=dict)
    result: dict[str, Any] = field(default_factory=dict)
    read: dict[str, Any] | None = None  # the report of its corpus

    @property
    def progress(self) -> bool | None:
        return None if self.leads and not self.logs else False

    @property
    def leads(self) -> bool:
        """Whether this is the process that writes and prints."""
        return self.group.rank == 0

    def say(self, message: str) -> None:
        if self.leads:
            log.info("%s", message) if self.logs else note(message)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        log.info("%s: started", name)
        began = time.monotonic()
        try:
            yield
        finally:
            self.seconds[name] = round(time.monotonic() - began, 3)
        log.info("%s: done in %.2f s, peak memory %s", name, self.seconds[name], format_bytes(peak_memory()))


@contextmanager
def _logging(enabled: bool) -> Iterator[None]:
    handler, level = logging.StreamHandler(Printable(sys.stderr)), log.level
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    if enabled:
        log.addHandler(handler)
        log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            if enabled:
                warnings.showwarning = lambda message, *_, **__: log.info("warning: %s", message)
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _write_summary(
    args: argparse.Namespace, job: Job, ending: BaseException | None, peaks: list[int]
) -> None:
    from importlib.metadata import version

    summary = {
        "status": "done" if ending is None else "stopped" if isinstance(ending, Stopped) else "failed",
        "error": str(ending) if isinstance(ending, Exception) else None,
        "parameters": {name: value for name, value in vars(args).items() if name != "run"},
        "versions": {
            "plsi": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "scipy": version("scipy"),
            "kernel": kernels.variant,
        },
        "ranks": job.group.size,
        "seconds": job.seconds,
        "peak_memory_bytes": max(peaks),
        "read": job.read,
        "result": job.result,
    }
    with write_text(args.summary) as file:
        strict = json.loads(json.dumps(summary, default=str), parse_constant=str)  # JSON has no NaN
        file.write(json.dumps(strict, indent=2) + "\n")


@contextmanager
def batch_job(args: argparse.Namespace, *inputs: str | None) -> Iterator[Job]:
    """Run a command's work. However it ends, it ends so on every rank, and only rank 0 speaks of it."""
    comm = world() if getattr(args, "mpi", False) else None
    group = group_of(comm)
    job = Job(comm, group, args.log)
    resumable = bool(getattr(args, "checkpoint", "mpi" in args))
    began, writable = time.monotonic(), False
    ending: BaseException | None = None
    # A rank that has done its part, and waits for the others, must not die of a signal.
    with _logging(args.log and job.leads), noting_signals(resumable) as too_late:
        try:
            with group.together(), noting_signals(resumable, stop_at_once=True):
                check_outputs(args, *inputs)
                if args.summary and job.leads:
                    check_output(args.summary, force=args.force)
                    writable = True
                log.info("plsi %s, %s kernels, %d rank(s)", __version__, kernels.variant, group.size)
                yield job
                if job.leads:
                    sys.stdout.flush()
                    job.read = say_what_was_read(args, job.say)
        except (Exception, KeyboardInterrupt, Stopped) as error:
            ending = error
        vars(args).pop("report", None)
        job.seconds["total"] = round(time.monotonic() - began, 3)
        peaks = group.collect(peak_memory())
        if writable:
            _write_summary(args, job, ending, peaks)
        if isinstance(ending, Stopped):
            job.say("stopped by a signal; run the same command again to resume")
        too_late.clear()
        if ending:
            log.info("ended after %.2f s", job.seconds["total"])
            raise ending if job.leads or isinstance(ending, Stopped) else SystemExit(1)
