"""The `spacy-cner` command. Commands import what they call when run, so `--help` is quick."""

import typer

from .annotate import annotate
from .errors import with_short_errors
from .export import export

app = typer.Typer(
    help="Chinese named-entity recognition for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (annotate, export):
    app.command()(with_short_errors(command))
