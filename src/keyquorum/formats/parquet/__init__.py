"""Parquet. The modules load without pyarrow, so that the formats can be listed."""

from keyquorum.formats.parquet.reader import read, read_rankings, sections
from keyquorum.formats.parquet.writer import write, write_rankings

__all__ = ["read", "read_rankings", "sections", "write", "write_rankings"]
