"""Replace the shipped pipeline with a newly built package."""

import shutil
from pathlib import Path

import srsly
import typer
from corpora import CORPORA, SHIPPED_PACKAGE

from spacy_cner.cli.errors import with_short_errors

MAX_BYTES = 30_000_000
BUILD_PRODUCTS = ("build", "dist", "*.egg-info", "__pycache__")


def main(package: Path) -> None:
    trained_on = srsly.read_json(package / "meta.json")["sources"][0]["name"]
    if trained_on != CORPORA["msra"].title:
        raise ValueError(f"The shipped pipeline is trained on MSRA, and {package} on {trained_on}.")
    staged = package.with_name("staged")
    shutil.rmtree(staged, ignore_errors=True)
    shutil.copytree(package, staged, ignore=shutil.ignore_patterns(*BUILD_PRODUCTS))
    size = sum(path.stat().st_size for path in staged.rglob("*") if path.is_file())
    if size > MAX_BYTES:
        raise ValueError(f"{package} has {size:,} bytes; {MAX_BYTES:,} may be shipped.")
    shutil.rmtree(SHIPPED_PACKAGE, ignore_errors=True)
    shutil.move(staged, SHIPPED_PACKAGE)
    print(f"Replaced {SHIPPED_PACKAGE} ({size:,} bytes)")


if __name__ == "__main__":
    typer.run(with_short_errors(main))
