"""Word vectors, as clusters in the lexicon."""

import numpy as np
import pytest
import spacy
from helpers import SENTENCE, SHIPPED, scored
from tiny import GOLDS

from spacy_cner.arrays import SORTED_FROM, find, room_in
from spacy_cner.documents.write import make_example
from spacy_cner.text.folding import build_folding
from spacy_cner.text.lexicon import BEGIN, N_WORD_CLASSES, Word, build_lexicon
from spacy_cner.training import clusters
from spacy_cner.training.resources import load_lexicon

VECTORS = {"北京": [1, 0, 0], "上海": [1, 0.1, 0], "清华": [0, 0, 1], "123": [0, 1, 0]}


def test_a_word_has_its_dictionary_class_and_its_cluster_but_only_the_first_segments():
    folding, words = build_folding(), [Word("北京", 9, "ns")]
    plain = build_lexicon(words, folding)
    both = build_lexicon(words, folding, {"北京": 3, "美团": 5, "美團": 7})
    text = folding("北京美团"), room_in(np.array([4]))
    numbers, classes = np.divmod(both.match(*text), N_WORD_CLASSES)
    assert np.array_equal(classes, plain.match(*text))
    assert numbers[:, BEGIN].tolist() == [3, 0, 5, 0]
    assert both.segment(*text)[0].tolist() == [2, 1, 1]


def test_each_word_is_in_the_cluster_of_its_neighbours(monkeypatch):
    monkeypatch.setattr(clusters, "N_CLUSTERS", 40)
    generator = np.random.default_rng(0)
    kinds = generator.integers(0, 4, 400)
    vectors = np.eye(100)[kinds] + generator.normal(0, 0.02, (400, 100))
    found = clusters.cluster_words({chr(0x4E00 + row): row for row in range(400)}, vectors)
    assert found.centres.shape == (40, clusters.CENTRE_WIDTH)
    pairs = set(zip(found.of_words.values(), kinds, strict=True))
    assert len(pairs) == len(set(found.of_words.values())) >= 4


def test_a_file_and_a_pipeline_give_the_same_lexicon(tmp_path):
    lines = [" ".join(map(str, [word, *vector])) for word, vector in VECTORS.items()]
    (tmp_path / "a.vec").write_text("\n".join(lines), encoding="utf-8")
    nlp = spacy.blank("zh")
    nlp.vocab.vectors = spacy.vectors.Vectors(
        data=np.array([*VECTORS.values()], "f"), keys=[*map(nlp.vocab.strings.add, VECTORS)]
    )
    nlp.to_disk(tmp_path / "pipeline")
    first, second = (load_lexicon(None, str(tmp_path / name)) for name in ("a.vec", "pipeline"))
    assert np.array_equal(first.classes, second.classes)
    assert np.count_nonzero(first.classes) == 3
    with pytest.raises(ValueError, match="No word vectors at"):
        load_lexicon(None, str(SHIPPED))
    with pytest.raises(ValueError, match="taken as it is"):
        load_lexicon(str(SHIPPED), str(tmp_path / "a.vec"))


def test_a_model_from_the_shipped_one_keeps_its_clusters_and_exports_them(own_nlp):
    nlp = spacy.blank("zh")
    component = nlp.add_pipe("cner")
    examples = [make_example(nlp.vocab, gold) for gold in GOLDS]
    component.initialize(lambda: examples, start_from=str(SHIPPED))
    tables = [each.get_pipe("cner").network.runner.module.embed.clusters for each in (nlp, own_nlp)]
    assert tables[0].weight.equal(tables[1].weight)

    exported = scored(own_nlp(SENTENCE))
    own_nlp.get_pipe("cner").network.graph = None
    assert exported == [
        (*each[:3], pytest.approx(each[3], abs=1e-4)) for each in scored(own_nlp(SENTENCE))
    ]


def test_many_searches_find_what_few_do():
    generator = np.random.default_rng(0)
    keys, queries = (
        np.unique(generator.integers(0, 900, 500)),
        generator.integers(0, 999, SORTED_FROM),
    )
    places = {key: place for place, key in enumerate(keys, start=1)}
    assert find(keys, queries).tolist() == [places.get(query, 0) for query in queries]
