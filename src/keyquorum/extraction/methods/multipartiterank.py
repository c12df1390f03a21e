from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats
from keyquorum.extraction.clusters import TopicGraph, TopicGraphMethod, dense_pagerank

_FIRST_CANDIDATE_BOOST = 1.1


@dataclass(frozen=True)
class MultipartiteRank(TopicGraphMethod):
    """PageRank over candidates, linked only across topics, that favours each topic's first one (Boudin, 2018)."""

    def rank_members(self, graph: TopicGraph) -> Floats:
        return dense_pagerank(_boosted(graph), self.damping)


def _boosted(graph: TopicGraph) -> Floats:
    """Edges into a topic's first candidate gain from those into its other candidates, the more the earlier it is."""
    later = np.flatnonzero(graph.topic != np.arange(len(graph.topic)))
    first = graph.topic[later]
    boost = _FIRST_CANDIDATE_BOOST * np.exp(1 / (graph.position[first] + 1))
    incoming = graph.nearness.copy()
    np.add.at(incoming, first, boost[:, None] * graph.nearness[later])
    return incoming.T
