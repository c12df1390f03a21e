"""What TopicRank and MultipartiteRank share: a document's candidates, grouped into topics and linked by nearness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, Ints, ranges
from keyquorum.extraction.background import Background
from keyquorum.extraction.graphs import check_damping, pagerank_steps
from keyquorum.extraction.scoring import Reason
from keyquorum.text.candidates import Candidates

# The methods are quadratic as published. These two bounds keep them linear in long documents.
MAX_CANDIDATES = 600
_NEAREST_OCCURRENCES = 256

_MIN_SIMILARITY = 0.25


@dataclass(frozen=True)
class TopicGraph:
    members: Ints
    """The document's candidates, or its most frequent ones, in text order."""
    position: Ints
    topic: Ints
    """Each member's topic, named by that topic's first member."""
    nearness: Floats
    """For two members of different topics, the sum of 1 / distance over their occurrences."""


@dataclass(frozen=True)
class TopicGraphMethod(ABC):
    damping: float = 0.85

    def __post_init__(self) -> None:
        check_damping(self.damping)

    @abstractmethod
    def rank_members(self, graph: TopicGraph) -> Floats: ...

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        scores = np.zeros(len(candidates))
        for graph in topic_graphs(candidates):
            scores[graph.members] = self.rank_members(graph)
        return scores

    def explain(self, candidates: Candidates, background: Background | None, wanted: Ints) -> list[list[Reason]]:
        reasons: dict[int, list[Reason]] = {candidate: [] for candidate in wanted.tolist()}
        for graph in topic_graphs(candidates):
            for member, topic, rank in zip(graph.members, graph.topic, self.rank_members(graph), strict=True):
                if member in reasons:
                    related = graph.members[graph.topic == topic][:4]
                    texts = map(candidates.analysis.text, candidates.first[related], candidates.end[related])
                    reasons[member] = [Reason(f"centrality, in the topic of “{'”, “'.join(texts)}”", rank)]
        return list(reasons.values())


def topic_graphs(candidates: Candidates) -> Iterator[TopicGraph]:
    analysis, occurrences = candidates.analysis, candidates.occurrences
    bounds = np.searchsorted(occurrences.first, analysis.offsets)
    member_number = np.full(len(candidates), -1)
    for document in np.flatnonzero(np.diff(candidates.offsets)).tolist():
        start, end = candidates.offsets[document : document + 2]
        members = start + np.sort(np.argsort(-candidates.proposed_count[start:end], kind="stable")[:MAX_CANDIDATES])
        member_number[members] = np.arange(len(members))
        own = slice(*bounds[document : document + 2])
        member = member_number[occurrences.candidate[own]]
        kept = occurrences.proposed[own] & (member >= 0)
        nearness = _nearness(member[kept], occurrences.first[own][kept], occurrences.end[own][kept], len(members))
        topic = cluster(_stem_overlap(candidates, members))
        nearness[topic[:, None] == topic] = 0
        yield TopicGraph(members, analysis.position[candidates.first[members]], topic, nearness)


def _nearness(member: Ints, first: Ints, end: Ints, count: int) -> Floats:
    total = np.zeros(count * count)
    for start in range(0, len(member), _NEAREST_OCCURRENCES):
        rows, columns = slice(start, start + _NEAREST_OCCURRENCES), slice(start, start + 2 * _NEAREST_OCCURRENCES)
        gap = first[columns] - end[rows, None] + 1
        pairs = member[rows, None] * count + member[columns]
        np.add.at(total, pairs.ravel(), ((gap > 0) / np.maximum(gap, 1)).ravel())
    forward = total.reshape(count, count)
    return forward + forward.T


def _stem_overlap(candidates: Candidates, members: Ints) -> Floats:
    """The Jaccard similarity of the members' content words."""
    analysis = candidates.analysis
    sizes = candidates.end[members] - candidates.first[members]
    tokens, owner = ranges(candidates.first[members], sizes), np.repeat(np.arange(len(members)), sizes)
    content = analysis.is_content[tokens]
    stems, stem = np.unique(analysis.types.hash[analysis.word[tokens[content]]], return_inverse=True)
    has_stem = np.zeros((len(members), len(stems)), dtype=np.float32)
    has_stem[owner[content], stem] = 1
    shared = (has_stem @ has_stem.T).astype(np.float64)
    overlap: Floats = shared / np.maximum(shared.diagonal()[:, None] + shared.diagonal() - shared, 1)
    return overlap


def cluster(similarity: Floats) -> Ints:
    """Agglomerative clustering with average linkage. Each item gets the lowest index in its cluster."""
    topic = np.arange(len(similarity))
    np.fill_diagonal(similarity, 0)
    # An average cannot exceed its largest term, so items with no similar partner stay alone.
    active = np.flatnonzero(similarity.max(axis=1) > _MIN_SIMILARITY)
    similarity = similarity[active][:, active]
    np.fill_diagonal(similarity, -np.inf)
    members = [[index] for index in active.tolist()]
    for _ in active[1:]:
        kept, merged = divmod(int(similarity.argmax()), len(active))
        if similarity[kept, merged] <= _MIN_SIMILARITY + 1e-9:
            break
        share = len(members[kept]) / (len(members[kept]) + len(members[merged]))
        similarity[kept] = similarity[:, kept] = share * similarity[kept] + (1 - share) * similarity[merged]
        similarity[merged] = similarity[:, merged] = -np.inf
        members[kept] += members[merged]
        topic[members[kept]] = active[kept]
    return topic


def dense_pagerank(weights: Floats, damping: float) -> Floats:
    """PageRank where `weights[i, j]` is the edge from i to j."""
    followed = damping * weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    ranks = np.full(len(weights), 1 / len(weights))
    jumps = (1 - damping) * ranks
    for _ in range(pagerank_steps(damping)):
        ranks = ranks @ followed + jumps
    return ranks
