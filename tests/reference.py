"""A CRF by enumeration, written from the definition of BMES and sharing no code with ours."""

import itertools
import re
from functools import cache

import numpy as np

NAMES = ["O", *(role + label for label in "xy" for role in "BMES")]


@cache
def valid_paths(length):
    pattern = re.compile(r"(?:O|S[xy]|B([xy])(?:M\1)*E\1)*")
    paths = itertools.product(range(len(NAMES)), repeat=length)
    return [path for path in paths if pattern.fullmatch("".join(NAMES[tag] for tag in path))]


def path_probabilities(emissions, transitions):
    paths = valid_paths(len(emissions))
    scores = np.array(
        [
            sum(float(emissions[row, tag]) for row, tag in enumerate(path))
            + sum(float(transitions[move]) for move in itertools.pairwise([0, *path, 0]))
            for path in paths
        ]
    )
    weights = np.exp(scores - scores.max())
    return dict(zip(paths, weights / weights.sum(), strict=True))


def spans_of(path):
    roles = "".join(NAMES[tag][0] for tag in path)
    matches = re.finditer("S|BM*E", roles)
    return [(*match.span(), "xy".index(NAMES[path[match.start()]][1])) for match in matches]
