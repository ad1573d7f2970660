"""plsi parse: text to CoNLL-U shards."""

import argparse
import re
from collections import Counter

from plsi.cli.batch import add_batch, batch_job
from plsi.cli.common import add_json, print_json
from plsi.cli.corpus_options import add_corpus, corpus_from
from plsi.cli.outputs import add_force
from plsi.errors import InputError


def _shard(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)/(\d+)", text)):
        raise argparse.ArgumentTypeError(f"expected I/N, such as 3/16, not {text!r}")
    return int(match[1]), int(match[2])


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="a rerun adds what is missing"
    )
    parser.add_argument(
        "--shard", type=_shard, default=(0, 1), metavar="I/N", help="be job I of N, counted from 0 or from 1"
    )
    add_force(parser)
    add_json(parser)
    add_batch(parser)


def run(args: argparse.Namespace) -> None:
    from plsi.corpus import parse

    with batch_job(args, *args.corpus) as job:
        group, (index, n_jobs) = job.group, args.shard
        if group.size > 1:
            if n_jobs > 1:
                raise InputError("--mpi divides the work among the ranks by itself; leave --shard out")
            index, n_jobs = group.rank, group.size
        with job.stage("parse"):
            corpus = corpus_from(args, group.threads(None), job.progress)
            reports = group.collect(parse(corpus, args.output, shard=(index, n_jobs), force=args.force))
        if not job.leads:
            return
        shards = sorted(shard for one in reports for shard in one.shards)
        parsed, removed = sum(one.parsed for one in reports), sum(one.removed for one in reports)
        skipped = sum((Counter(one.skipped) for one in reports), Counter())
        job.result = {"shards": shards, "parsed": parsed, "removed": removed, "skipped": skipped}
        if args.json:
            return print_json(job.result)
        tidied = f"; removed {removed:,} that were out of date" if removed else ""
        job.say(f"{args.output}: {len(shards):,} shards, {parsed:,} newly parsed{tidied}")
