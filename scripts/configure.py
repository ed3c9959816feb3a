"""Write the config for one run: the chosen config, with the corpus's paths and recipe."""

import copy
import hashlib
from pathlib import Path

import srsly
import typer
from corpora import get_char_vectors, get_corpus
from spacy.util import load_config, set_dot_to_object
from thinc.api import Config

import spacy_cner
from spacy_cner.cli.errors import with_short_errors
from spacy_cner.training.reader import use_reader

VARIANTS = Path("configs/variants.yml")


def main(
    corpus: str,
    config: str,
    data: Path,
    output: Path,
    vectors: str = "auto",
    steps: int = 0,
    encoder: str = "",
    words: str = "auto",
) -> None:
    """`config` is a name in configs/ or in configs/variants.yml, or a path."""
    settings = configure(corpus, config, data, vectors, steps, encoder)
    if words != "auto":
        settings["paths"].update(lexicon="jieba", word_vectors=words)
    text = settings.to_str(interpolate=False)
    output.parent.mkdir(parents=True, exist_ok=True)
    # spaCy skips a step whose input files are unchanged; this line makes the code and
    # a file of vectors count among them.
    output.write_text(f"# inputs: {_digest(Path(vectors))}\n\n{text}\n", encoding="utf-8")


def configure(
    corpus: str, name: str, data: Path, vectors: str = "auto", steps: int = 0, encoder: str = ""
) -> Config:
    if steps < 0:
        raise ValueError(f"steps is a number of updates, or 0 for the corpus's own, not {steps}.")
    config, source = load_named_config(name), get_corpus(corpus)
    paths, training = config["paths"], config["training"]
    recipe = source.pretrained if "encoder" in paths else source.compact
    paths["train"] = (data / f"{recipe.train}.spacy").as_posix()
    paths["dev"] = (data / f"{recipe.dev}.spacy").as_posix()
    if "encoder" in paths:
        paths["encoder"] = encoder or paths["encoder"]
    else:
        paths.update(char_vectors=get_char_vectors(corpus, vectors), lexicon=source.lexicon)
    steps = steps or recipe.steps
    training.update(max_steps=steps, eval_frequency=max(steps // recipe.evaluations, 1))
    for setting, value in recipe.training.items():
        set_dot_to_object(training, setting, value)
    if recipe.min_bigram_count:
        config["initialize"]["components"]["cner"]["min_bigram_count"] = recipe.min_bigram_count
    use_reader(config)
    return config


def load_named_config(name: str) -> Config:
    changes = copy.deepcopy(srsly.read_yaml(VARIANTS).get(name, {"config": name}))
    name = changes.pop("config")
    source = Path(name) if name.endswith(".cfg") else VARIANTS.with_name(f"{name}.cfg")
    if not source.is_file():
        raise ValueError(f"There is no {source}. Give a name in configs/ or {VARIANTS}, or a path.")
    config = load_config(source)
    for part, value in changes.items():
        set_dot_to_object(config, f"components.cner.model.{part}", value)
    return config


def _digest(vectors: Path) -> str:
    sources = sorted(Path(spacy_cner.__file__).parent.rglob("*.py"))
    sources += [vectors] if vectors.is_file() else []
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


if __name__ == "__main__":
    typer.run(with_short_errors(main))
