"""The benchmark. It prints Markdown tables; docs/benchmark.md says how to set it up."""

import json
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import typer
from chart import draw_chart
from tools import LABELS, OURS, PEERS

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.corpus.read import read_corpus
from spacy_cner.evaluation.evaluate import judge
from spacy_cner.evaluation.predictions import Predictions
from spacy_cner.files import read_lines

PIPE, BERT = "nlp.pipe", "mrc_trf in int8"
COMMAND = "spacy-cner annotate --lines, with start-up"
# These tools read only every so many texts, and in one round.
STRIDES = {
    "nlp.pipe, threads=1": 4,
    "nlp.pipe, n_process=2": 4,
    "nlp(text) in a loop": 4,
    COMMAND: 1,
    "zh_core_web_sm": 4,
    BERT: 128,
}
SHORT_TEXTS = 10_000
STREAM_TEXTS = 200_000
CHECKS = {
    "CNERTA": "cnerta/valid.json",
    "ChiNesE": "chinese/new_eval.json",
    "UNER, Simplified": "uner/zh_gsdsimp-ud-test.iob2",
    "UNER, Traditional": "uner/zh_gsd-ud-test.iob2",
}
CHINESE_LABELS = {"Person": "PER", "Location": "LOC", "Organization": "ORG"}

RunTool = Callable[[str, list[str], str], Any]


def main(
    parts: str = "peers,limits",
    model: str = "zh_cner_tbac",
    bert: str = "training/release/teacher",
    downloads: Path = Path("downloads"),
    corpus: Path = Path("corpus/msra"),
    peer_python: str = sys.executable,
    core_web_sm: str = "zh_core_web_sm",
    rounds: int = 3,
    chart: Path = Path("docs/speed.svg"),
) -> None:
    """With `--bert ""`, that pipeline and the chart are left out."""

    def run_tool(name: str, texts: list[str], tool: str) -> Any:
        if tool == COMMAND:
            return _command_speed(texts, model)
        if tool in PEERS:
            return measure(name, texts, core_web_sm, tool, python=peer_python)
        return measure(name, texts, *((bert, PIPE) if tool == BERT else (model, tool)))

    articles = [line for line in read_lines(downloads / "raw/news_8.txt") if line.strip()]
    sentences = [each for article in articles for each in re.findall("[^。]+。?", article)]
    short = [sentence for sentence in sentences if len(sentence) <= 60][:SHORT_TEXTS]
    if "peers" in parts:
        large = [BERT] if bert else []
        speeds = _compare_speeds(run_tool, articles, short, large, rounds)
        scores = _compare_accuracy(run_tool, corpus / "test.spacy", downloads, large)
        if bert:
            points = {model if t == PIPE else t: (speeds[t], scores[t]) for t in scores}
            draw_chart(points, chart)
    if "limits" in parts:
        print_table(["Measure", "Result"], _limits(model, articles, sentences, short, corpus))


def _compare_speeds(
    run_tool: RunTool, articles: list[str], short: list[str], large: list[str], rounds: int
) -> Mapping[str, float]:
    """Gives the speeds on articles."""
    tools = [*OURS, COMMAND, *PEERS]
    closed_up = [" ".join(article.split()) for article in articles[::2]]
    header, columns = ["Characters a second"], []
    for name, texts, chosen in (
        ("Articles", articles, tools + large),
        ("Articles, spaces closed up", closed_up, [PIPE, "LAC"]),
        ("Short", short, tools),
    ):
        # Round by round, so that a slow spell of the machine falls on every tool.
        found: dict[str, list[float]] = {tool: [] for tool in chosen}
        for done in range(rounds):
            for tool in (tool for tool in chosen if not (done and tool in STRIDES)):
                found[tool].append(run_tool("speed", texts[:: STRIDES.get(tool, 1)], tool))
        columns.append({tool: statistics.median(each) for tool, each in found.items()})
        header.append(f"{name}: {len(texts):,} texts, {sum(map(len, texts)):,} characters")

    def show(column: Mapping[str, float], tool: str) -> str:
        best_peer = max(column.get(peer, 0) for peer in PEERS)
        return f"{column[tool]:,.0f} ({column[tool] / best_peer:.2f}×)" if tool in column else ""

    print_table(header, [[tool, *(show(each, tool) for each in columns)] for tool in columns[0]])
    return columns[0]


def _compare_accuracy(
    run_tool: RunTool, test: Path, downloads: Path, large: list[str]
) -> Mapping[str, float]:
    """Gives the F1 on `test`, which is all that a `large` tool reads."""
    paths = [test, *(downloads / name for name in CHECKS.values())]
    corpora = [read_corpus(path).texts for path in paths]
    scores = {}
    for tool in (PIPE, *large, *PEERS):
        chosen = corpora[:1] if tool in large else corpora
        found = iter(run_tool("entities", [g.text for golds in chosen for g in golds], tool))
        scores[tool] = [_score([next(found) for _ in golds], golds) for golds in chosen]
    rows = [
        [tool, *(f"{each:.2f}" for each in row), *[""] * (len(paths) - len(row))]
        for tool, row in scores.items()
    ]
    print_table(["F1", "MSRA test", *CHECKS], rows)
    return {tool: row[0] for tool, row in scores.items()}


def _score(entities: Sequence[Sequence[Any]], golds: Sequence[LabelledText]) -> float:
    found = Predictions("", [dict.fromkeys(Mention(*each) for each in text) for text in entities])
    labels = {mention.label for gold in golds for mention in gold.mentions}
    rename = {old: new for old, new in CHINESE_LABELS.items() if old in labels}
    evaluation = judge(found, golds, rename=rename, labels=LABELS, outermost=True)
    return 100 * evaluation.scores["overall"]["f"]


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
