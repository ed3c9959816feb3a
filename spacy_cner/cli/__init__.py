"""The `spacy-cner` command. Commands import what they call when run, so `--help` is quick."""

import typer

from .annotate import annotate
from .convert import convert
from .errors import with_short_errors
from .export import export

app = typer.Typer(
    help="Chinese named-entity recognition for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (annotate, convert, export):
    app.command()(with_short_errors(command))
