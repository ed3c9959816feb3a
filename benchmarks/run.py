"""The benchmark. It prints Markdown tables; docs/benchmark.md says how to set it up."""

import json
import re
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import typer
from spacy.scorer import PRFScore
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from tools import OURS, PEERS

from spacy_cner.documents.read import read_gold
from spacy_cner.files import read_lines

COMMAND = "spacy-cner annotate --lines, with start-up"
SHORT_TEXTS = 10_000
STREAM_TEXTS = 500_000


def main(
    model: str = "zh_cner_tbac",
    news: Path = Path("downloads/raw/news_8.txt"),
    corpus: Path = Path("corpus/msra"),
    peer_python: str = sys.executable,
    core_web_sm: str = "zh_core_web_sm",
    rounds: int = 3,
) -> None:
    def run_tool(name: str, texts: list[str], tool: str) -> Any:
        if tool == COMMAND:
            return _command_speed(texts, model)
        if tool in PEERS:
            return measure(name, texts, core_web_sm, tool, python=peer_python)
        return measure(name, texts, model, tool)

    articles = [line for line in read_lines(news) if line.strip()]
    sentences = [each for article in articles for each in re.findall("[^。]+。?", article)]
    short = [sentence for sentence in sentences if len(sentence) <= 60][:SHORT_TEXTS]

    columns = []
    for texts in (articles, short):
        # Round by round, so that a slow spell of the machine falls on every tool.
        speeds: dict[str, list[float]] = {tool: [] for tool in (*OURS, COMMAND, *PEERS)}
        for _ in range(rounds):
            for tool, found in speeds.items():
                found.append(run_tool("speed", texts, tool))
        medians = {tool: statistics.median(found) for tool, found in speeds.items()}
        best_peer = max(medians[tool] for tool in PEERS)
        columns.append([f"{each:,.0f} ({each / best_peer:.2f}×)" for each in medians.values()])
    sizes = [
        f"{len(each):,} texts, {sum(map(len, each)):,} characters" for each in (articles, short)
    ]
    header = ["Characters a second", f"Articles: {sizes[0]}", f"Short: {sizes[1]}"]
    print_table(header, zip(speeds, *columns, strict=True))

    golds = list(map(read_gold, DocBin().from_disk(corpus / "test.spacy").get_docs(Vocab())))
    rows = []
    for tool in ("nlp.pipe", *PEERS):
        score, found = PRFScore(), run_tool("entities", [gold.text for gold in golds], tool)
        for gold, entities in zip(golds, found, strict=True):
            score.score_set(set(map(tuple, entities)), set(gold.mentions))
        rows.append([tool, *(f"{100 * value:.2f}" for value in score.to_dict().values())])
    print_table(["Test split", "Precision", "Recall", "F1"], rows)

    print_table(["Measure", "Result"], _limits(model, articles, sentences, short, corpus))


def _limits(
    model: str, articles: list[str], sentences: list[str], short: list[str], corpus: Path
) -> Iterable[tuple[str, str]]:
    fifties = [each[:49] + "。" for each in sentences if len(each) >= 50][:2000]
    seconds = statistics.median(measure("load", fifties[:1], model) for _ in range(5))
    yield "`spacy.load` and a first sentence, after `import spacy`", f"{seconds:.2f} s"
    median, slow = measure("latency", fifties, model)
    yield "One 50-character sentence", f"median {median:.2f} ms, 95th percentile {slow:.2f} ms"
    text = "\n".join(articles)
    for kind, source, sizes in (
        ("", text, (500_000, 1_000_000, 2_000_000, 10_000_000)),
        (" with no punctuation", re.sub(r"\W", "", text), (500_000, 2_000_000)),
    ):
        for size in sizes:
            document = (source * (size // len(source) + 1))[:size]
            seconds, peak = measure("long_document", [document], model)
            yield (
                f"A document of {size:,} characters{kind}",
                f"{seconds:.1f} s, peak {peak:,.0f} MB",
            )
    peaks = ", ".join(f"{peak:.0f}" for peak in measure("stream", short, model, str(STREAM_TEXTS)))
    yield f"Peak memory after each fifth of {STREAM_TEXTS:,} short texts", f"{peaks} MB"
    for factory in ("cner", "ner"):
        speed = measure("training", [], str(corpus / "dev.spacy"), factory)
        yield f"Training `{factory}`", f"{speed:,.0f} characters a second"


def measure(name: str, texts: list[str], *arguments: str, python: str = sys.executable) -> Any:
    command = [python, str(Path(__file__).with_name("measure.py")), name, *arguments]
    output = subprocess.check_output(command, input=json.dumps(texts), text=True)
    return json.loads(output.splitlines()[-1])


def _command_speed(texts: list[str], model: str) -> float:
    with TemporaryDirectory() as folder:
        source, output = Path(folder) / "in.txt", Path(folder) / "out.jsonl"
        source.write_text("\n".join(texts), encoding="utf-8")
        arguments = ["annotate", str(source), "--lines", "-o", str(output), "--model", model]
        start = perf_counter()
        subprocess.run([sys.executable, "-m", "spacy_cner", *arguments], check=True)
        return sum(map(len, texts)) / (perf_counter() - start)


def print_table(header: list[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


if __name__ == "__main__":
    typer.run(main)
