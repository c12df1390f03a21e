"""The TermITH-Eval paper's tables and the judged metric against their targets: python benchmarks/termith_tables.py DATA

termith-tables.json has the tables as printed and as recomputed from the release. Exits with 1 if a target is missed.
"""

import json
import sys
import warnings
from pathlib import Path

import keyquorum as kq

DOMAINS = {
    "linguistique": "Linguistics",
    "sciencesInfo": "Information Science",
    "archeologie": "Archaeology",
    "chimie": "Chemistry",
}
JUDGED_TARGETS = {
    ("appropriateness", "phrase_spearman"): 0.65,
    ("appropriateness", "run_kendall"): 0.40,
    ("silence", "phrase_spearman"): 0.70,
    ("silence", "run_kendall"): 0.54,
}


def tables_agree(documents: list[kq.Document]) -> bool:
    tables = json.loads(Path(__file__).with_name("termith-tables.json").read_text(encoding="utf-8"))
    gaps: dict[tuple[str, float], list[float]] = {}
    for row in kq.judgements(documents, resamples=0).groups:
        domain = DOMAINS[row.group]
        recomputed_f1 = tables["recomputed"]["table1"][domain][row.system]
        gaps.setdefault(("Table 1, recomputed", 0.5), []).append(abs(100 * row.f1 - recomputed_f1))
        # For Linguistics the release differs from the paper.
        source, limit = ("recomputed", 0.1) if domain == "Linguistics" else ("paper", 0.2)
        for number, shares in ((2, row.appropriateness), (3, row.silence)):
            for score, expected in tables[source][f"table{number}"][domain][row.system].items():
                gap = abs(100 * shares[score.removesuffix("_non_redundant")] - expected)
                gaps.setdefault((f"Table {number}, {source}", limit), []).append(gap)
    for (name, limit), cells in sorted(gaps.items()):
        print(f"{name}: {len(cells)} cells, largest difference {max(cells):.2f} (at most {limit})")
    return all(max(cells) <= limit for (_, limit), cells in gaps.items())


def metric_reaches(documents: list[kq.Document]) -> bool:
    judged = kq.correlate(documents, metrics=["judged"], resamples=0)["judged"]
    reached = []
    for (aspect, level), target in JUDGED_TARGETS.items():
        value = getattr(getattr(judged, aspect), level)
        print(f"judged, {aspect}, {level}: {value:.3f} (at least {target})")
        reached.append(value >= target)
    return all(reached)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", kq.KeyquorumWarning)
    corpus = kq.read(Path(sys.argv[1], "termith-eval"))
    sys.exit(not all([tables_agree(corpus), metric_reaches(corpus)]))
