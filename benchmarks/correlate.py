"""What `correlate` costs on TermITH-Eval, beside a loop over SciPy: python benchmarks/correlate.py DATA"""

import os
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy.stats import kendalltau, spearmanr

import keyquorum as kq
from keyquorum.evaluation.judging.correlations import RESAMPLES
from keyquorum.evaluation.judging.items import Table
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.judging.sources import built_in

SAMPLE = 50


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def scipy_loop(documents: list[kq.Document]) -> float:
    """One metric's resamples for phrases and runs, with its similarities already known. Scaled up from a sample."""
    table = Table(JudgedCollection.of(documents))
    scores, generator = built_in(table, "rouge-1"), np.random.default_rng(0)
    total = 0.0
    for aspect, items in table.items.items():
        values = scores[aspect].values
        ours, theirs = (np.bincount(items.run, each) / np.bincount(items.run) for each in (values, items.score))
        items_of, runs_of = (
            [np.flatnonzero(owners == number) for number in range(len(documents))]
            for owners in (table.document[items.run], table.document)
        )
        start = time.process_time()
        for _ in range(SAMPLE):
            drawn = [generator.choice(group, len(group)) for group in table.collection.groups.values()]
            rows = np.concatenate([items_of[number] for group in drawn for number in group])
            spearmanr(values[rows], items.score[rows])
            for runs in [np.concatenate([runs_of[number] for number in group]) for group in drawn]:
                kendalltau(ours[runs], theirs[runs])
        total += time.process_time() - start
    return total * RESAMPLES / SAMPLE


def main(data: Path) -> None:
    warnings.simplefilter("ignore", kq.KeyquorumWarning)
    documents: list[kq.Document] = []
    print(f"Reading the TEI files: {seconds(lambda: documents.extend(kq.read(data / 'termith-eval'))):.1f} s")
    print(f"All metrics, with every pair's test: {seconds(lambda: kq.correlate(documents)):.1f} s")
    one, loop = seconds(lambda: kq.correlate(documents, metrics="rouge-1")), scipy_loop(documents)
    print(f"rouge-1 alone: {one:.1f} s, {loop / one:.0f} times as fast as the same resamples in SciPy ({loop:.1f} s)")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
