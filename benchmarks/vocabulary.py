"""What a vocabulary gains on TermITH-Eval: python benchmarks/vocabulary.py DATA

Each record is extracted with a vocabulary of the references of the other records in its domain.
"""

import sys
from pathlib import Path

import keyquorum as kq

METRICS = ("f1@5", "f1@10")


def with_other_records_terms(records: list[kq.Document], mode: str) -> dict[str, list[kq.Keyphrase]]:
    run = {}
    for record in records:
        others = [other for other in records if other is not record]
        terms = sorted({phrase.text for other in others for one in other.opinions for phrase in one.keyphrases})
        run[record.id] = kq.extract(record, vocabulary=terms, vocabulary_mode=mode)
    return run


def main(data: Path) -> None:
    corpus = kq.read(data / "termith-eval")
    print("| F1@5 / F1@10 | No vocabulary | Favour | Restrict |\n|---|--:|--:|--:|")
    for domain in sorted({record.group for record in corpus}):
        records = [record for record in corpus if record.group == domain]
        systems = {"none": kq.Extractor()} | {
            mode: with_other_records_terms(records, mode) for mode in ("favour", "restrict")
        }
        result = kq.evaluate(records, systems, metrics=METRICS, resamples=0)
        cells = [" / ".join(f"{100 * system.pooled[metric]:.1f}" for metric in METRICS) for system in result.systems]
        print(f"| {domain} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
