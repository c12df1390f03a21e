"""Running one job over a corpus: in this process, on several cores or on a cluster, with the same result.

The input is cut into shards (`shards`). A worker reads one and reports all that it met, in order, and this process
replays the reports (`reports`). They can be kept on disk (`checkpoint`), and come from other machines (`cluster`).
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from keyquorum.api.files import stream
from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike
from keyquorum.formats.reading import ReadOptions

if TYPE_CHECKING:
    from keyquorum.api.extraction import Extractor
    from keyquorum.runs import Ranking

Entry = TypeVar("Entry")
OnError = Callable[[DataError], None] | None
Work = Callable[[Iterable[Document], OnError], Iterator[Entry]]
"""Gives one entry for each document, in order, or else calls `on_error` before it takes the next document.

It must pickle, and its entries must be values that msgpack can hold.
"""


@dataclass(frozen=True, kw_only=True)
class Job:
    """`settings` is all else that shapes the result, by option name. A checkpoint is resumed only with the same."""

    inputs: Sequence[PathLike]
    options: ReadOptions
    workers: int = 1
    scheduler: str | None = None
    checkpoint: PathLike | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    notify: Callable[[str], None] = lambda message: None

    def __post_init__(self) -> None:
        if self.scheduler is not None and self.workers != 1:
            raise UsageError("Give --workers for this machine or --scheduler for a cluster, not both.")

    def entries(self, work: Work[Entry], on_error: OnError = None) -> AbstractContextManager[Iterator[Entry]]:
        """The checkpoint is removed when the block ends without error, so save the result inside it."""
        if self.workers == 1 and self.scheduler is None and self.checkpoint is None:
            return nullcontext(work(stream(self.inputs, **self.options), on_error))
        from keyquorum.api.jobs.running import in_shards

        return in_shards(self, work, on_error)


@dataclass(frozen=True)
class Extraction:
    """The work of `keyquorum extract`: each document's entry in the output."""

    extractor: "Extractor"
    render: Callable[[Document, "Ranking"], str]

    def __call__(self, documents: Iterable[Document], on_error: OnError) -> Iterator[str]:
        return (self.render(*pair) for pair in self.extractor._rank(documents, on_error=on_error))
