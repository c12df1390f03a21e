"""Our scores against another scorer's, on the peers' runs: python benchmarks/scores.py DATA SCRIPT

SCRIPT must define read(path), f1(collection, run, k, pooled) and pairwise_f1(collection).
Exits with 1 if any score differs by more than 0.2 points.
"""

import runpy
import sys
import warnings
from pathlib import Path

import keyquorum as kq


def main(data: Path, script: str) -> bool:
    peer, gaps = runpy.run_path(script), {"F1@5 and F1@10": [], "Pairwise F1": []}
    for folder in sorted((data / "peer-runs").iterdir()):
        path, runs = data / "evaluation" / f"{folder.name}.jsonl.gz", sorted(folder.glob("*.jsonl"))
        records, result = peer["read"](path), kq.evaluate(path, runs, metrics=["f1@5", "f1@10"], resamples=0)
        for run in runs:
            lines, ours = peer["read"](run), result[run.stem]
            for pooled, scores in ((True, ours.pooled), (False, ours.per_annotator)):
                gaps["F1@5 and F1@10"] += [scores[f"f1@{k}"] - peer["f1"](records, lines, k, pooled) for k in (5, 10)]
    for name in ("wikinews-fr", "citeulike180", "wiki20"):
        path = data / "evaluation" / f"{name}.jsonl.gz"
        gaps["Pairwise F1"].append(
            kq.agreement(path, resamples=0).pairwise_f1 - peer["pairwise_f1"](peer["read"](path))
        )
    largest = {name: 100 * max(map(abs, found)) for name, found in gaps.items()}
    for name, gap in largest.items():
        print(f"{name}: {len(gaps[name])} scores, largest difference {gap:.3f} points (at most 0.2)")
    return max(largest.values()) <= 0.2


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", kq.KeyquorumWarning)
    sys.exit(not main(Path(sys.argv[1]), sys.argv[2]))
