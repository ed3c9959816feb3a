"""The benchmark of `annotate`, for Linux. It prints the tables in docs/annotate.md."""

import csv
import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.resources import files
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Annotated, NamedTuple

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import typer
from run import measure, print_table

from spacy_cner.batch.journal import RECORDS
from spacy_cner.batch.outputs import partial_folder
from spacy_cner.cli import app
from spacy_cner.files import read_lines
from spacy_cner.text.batching import batch_by_size

INPUTS = ("txt", "jsonl", "jsonl.gz", "json", "csv", "tsv", "xlsx", "parquet")
OUTPUTS = ("jsonl.gz", "csv", "parquet", "spacy")
NAME_TAGS = {"nr": "PER", "nrt": "PER", "nrfg": "PER", "ns": "LOC", "nt": "ORG", "nz": "OTHER"}
N_NAMES = 100_000


class Timing(NamedTuple):
    speed: float  # characters a second, with start-up
    steady_speed: float  # from when a tenth of the output is written
    start_up: float  # seconds until the first output
    peak: float  # megabytes


def main(
    parts: Annotated[list[str], typer.Argument(help="scale, posts, formats, dictionary or ray")],
    model: str = "zh_cner_tbac",
    news: Path = Path("downloads/raw/news_8.txt"),
    characters: int = 10_000_000,
) -> None:
    articles = [line for line in read_lines(news) if line.strip()]
    tables = {each.__name__: each for each in (scale, posts, formats, dictionary, ray)}
    for part in parts:
        with TemporaryDirectory() as folder:
            header, *rows = tables[part](Path(folder), model, articles, characters)
            print_table(header, rows)


def scale(folder: Path, model: str, articles: list[str], size: int) -> Iterator[list[str]]:
    yield ["Run", "Characters a second", "Peak memory"]
    baseline = measure("speed", take(articles, size), model, "nlp.pipe")
    yield [f"`nlp.pipe`, {size:,} characters", f"{baseline:,.0f}", ""]
    for each in (size, size // 10):
        timing = time_command(folder, model, take(articles, each))
        label = f"`annotate`, {each:,} characters"
        yield [label, compare(timing.speed, baseline), f"{timing.peak:.0f} MB"]


def posts(folder: Path, model: str, articles: list[str], size: int) -> Iterator[list[str]]:
    texts = take(to_posts(articles), size // 5)
    baseline, timing = (
        measure("speed", texts, model, "nlp.pipe"),
        time_command(folder, model, texts),
    )
    yield ["Short posts", "Characters a second"]
    yield ["`nlp.pipe`", f"{baseline:,.0f}"]
    yield ["`annotate`", compare(timing.speed, baseline)]
    yield ["`annotate`, after start-up", compare(timing.steady_speed, baseline)]


def formats(folder: Path, model: str, articles: list[str], size: int) -> Iterator[list[str]]:
    """All in this process, since importing spaCy would take as long as a run."""
    short = to_posts(articles)
    pairs = [(each, "jsonl") for each in INPUTS] + [("jsonl", each) for each in OUTPUTS]

    def speed(texts: list[str], source: str, output: str) -> float:
        path = write_input(folder / f"in.{source}", texts)
        words = [str(path), "--lines", "--force", "-o", str(folder / f"out.{output}")]
        start = perf_counter()
        assert not app(["annotate", *words, "--model", model], standalone_mode=False)
        return sum(map(len, texts)) / (perf_counter() - start)

    speed(short[:100], "parquet", "parquet")
    columns = [
        [f"{speed(texts, *pair):,.0f}" for pair in pairs]
        for texts in (take(articles, size // 20), take(short, size // 20))
    ]
    yield ["Input", "Output", "Articles", "Short posts"]
    for pair, *speeds in zip(pairs, *columns, strict=True):
        yield [*(f"`.{ending}`" for ending in pair), *speeds]


def dictionary(folder: Path, model: str, articles: list[str], size: int) -> Iterator[list[str]]:
    """The most frequent of jieba's names, so that many of them match."""
    entries = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    ranked = sorted((-int(count), name, tag) for name, count, tag in entries if tag in NAME_TAGS)
    lines = [f"{name}\t{NAME_TAGS[tag]}\n" for _, name, tag in ranked[:N_NAMES]]
    (folder / "names.txt").write_text("".join(lines), encoding="utf-8")
    texts = take(articles, size * 3 // 20)
    plain = time_command(folder, model, texts)
    named = time_command(folder, model, texts, "--dictionary", str(folder / "names.txt"))
    yield ["Dictionary", "Characters a second", "After start-up"]
    for label, each in (("None", plain), (f"{len(lines):,} names", named)):
        steady = compare(each.steady_speed, plain.steady_speed)
        yield [label, compare(each.speed, plain.speed), steady]


def ray(folder: Path, model: str, articles: list[str], size: int) -> Iterator[list[str]]:
    texts = take(articles, size // 2)
    local, on_ray = time_command(folder, model, texts), time_command(folder, model, texts, "--ray")
    yield ["Run", "Seconds to the first record", "Characters a second after start-up"]
    for label, each in (("`annotate`", local), ("`annotate --ray`", on_ray)):
        yield [label, f"{each.start_up:.1f}", compare(each.steady_speed, local.steady_speed)]


def to_posts(articles: list[str]) -> list[str]:
    sentences = [each for article in articles for each in re.findall("[^。]+。?", article)]
    return [sentence for sentence in sentences if len(sentence) <= 60]


def take(texts: list[str], n_characters: int) -> list[str]:
    return next(batch_by_size(cycle(texts), n_characters, len))


def compare(speed: float, baseline: float) -> str:
    return f"{speed:,.0f} ({speed / baseline:.0%})"


def write_input(path: Path, texts: list[str]) -> Path:
    rows = [("id", "text"), *enumerate(texts)]
    records = [{"id": number, "text": text} for number, text in enumerate(texts)]
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.worksheets[0].append(row)
        book.save(path)
    elif path.suffix in (".csv", ".tsv"):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, "excel" if path.suffix == ".csv" else "excel-tab").writerows(rows)
    else:
        values = [records] if path.suffix == ".json" else records
        lines = [json.dumps(value, ensure_ascii=False) for value in values]
        data = "\n".join(texts if path.suffix == ".txt" else lines).encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def time_command(folder: Path, model: str, texts: list[str], *options: str) -> Timing:
    """JSONL to JSONL in a new process, watching its memory and its output grow."""
    source, output = write_input(folder / "in.jsonl", texts), folder / "out.jsonl"
    words = ["annotate", str(source), "-o", str(output), "--force", "--model", model, *options]
    growth: dict[int, float] = {}
    peak, start = 0.0, perf_counter()
    with subprocess.Popen([sys.executable, "-m", "spacy_cner", *words]) as process:
        while process.poll() is None:
            try:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
                if written := (partial_folder(output) / RECORDS).stat().st_size:
                    growth.setdefault(written, perf_counter())
            except (OSError, IndexError):  # before the output starts, or after the process ends
                pass
            sleep(0.05)
    assert process.returncode == 0
    seconds, size, total = perf_counter() - start, sum(map(len, texts)), output.stat().st_size
    first, *_, last = (written for written in growth if written >= total / 10)
    steady = size * (last - first) / total / (growth[last] - growth[first])
    return Timing(size / seconds, steady, min(growth.values()) - start, peak)


if __name__ == "__main__":
    typer.run(main)
