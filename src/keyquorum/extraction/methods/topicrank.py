from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, sum_by
from keyquorum.extraction.clusters import TopicGraph, TopicGraphMethod, dense_pagerank


@dataclass(frozen=True)
class TopicRank(TopicGraphMethod):
    """PageRank over groups of similar candidates, each shown by its first one (Bougouin et al., 2013)."""

    def rank_members(self, graph: TopicGraph) -> Floats:
        firsts, topic = np.unique(graph.topic, return_inverse=True)
        pairs = topic[:, None] * len(firsts) + topic
        weights = sum_by(pairs.ravel(), graph.nearness.ravel(), len(firsts) ** 2).reshape(len(firsts), -1)
        ranks = np.full(len(topic), -1.0)
        ranks[firsts] = dense_pagerank(weights, self.damping)
        return ranks
