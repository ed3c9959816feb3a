"""The best tag sequence under a linear-chain CRF."""

import numpy as np

from ..arrays import Floats, Ints
from .packing import Packing
from .tags import OUTSIDE


def viterbi(emissions: Floats, transitions: Floats, lengths: Ints) -> Ints:
    """emissions: (rows, tags). transitions: (from, to), -inf where illegal. -> (rows,)"""
    packing = Packing(lengths)
    # Tags go on the first axis: numpy reduces far faster across long rows than along short ones.
    best = np.ascontiguousarray(emissions[packing.rows].T)
    best[:, packing.first] += transitions[OUTSIDE, :, None]
    moves = transitions[:, :, None]
    for before, here in packing.links:
        scores = best[:, here]
        scores += np.maximum.reduce(best[:, None, before] + moves)

    # Going back, each place holds the tag that follows it until its own is chosen.
    path = np.full(len(emissions), OUTSIDE)
    best_by_place, moves_into = best.T, np.ascontiguousarray(transitions.T)

    def choose(places: slice) -> Ints:
        tags = path[places]
        return (best_by_place[places] + moves_into.take(tags, 0)).argmax(1, tags)

    for before, here in reversed(packing.links):
        path[before] = choose(here)
    choose(packing.first)

    tags = np.empty_like(path)
    tags[packing.rows] = path
    return tags
