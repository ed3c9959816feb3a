"""`spacy-cner evaluate`"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from .convert import FORMAT_HELP


def evaluate(
    model: Annotated[str, Argument(help="Any spaCy pipeline's name or folder.")],
    gold: Annotated[Path, Argument(help="Labelled texts, in any format that convert reads.")],
    rename: Annotated[
        str, Option(metavar="OLD=NEW,...", help="Rename the model's and the gold's labels.")
    ] = "",
    labels: Annotated[
        str, Option(metavar="A,B,...", help="Score only these labels, by their new names.")
    ] = "",
    outermost: Annotated[
        bool, Option("--outermost", help="Leave out spans that lie inside another.")
    ] = False,
    spans: Annotated[
        str | None, Option(metavar="KEY", help="The span group to score, or ents for doc.ents.")
    ] = None,
    json_path: Annotated[
        Path | None, Option("--json", help="Write the scores here, or with - to standard output.")
    ] = None,
    html: Annotated[Path | None, Option(help="Write a page of scores and errors here.")] = None,
    format: Annotated[str | None, Option(help=FORMAT_HELP)] = None,
    encoding: Annotated[str | None, Option(help="The gold's encoding, if known.")] = None,
    force: Annotated[bool, Option("--force", help="Overwrite the outputs.")] = False,
) -> None:
    """Score a pipeline against labelled texts, by exact character span."""
    from ..corpus.labels import parse_labels, parse_renames
    from ..corpus.read import read_corpus
    from ..evaluation.evaluate import evaluate as run
    from ..evaluation.summary import summarize
    from ..pipelines import load_pipeline
    from ..report.evaluation_page import render_evaluation
    from ..saving import check_outputs, save

    renames, selected = parse_renames(rename), parse_labels(labels) or None
    json_only = json_path == Path("-")
    json_path = None if json_only else json_path
    check_outputs([path for path in (json_path, html) if path], [gold], force=force)
    corpus = read_corpus(gold, format=format, encoding=encoding)
    print(corpus.summary(), end="\n\n", file=sys.stderr)
    evaluation = run(
        load_pipeline(model),
        corpus.texts,
        rename=renames,
        labels=selected,
        outermost=outermost,
        spans=spans,
    )
    if corpus.problems:
        evaluation.compared.append(
            f"Gold spans that could not be read, and are left out: {len(corpus.problems):,}."
        )
    scores = {"model": model, "gold": str(gold), **evaluation.scores}
    as_json = json.dumps(scores, ensure_ascii=False, indent=2).encode() + b"\n"
    if json_path:
        save(json_path, as_json)
    if html:
        save(html, render_evaluation(evaluation, model=Path(model).name, gold=gold.name))
    echo(as_json if json_only else f"{summarize(scores)}\n", nl=False)
