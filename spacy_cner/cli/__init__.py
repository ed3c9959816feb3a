"""The `spacy-cner` command. Commands import what they call when run, so `--help` is quick."""

import typer

from .annotate import AnnotateCommand, annotate
from .convert import convert
from .distill import distill
from .errors import with_short_errors
from .evaluate import evaluate
from .export import export
from .report import report
from .train import fit, train

app = typer.Typer(
    help="Chinese named-entity recognition for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command(cls=AnnotateCommand)(with_short_errors(annotate))
for command in (report, convert, evaluate, export):
    app.command()(with_short_errors(command))
OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
for trainer in (train, distill, fit):
    app.command(context_settings=OVERRIDES)(with_short_errors(trainer))
