"""Write the tables and the learning curve of docs/results.md from the files in metrics/."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import srsly
from matplotlib import pyplot
from table_rows import METRICS, TABLES, THRESHOLD, Cell, Run, Table

PAGE, PLOT = Path("docs/results.md"), Path("docs/learning_curve.svg")
MARKED_TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def main() -> None:
    page = PAGE.read_text(encoding="utf-8")
    page = MARKED_TABLE.sub(
        lambda found: found[1] + format_table(TABLES[found[2]]) + found[3], page
    )
    PAGE.write_text(page, encoding="utf-8")
    draw_curve()


def read_metrics(runs: Iterable[Run]) -> list[dict[str, Any]]:
    paths = [METRICS / f"{run.name}.json" for run in runs]
    return [srsly.read_json(path) for path in paths if path.exists()]


def format_table(table: Table) -> str:
    columns = [
        column
        for title, cells in zip(table.columns, zip(*table.rows.values(), strict=True), strict=True)
        for column in _columns(title, cells, table.thresholded)
    ]
    header, *rows = zip(["", *table.rows], *columns, strict=True)
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def _columns(title: str, cells: tuple[Cell, ...], thresholded: bool) -> Iterator[list[str]]:
    results = [read_metrics(cell.runs) for cell in cells]
    yield [title, *map(_format_f1, results)]
    if thresholded:
        scores = [[100 * each["test_f_at_threshold"] for each in runs] for runs in results]
        yield [f"At {THRESHOLD}", *(f"{mean(each):.2f}" if each else "" for each in scores)]
    if any(cell.paper for cell in cells):
        yield ["Paper", *(f"{cell.paper:.2f}" if cell.paper else "" for cell in cells)]
    if all(runs and runs[0]["nested_recall"] is not None for runs in results):
        yield ["Nested recall", *(f"{100 * runs[0]['nested_recall']:.1f}" for runs in results)]
    minutes = [[each["cpu_seconds"] / 60 for each in runs] for runs in results]
    yield ["Minutes", *(f"{mean(each):.1f}" if each else "" for each in minutes)]


def _format_f1(runs: list[dict[str, Any]]) -> str:
    scores = [100 * each["test"]["f"] for each in runs]
    if len(scores) > 1:
        return f"{mean(scores):.2f} ± {stdev(scores):.2f} ({len(scores)} seeds)"
    return f"{scores[0]:.2f}" if scores else "not run"


def draw_curve() -> None:
    points = {
        run.percent: 100 * each["test"]["f"]
        for (cell,) in TABLES["curve"].rows.values()
        for run in cell.runs
        for each in read_metrics([run])
    }
    # The same metrics give the same file.
    pyplot.rcParams.update({"svg.hashsalt": "", "svg.fonttype": "none"})
    figure, axes = pyplot.subplots(figsize=(5.5, 3), layout="constrained")
    axes.plot(list(points), list(points.values()), marker="o")
    axes.set(xlabel="Share of Resume's training sentences (%)", ylabel="WCGAN's test F1")
    axes.set_xticks(list(points))
    axes.grid(alpha=0.3)
    figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
