"""Tab-separated values: read as any CSV file is, and written with tabs."""

from functools import partial

from keyquorum.formats import delimited

LOSES = delimited.LOSES
RANKINGS_LOSE = delimited.RANKINGS_LOSE

read = delimited.read
read_rankings = delimited.read_rankings
write = partial(delimited.write, delimiter="\t")
write_rankings = partial(delimited.write_rankings, delimiter="\t")
