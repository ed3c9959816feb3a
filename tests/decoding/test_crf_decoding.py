import numpy as np
import pytest
from reference import NAMES, path_probabilities, spans_of

from spacy_cner.decoding import spans
from spacy_cner.decoding.marginals import Marginals
from spacy_cner.decoding.tags import allowed_transitions, spans_to_tags, tags_to_spans
from spacy_cner.decoding.viterbi import viterbi

N_TAGS = len(NAMES)
NO_ROWS = np.zeros(0, np.int64)


def random_problem(seed, lengths=None):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 6, 5) if lengths is None else np.array(lengths)
    emissions = random.normal(0, [1, 4, 12][seed % 3], (lengths.sum(), N_TAGS)).astype(np.float32)
    emissions -= emissions.max(1, keepdims=True)
    transitions = random.normal(0, 1, (N_TAGS, N_TAGS)).astype(np.float32)
    return emissions, np.where(allowed_transitions(N_TAGS), transitions, -np.inf), lengths


def distributions(emissions, transitions, lengths):
    parts = np.split(emissions, lengths.cumsum()[:-1])
    return [path_probabilities(part, transitions) for part in parts]


def decode(emissions, transitions, lengths, taken=NO_ROWS, blank=None):
    blank = np.zeros(len(emissions), bool) if blank is None else blank
    parts = spans.decode(emissions.copy(), transitions, lengths, taken=taken, blank=blank)
    return {(s, e, label): p for part in parts for s, e, label, p in zip(*part, strict=True)}


@pytest.mark.parametrize("seed", range(15))
def test_viterbi_matches_brute_force(seed):
    problem = random_problem(seed)
    best = [tag for paths in distributions(*problem) for tag in max(paths, key=paths.get)]
    assert viterbi(*problem).tolist() == best


@pytest.mark.parametrize("seed", range(15))
def test_tag_marginals_match_brute_force(seed):
    problem = random_problem(seed)
    expected = [
        sum(np.eye(N_TAGS)[list(path)] * probability for path, probability in paths.items())
        for paths in distributions(*problem)
    ]
    np.testing.assert_allclose(Marginals(*problem).of_tags, np.concatenate(expected), atol=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_spans_and_scores_match_brute_force_around_taken_and_blank_rows(seed):
    emissions, transitions, lengths = problem = random_problem(seed)
    taken, blank = np.random.default_rng(seed).random((2, len(emissions))) < 0.15
    expected, shift = {}, 0
    for paths, length in zip(distributions(*problem), lengths, strict=True):
        allowed = {}
        for path, weight in paths.items():
            found = tuple((s + shift, e + shift, label) for s, e, label in spans_of(path))
            if not any(taken[s:e].any() or blank[s] or blank[e - 1] for s, e, _ in found):
                allowed[found] = weight
        for span in max(allowed, key=allowed.get):
            agreeing = sum(weight for found, weight in allowed.items() if span in found)
            expected[span] = agreeing / sum(allowed.values())
        shift += length
    found = decode(emissions, transitions, lengths, taken.nonzero()[0], blank)
    assert found == pytest.approx(expected, abs=1e-5)


def test_cutting_a_long_sentence_changes_nothing(monkeypatch):
    emissions, transitions, lengths = random_problem(1, [3000, 7, 900])
    emissions[::40, 0] += 40
    emissions[1000:1600] = 0
    emissions[1000:1600, 2] = 50  # one entity, several stretches long
    monkeypatch.setattr(spans, "CELLS_AT_ONCE", 2000)
    cut = decode(emissions, transitions, lengths)
    monkeypatch.undo()
    monkeypatch.setattr(spans, "STRETCH", 10_000)
    assert cut == pytest.approx(decode(emissions, transitions, lengths), abs=1e-5)
    assert max(end - start for start, end, _ in cut) >= 600


def test_extreme_scores_stay_finite_and_keep_off_taken_rows():
    emissions, transitions, lengths = random_problem(2, [250])
    taken = np.arange(5, 250, 9)
    found = decode(emissions * 5, transitions, lengths, taken)
    assert found
    assert all(0 < probability <= 1 + 1e-9 for probability in found.values())
    assert not any(start <= row < end for start, end, _ in found for row in taken)


def test_tags_round_trip():
    starts, ends, labels = np.array([[0, 1, 3, 7], [1, 3, 6, 8], [0, 0, 1, 1]])
    tags = spans_to_tags(starts, ends, labels, 8)
    assert [NAMES[tag] for tag in tags] == ["Sx", "Bx", "Ex", "By", "My", "Ey", "O", "Sy"]
    assert np.array_equal(tags_to_spans(tags), [starts, ends, labels])
