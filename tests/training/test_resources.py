import numpy as np
import pytest
import spacy
from helpers import SHIPPED
from safetensors.numpy import load, save_file

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.documents.write import make_example
from spacy_cner.training.resources import load_character_vectors, load_lexicon, read_word_list


def initial_vectors(source, characters, width):
    nlp = spacy.blank("zh")
    component = nlp.add_pipe("cner", config={"model": {"embed": {"char_width": width}}})
    example = make_example(nlp.vocab, LabelledText("北京", [Mention(0, 2, "LOC")]))
    component.initialize(lambda: [example], char_vectors=str(source), lexicon=None)
    featurizer = component.featurizer
    ids = featurizer(featurizer.split([characters]))[:, 0]
    return load(component.network.weights)["embed.characters.weight"][ids]


@pytest.mark.parametrize("header", ["4 2\n", ""])
def test_word2vec_file(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}廣 9 9\n广 1 -1 \n北京 5 5\n北 -1 1\n", encoding="utf-8")
    assert initial_vectors(path, "广北", width=2).tolist() == [[1, -1], [-1, 1]]


def test_a_bad_vector_is_named(tmp_path):
    (tmp_path / "vectors.txt").write_text("北 1 2\n京 1\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"vectors\.txt, line 2"):
        load_character_vectors(str(tmp_path / "vectors.txt"))


def test_pca_of_an_encoders_table_keeps_its_distances(tmp_path):
    random = np.random.default_rng(0)
    table = (random.normal(size=(8, 3)) @ random.normal(size=(3, 20)) + 5).astype(np.float32)
    save_file({"bert.embeddings.word_embeddings.weight": table}, tmp_path / "model.safetensors")
    (tmp_path / "vocab.txt").write_text(
        "\n".join(["[PAD]", "##北", *"北京甲乙丙丁"]), encoding="utf-8"
    )
    found = initial_vectors(tmp_path, "北京甲乙丙丁", width=3)

    def distances(vectors):
        between = np.linalg.norm(vectors[:, None] - vectors, axis=2)
        return between / between.max()

    np.testing.assert_allclose(distances(found), distances(table[2:]), atol=1e-4)


def test_vectors_and_lexicon_from_a_pipeline(nlp):
    component = nlp.get_pipe("cner")
    ids = component.featurizer(component.featurizer.split(["北京"]))[:, 0]
    table = load(component.network.weights)["embed.characters.weight"]
    found = initial_vectors(SHIPPED, "北京", width=table.shape[1])
    assert np.corrcoef(found.ravel(), table[ids].ravel())[0, 1] > 0.95
    assert np.array_equal(load_lexicon(str(SHIPPED)).edges, component.featurizer.lexicon.edges)


def test_dictionary_lines(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text(
        "北京 30 ns\r\n\r\n云岚\r\n青禾\tnt\r\n远帆,7,NT\r\nBlue Heron\r\n", encoding="utf-8-sig"
    )
    assert read_word_list(path) == [
        ("北京", 30, "ns"),
        ("云岚", 1, ""),
        ("青禾", 1, "nt"),
        ("远帆", 7, "nt"),
        ("Blue Heron", 1, ""),
    ]


def test_a_missing_lexicon_is_named():
    with pytest.raises(ValueError, match="No lexicon at 'nowhere'"):
        load_lexicon("nowhere")
