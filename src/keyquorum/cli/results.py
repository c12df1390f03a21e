"""The options and the output that the reporting commands share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keyquorum.cli.inputs import Reader
from keyquorum.cli.outputs import choose_format, open_output, refuse_overwriting
from keyquorum.errors import UsageError
from keyquorum.runs import Run

if TYPE_CHECKING:
    from keyquorum.reports.result import Result

Collection = Annotated[
    Path,
    typer.Argument(metavar="COLLECTION", help="Documents with opinions: a file, a folder or -.", show_default=False),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to the terminal.")]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        "-f",
        metavar="FORMAT",
        help="table, json, csv, markdown, latex or html. Default: from the output's extension, else table.",
    ),
]
By = Annotated[
    str | None, typer.Option("--by", metavar="KEY", help="Also for each sub-collection: group, lang or any other key.")
]
Resamples = Annotated[int, typer.Option("--resamples", help="For intervals and tests; 0 for none.")]


class Destination:
    """Where a result goes. Made before the work starts, so that a wrong format or path costs no time."""

    def __init__(self, output: Path | None, format: str | None, inputs: Iterable[Path | None]) -> None:
        from keyquorum.reports.result import FORMATS

        self._output = output
        self._format = choose_format(format, output, FORMATS, "table")
        refuse_overwriting(output, inputs)

    def write(self, result: "Result") -> None:
        text = result.render(self._format)
        with open_output(self._output) as stream:
            stream.write(text)


def read_runs(paths: Sequence[Path], reader: Reader) -> list[Run]:
    """Runs named by their files' stems. Where stems are the same, by their folders too."""
    runs = [reader.read_run(path) for path in paths]
    folders = [path.resolve().parent for path in paths]
    places = Counter(name for name, _ in {(run.name, folder) for run, folder in zip(runs, folders, strict=True)})
    names = [
        f"{folder.name}/{run.name}" if places[run.name] > 1 else run.name
        for run, folder in zip(runs, folders, strict=True)
    ]
    # The same file twice is a fair question: is a run significantly different from itself?
    return [
        replace(run, name=f"{name} ({names[: at + 1].count(name)})" if name in names[:at] else name)
        for at, (run, name) in enumerate(zip(runs, names, strict=True))
    ]


def parse_quorum(text: str | None) -> int | float | None:
    if text is None:
        return None
    try:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise UsageError(f"--quorum takes a number of annotators (2) or a share (0.5, 50%), not {text!r}.") from None
