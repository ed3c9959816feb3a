"""The project's own configs, shrunk so that they learn a few sentences in seconds."""

from contextlib import chdir

from configure import load_named_config
from helpers import ROOT, SHIPPED, sample

from spacy_cner.annotation import Mention, label_text
from spacy_cner.corpus.docbin import write_docbin
from spacy_cner.training.reader import use_reader

NESTED = label_text(
    "他毕业于复旦大学附属中学。",
    # Two with one start and label, and two labels on one span.
    [Mention(4, 8, "ORG"), Mention(4, 12, "ORG"), Mention(4, 12, "LOC"), Mention(4, 6, "LOC")],
)
GOLDS = [*sample("train")[:11], NESTED]
WIDTHS = ("width", "hidden_width", "char_width", "word_width")


def shrink(block):
    for key, value in block.items():
        if isinstance(value, dict):
            shrink(value)
        elif key in WIDTHS:
            block[key] = 32


def make_config(name, folder, tiny_bert, steps=80):
    write_docbin(GOLDS, folder / "data.spacy")
    with chdir(ROOT):
        config = load_named_config(name)
    model = config["components"]["cner"]["model"]
    shrink(model)
    paths = {"char_vectors": None, "lexicon": str(SHIPPED), "encoder": str(tiny_bert)}
    config["paths"].update({key: paths[key] for key in paths if key in config["paths"]})
    config["paths"].update(dict.fromkeys(["train", "dev"], str(folder / "data.spacy")))
    use_reader(config)
    training = config["training"]
    training.update(max_steps=steps, eval_frequency=steps, dropout=0.05)
    training["batcher"].update(size=300, swap_rate=0.0, roughen_rate=0.0)
    training["optimizer"]["learn_rate"]["peak_rate"] = 0.015 / model["rate_factor"]
    return config
