import argparse
import os
from typing import Any

from plsi.cli.batch import add_batch, batch_job
from plsi.cli.common import add_device, add_json, add_seed, add_threads, beta, print_json
from plsi.cli.counts_options import add_counts, counts_from
from plsi.cli.outputs import add_force, outputs_of
from plsi.cli.sweep import check_sweep, is_for_scores, is_sweep, run_sweep
from plsi.errors import InputError
from plsi.io.files import check_distinct, check_writable
from plsi.io.storage import check_savable
from plsi.loading import load
from plsi.matrix.files import size_of
from plsi.model.factors import prepare_factors, write_factors
from plsi.model.fitted import Model
from plsi.model.fitting import fit, gathered
from plsi.model.memory import needs_of_a_job
from plsi.model.scores import Sweep
from plsi.model.settings import MAX_ITER, TOL, Settings, check_settings
from plsi.runtime.memory import format_bytes, require_memory


def classes(text: str) -> int | str:
    return "auto" if text.strip().lower() == "auto" else int(text)


def classes_to_compare(text: str) -> int | str | list[int | str]:
    return list(map(classes, text.split(","))) if "," in text else classes(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_counts(parser)
    add(
        "-k",
        type=classes_to_compare,
        required=True,
        help="the number of latent classes, or auto; or several to compare, such as 20,50,100",
    )
    add("--runs", type=int, metavar="N", help="with several k: the fits of each (default: 2)")
    add("--beta", type=beta, default="auto", help="up to 1; default: auto, chosen by held-out tokens")
    add(
        "-o",
        "--output",
        metavar="MODEL",
        help="the model to write. With several k it is optional, and is the model that predicts best, "
        "or the scores as a page (.html) or a table (.tsv, .csv)",
    )
    add_force(parser)
    add("--init", metavar="MODEL", help="start from this model, or at random if it is 'random'")
    add("--max-iter", type=int, default=MAX_ITER, metavar="N", help=f"default: {MAX_ITER}")
    add("--tol", type=float, default=TOL, help=f"0 runs exactly --max-iter iterations (default: {TOL})")
    add("--no-accelerate", dest="accelerate", action="store_false", help="run the textbook iteration")
    add("--top", type=int, default=0, metavar="N", help="print each class's N most probable columns")
    add("--factors", metavar="FOLDER", help="also write the factors there, as labelled TSV tables")
    add_seed(parser)
    add_threads(parser)
    add_device(parser)
    add_json(parser)
    add_batch(parser, "FILE").add_argument("--dry-run", action="store_true", help="print the memory needed")


def _dry_run(args: argparse.Namespace, settings: Settings, init: Any, ranks: int) -> None:
    if not settings.k:
        raise InputError("--dry-run needs a number for -k; 'auto' chooses at most 160")
    shape, nnz, packed, _ = size_of(args.counts, args.encoding)
    rows, columns = shape[::-1] if args.transpose else shape
    need, scratch = needs_of_a_job((rows, columns), nnz, packed, settings, init, ranks)
    need += os.path.getsize(args.init) if args.init not in (None, "random") else 0
    if args.json:
        print_json(
            {"rows": rows, "columns": columns, "nnz": nnz, "memory_bytes": need, "scratch_bytes": scratch}
        )
        return
    print(f"{rows:,} rows x {columns:,} columns, {nnz:,} non-zeros, k={settings.k}")
    print(f"memory: {format_bytes(need)}" + (f" on each of {ranks} ranks" if ranks > 1 else ""))
    if scratch:
        print(f"temporary files in TMPDIR: {format_bytes(scratch)}")


def _check_outputs(args: argparse.Namespace, inputs: list[str]) -> None:
    if args.output and not is_for_scores(args):
        check_savable(args.output, args.force)
    if args.factors and not args.dry_run:
        tables = prepare_factors(args.factors, args.force)
        for table in tables:
            check_writable(table, *inputs)
            check_distinct(table, *outputs_of(args))


def _describe(model: Model, top: int) -> dict[str, Any]:
    result = {
        name: getattr(model, name)
        for name in ("shape", "k", "k_search", "beta", "beta_search", "n_iter", "converged", "copies")
    }
    result["objective"] = float(model.history[-1])
    if top > 0:
        result["classes"] = [model.top_columns(z, top) for z in range(model.k)]
    return result


def _report(args: argparse.Namespace, model: Model, result: dict[str, Any]) -> None:
    if args.json:
        return print_json(result)
    print(f"{args.output}: {model.describe()}" + "; this k had the lowest perplexity" * bool(model.sweep))
    for z, columns in enumerate(result.get("classes", ())):
        print(f"{z}\t{model.p_z[z]:.4f}\t{', '.join(str(label) for label, _ in columns)}")


def run(args: argparse.Namespace) -> None:
    inputs = [path for path in (args.counts, args.row_labels, args.col_labels, args.init) if path]
    with batch_job(args, *inputs) as job:
        group = job.group
        init = args.init if args.init in (None, "random") else load(args.init, kinds=("model",))
        options = {name: getattr(args, name) for name in ("beta", "seed", "max_iter", "tol", "accelerate")}
        ks = args.k if is_sweep(args) else [args.k]
        settings = max((check_settings(k, **options, init=init) for k in ks), key=lambda one: one.k)
        if job.leads:
            check_sweep(args, inputs)
            _check_outputs(args, inputs)
        if args.dry_run:
            return _dry_run(args, settings, init, group.size) if job.leads else None
        group.collect(None)  # no rank starts on work that could not be saved
        with job.stage("read"):
            given = counts_from(args, group)
            n_rows = group.total(given.counts.shape[0])
            if job.leads:
                require_memory(4 * n_rows * settings.k, "the model", "lower k")
        k, scores = args.k, Sweep()
        if is_sweep(args):
            scores = run_sweep(args, job, given, init=init, device=args.device, **options)
            if not args.output or is_for_scores(args):
                return print_json(job.result) if args.json else None
            k = min(scores, key=lambda score: score.perplexity).k
        with job.stage("fit"):
            model = fit(
                given,
                k,
                **options,
                init=init,
                n_threads=args.threads,
                device=args.device,
                progress=job.progress,
                checkpoint=args.checkpoint,
                checkpoint_interval=args.checkpoint_interval,
                comm=job.comm,
                gather=False,
            )
            model = gathered(model, group, everywhere=False)
        if job.leads:
            model.sweep = scores
            with job.stage("write"):
                model.save(args.output, force=args.force)
                if args.factors:
                    write_factors(model, args.factors)
            job.result |= _describe(model, args.top)
            _report(args, model, job.result)
