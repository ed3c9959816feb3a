"""Write the config for one run: the chosen config, with the corpus's paths and steps."""

import hashlib
from pathlib import Path

import typer
from corpora import get_char_vectors, get_corpus
from spacy.util import load_config

import spacy_cner
from spacy_cner.cli.errors import with_short_errors

EVALUATIONS = 10


def main(
    corpus: str, config: str, data: Path, output: Path, vectors: str = "auto", steps: int = 0
) -> None:
    """`config` is a name in configs/, or a path."""
    source = Path(config) if config.endswith(".cfg") else Path("configs") / f"{config}.cfg"
    if not source.is_file():
        raise ValueError(f"There is no {source}. Give a config's name in configs/, or its path.")
    if steps < 0:
        raise ValueError(f"steps is a number of updates, or 0 for the corpus's own, not {steps}.")
    recipe = get_corpus(corpus)
    steps = steps or recipe.steps
    overrides = {
        "paths.train": (data / "train.spacy").as_posix(),
        "paths.dev": (data / "dev.spacy").as_posix(),
        "paths.char_vectors": get_char_vectors(corpus, vectors),
        "paths.lexicon": recipe.lexicon,
        "training.max_steps": steps,
        "training.eval_frequency": max(steps // EVALUATIONS, 1),
    }
    text = load_config(source, overrides=overrides).to_str()
    output.parent.mkdir(parents=True, exist_ok=True)
    # spaCy skips a step whose input files are unchanged; this line makes the code and
    # a file of vectors count among them.
    output.write_text(f"# inputs: {_digest(Path(vectors))}\n\n{text}\n", encoding="utf-8")


def _digest(vectors: Path) -> str:
    sources = sorted(Path(spacy_cner.__file__).parent.rglob("*.py"))
    sources += [vectors] if vectors.is_file() else []
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


if __name__ == "__main__":
    typer.run(with_short_errors(main))
