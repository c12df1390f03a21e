from dataclasses import dataclass

from keyquorum.extraction.graphs import WordGraphMethod


@dataclass(frozen=True)
class SingleRank(WordGraphMethod):
    """PageRank on links weighted by how often two words occur together (Wan and Xiao, 2008)."""
