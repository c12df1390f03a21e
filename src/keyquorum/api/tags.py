"""Tags that stay the same across a corpus."""

from keyquorum.api.files import RunLike, as_run
from keyquorum.errors import UsageError
from keyquorum.reports.tags import Tags, collect_tags


def tags(run: RunLike, *, limit: int | None = 50, min_documents: int = 1) -> Tags:
    """The phrases that most documents of a run have, merged by key, with those documents. `limit=None` gives all."""
    if limit is not None and limit < 1:
        raise UsageError(f"The limit is a number of tags from 1, not {limit}.")
    return collect_tags(as_run(run, None), limit, min_documents)
