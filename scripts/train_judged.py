"""Train the shipped `judged` metric: python scripts/train_judged.py DATA

The trees learn from DATA/termith-eval, and the word tables from the French Papyrus abstracts in DATA/training.
"""

import sys
from pathlib import Path

import keyquorum as kq
from keyquorum.archive import SHIPPED
from keyquorum.training.judged import fit_metric

CREDIT = (
    "CC BY-SA 4.0. Trained on Papyrus (Piedboeuf and Langlais) and on the Corpus TermITH-Eval created in the framework "
    "of the TermITH-project (ANR-12-CORD-0029) under the responsibility of INIST-CNRS, LINA, INRIA."
)


def main(data: Path) -> None:
    abstracts = kq.read([data / "training" / f"papyrus-fr-{part}.jsonl.gz" for part in ("train", "dev")])
    path = SHIPPED / "judged.metric"
    fit_metric(kq.read(data / "termith-eval"), abstracts).save(path, CREDIT)
    print(f"Wrote {path}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
