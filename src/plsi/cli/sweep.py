"""`plsi fit` with several numbers of classes."""

import argparse
import csv
from typing import Any

from plsi.cli.batch import Job
from plsi.errors import InputError
from plsi.io.outputs import check_output, write_text
from plsi.io.text import format_suffix
from plsi.matrix.labelled import Labelled
from plsi.model.scores import QUESTIONS, Sweep

_PAGES, _SEPARATORS = (".html", ".htm"), {".tsv": "\t", ".csv": ","}


def is_sweep(args: argparse.Namespace) -> bool:
    return isinstance(args.k, list)


def is_for_scores(args: argparse.Namespace) -> bool:
    """Whether the output is a page or a table of a sweep's scores, and not a model."""
    return is_sweep(args) and format_suffix(args.output or "") in (*_PAGES, *_SEPARATORS)


def check_sweep(args: argparse.Namespace, inputs: list[str]) -> None:
    """Refuse the options that do not go with one k, or with several."""
    if not is_sweep(args):
        if args.runs is not None:
            raise InputError("--runs is for comparing several k, such as -k 20,50,100")
        if not (args.output or args.dry_run):
            raise InputError("name the model to write with -o")
        return
    if args.mpi or args.checkpoint or args.init not in (None, "random"):
        raise InputError("several k cannot be compared with --mpi, --checkpoint or a model as --init")
    if (args.top or args.factors) and (not args.output or is_for_scores(args)):
        raise InputError("--top and --factors describe one model; name it with -o, such as -o model.plsi")
    if is_for_scores(args):
        check_output(args.output, *inputs, force=args.force)


def run_sweep(args: argparse.Namespace, job: Job, given: Labelled, **options: Any) -> Sweep:
    """Score each k, and print and write the scores."""
    from plsi.model.sweeping import sweep  # A single fit does not wait for SciPy's import.

    if args.runs is not None:
        options["runs"] = args.runs
    with job.stage("sweep"):
        scores = sweep(given, args.k, n_threads=args.threads, progress=job.progress, **options)
    job.result["sweep"] = [score._asdict() for score in scores]
    if not args.json:
        print(scores, flush=True)
        for name, question in QUESTIONS.items():
            job.say(f"{name}: {question}")
    if is_for_scores(args):
        _write(scores, args.output, args.force)
    return scores


def _write(scores: Sweep, path: str, force: bool) -> None:
    if separator := _SEPARATORS.get(format_suffix(path)):
        with write_text(path) as file:
            csv.writer(file, delimiter=separator, lineterminator="\n").writerows([scores.table()[0], *scores])
    else:
        from plsi.page.writing import view

        view(scores, path, force=force)
