from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, sum_by
from keyquorum.extraction.background import Background
from keyquorum.extraction.clusters import dense_pagerank, topic_graphs
from keyquorum.extraction.graphs import check_damping
from keyquorum.text.candidates import Candidates


@dataclass(frozen=True)
class TopicRank:
    """PageRank over groups of similar candidates; each group's first candidate stands for it (Bougouin et al., 2013)."""

    damping: float = 0.85

    def __post_init__(self) -> None:
        check_damping(self.damping)

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        scores = np.full(len(candidates), -1.0)
        for graph in topic_graphs(candidates):
            firsts, topic = np.unique(graph.topic, return_inverse=True)
            pairs = topic[:, None] * len(firsts) + topic
            weights = sum_by(pairs.ravel(), graph.nearness.ravel(), len(firsts) ** 2).reshape(len(firsts), -1)
            scores[graph.members[firsts]] = dense_pagerank(weights, self.damping)
        return scores
