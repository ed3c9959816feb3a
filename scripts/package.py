"""Package an exported pipeline, with its model card, and build its wheel."""

import subprocess
import sys
from importlib.metadata import version as installed_version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
import typer
from corpora import BERT, CORPORA, SHIPPED_FOLDER, Corpus, get_corpus
from spacy.cli.package import package
from spacy.util import load_config
from texts import TEXTS, Text

from spacy_cner.cli.errors import with_short_errors

NAME = "cner_tbac"


def _source(name: str, author: str, url: str, terms: str) -> dict[str, str]:
    return {"name": name, "author": author, "url": url, "license": terms}


def _corpus_source(corpus: Corpus | Text) -> dict[str, str]:
    return _source(corpus.title, corpus.author, corpus.url, corpus.terms)


BERT_SOURCE = _source(
    "bert-base-chinese",
    "Google",
    "https://huggingface.co/google-bert/bert-base-chinese",
    "Apache-2.0",
)
WORDS_SOURCE = _source(
    "zh_core_web_md's word vectors", "Explosion", "https://spacy.io/models/zh", "CC0"
)
TABLE_SOURCES = [
    _source("jieba's dictionary", "(c) 2013 Sun Junyi", "https://github.com/fxsjy/jieba", "MIT"),
    _source("OpenCC's character table", "BYVoid", "https://github.com/BYVoid/OpenCC", "Apache-2.0"),
]


def main(
    corpus: str,
    pipeline: Path,
    metrics: Path,
    output: Path,
    version: str,
    shares: Path | None = None,
) -> None:
    """`shares` counts a distilled pipeline's training characters by their source."""
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        meta_path = Path(folder) / "meta.json"
        characters: Any = srsly.read_json(shares) if shares else None
        meta = _describe(get_corpus(corpus), pipeline, srsly.read_json(metrics), characters)
        srsly.write_json(meta_path, meta)
        package(pipeline, output, meta_path, [], NAME, version, create_sdist=False, force=True)
    # `spacy package --build wheel` would download setuptools for an isolated build.
    source = output / f"zh_{NAME}-{version}"
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--quiet", str(source)]
    subprocess.run(build, check=True)
    print("Built", *source.glob("dist/*.whl"))


def _describe(
    corpus: Corpus, pipeline: Path, test_scores: dict[str, Any], characters: dict[str, int] | None
) -> dict[str, Any]:
    """The metadata from which spaCy writes the model card."""
    meta = srsly.read_json(pipeline / "meta.json")
    paths = load_config(pipeline / "config.cfg")["paths"]
    sources = [_corpus_source(corpus), *_inherited_sources(paths, bool(characters)), *TABLE_SOURCES]
    sources = [*{source["name"]: source for source in sources}.values()]
    taught = " and on modern text that a BERT labelled" if characters else ""
    terms = "\n".join(f"- {source['name']}: {source['license']}" for source in sources)
    by_label = "\n".join(
        f"| {label} | {100 * each['p']:.2f} | {100 * each['r']:.2f} | {100 * each['f']:.2f} |"
        for label, each in test_scores["ents_per_type"].items()
    )
    return meta | {
        "author": "The spacy-cner maintainers",
        "description": f"Chinese named-entity recognition, trained on {corpus.title}{taught}.",
        "license": "MIT, subject to the terms of the data",
        "requirements": [f"spacy-cner>={installed_version('spacy-cner')}"],
        "sources": sources,
        "performance": {
            key: value for key, value in test_scores.items() if key.startswith("ents_")
        },
        "notes": (
            f"### Data and terms\n\n{terms}\n\n"
            f"{_describe_lessons(characters) if characters else ''}"
            "### Test scores by label\n\n"
            f"Every score here is on the test split of {corpus.title}, by exact character span "
            "and label. The checkpoint was chosen on the dev split, where its F1 is "
            f"{100 * meta['performance']['ents_f']:.2f}. Expect less on text of another kind.\n\n"
            f"| Label | Precision | Recall | F1 |\n| --- | --- | --- | --- |\n{by_label}"
        ),
    }


def _inherited_sources(paths: dict[str, Any], distilled: bool) -> list[dict[str, str]]:
    shipped = {SHIPPED_FOLDER, f"zh_{NAME}"}
    if distilled or shipped.intersection(map(paths.get, ("pipeline", "char_vectors"))):
        return [
            _corpus_source(CORPORA["msra"]),
            *map(_corpus_source, TEXTS),
            BERT_SOURCE,
            WORDS_SOURCE,
        ]
    has_words = paths.get("lexicon") in shipped or paths.get("word_vectors") == "zh_core_web_md"
    return [BERT_SOURCE] * (paths.get("char_vectors") == BERT) + [WORDS_SOURCE] * has_words


def _describe_lessons(characters: dict[str, int]) -> str:
    total = sum(characters.values())
    gold, taught, made_up = (
        f"{characters[part]:,} ({characters[part] / total:.0%})"
        for part in ("gold", "taught", "made_up")
    )
    card = Path(__file__).with_name("weak_spots.md").read_text(encoding="utf-8")
    return (
        f"Of its {total:,} training characters, {gold} are MSRA's, with its labels. {taught} are "
        "from the other texts above, model-labelled by a teacher: bert-base-chinese with the MRC "
        f"head, trained on MSRA. {made_up} are copies of those with a made-up name put in. "
        f"No dev or test sentence of six or more characters is in the text that the teacher "
        f"labelled.\n\n{card}\n"
    )


if __name__ == "__main__":
    typer.run(with_short_errors(main))
