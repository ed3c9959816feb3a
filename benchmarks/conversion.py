"""Times `spacy-cner convert` on MSRA train, and on that file written ten times over."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import typer

MSRA_TRAIN_SENTENCES = 50_658


def main(archive: Path = Path("downloads/msra/dh_msra.zip"), copies: int = 10) -> None:
    sentences = zipfile.Path(archive, "dh_msra.txt").read_text(encoding="utf-8").split("\n\n")
    train = "\n\n".join([*sentences[:MSRA_TRAIN_SENTENCES], ""]).encode()
    print("| Input | Bytes | Seconds | Peak memory |\n| --- | --- | --- | --- |")
    with TemporaryDirectory() as folder:
        for times in (1, copies):
            source = Path(folder) / f"{times}.txt"
            source.write_bytes(train * times)
            seconds, megabytes = _convert(source)
            size = source.stat().st_size
            print(f"| MSRA train × {times} | {size:,} | {seconds:.1f} | {megabytes:,.0f} MB |")


def _convert(source: Path) -> tuple[float, float]:
    arguments = ["convert", str(source), "-o", str(source.with_suffix(".spacy"))]
    start = perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "spacy_cner", *arguments], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise typer.Exit(1)
    return perf_counter() - start, usage.ru_maxrss / 1024  # Linux counts it in kilobytes


if __name__ == "__main__":
    typer.run(main)
