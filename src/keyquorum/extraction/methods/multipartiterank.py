from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background
from keyquorum.extraction.clusters import TopicGraph, dense_pagerank, topic_graphs
from keyquorum.extraction.graphs import check_damping
from keyquorum.text.candidates import Candidates

_FIRST_CANDIDATE_BOOST = 1.1


@dataclass(frozen=True)
class MultipartiteRank:
    """PageRank over candidates, linked only across topics, that favours each topic's first one (Boudin, 2018)."""

    damping: float = 0.85

    def __post_init__(self) -> None:
        check_damping(self.damping)

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        scores = np.zeros(len(candidates))
        for graph in topic_graphs(candidates):
            scores[graph.members] = dense_pagerank(_boosted(graph), self.damping)
        return scores


def _boosted(graph: TopicGraph) -> Floats:
    """Edges into a topic's first candidate gain from those into its other candidates, the more the earlier it is."""
    later = np.flatnonzero(graph.topic != np.arange(len(graph.topic)))
    first = graph.topic[later]
    boost = _FIRST_CANDIDATE_BOOST * np.exp(1 / (graph.position[first] + 1))
    incoming = graph.nearness.copy()
    np.add.at(incoming, first, boost[:, None] * graph.nearness[later])
    return incoming.T
