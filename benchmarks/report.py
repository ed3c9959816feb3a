"""Time, memory and page size of `report` on synthetic collections: `python benchmarks/report.py`.
It needs the `dev` extra, and Chromium on the PATH."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import typer
from playwright.sync_api import sync_playwright

N_NAMES = 200_000
LABELS = ("PER", "LOC", "ORG")
HAN = [chr(code) for code in range(0x4E00, 0x4E00 + 3000)]
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
TIME_A_SEARCH = """() => {
    const box = document.getElementById("search"), start = performance.now();
    box.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;  // forces the layout
    return performance.now() - start;
}"""


def main(posts: int = 100_000, articles: int = 10_000) -> None:
    print("| Collection | Output | Seconds | Peak memory, MB | Size, MB | In Chromium |")
    print("| --- | --- | --- | --- | --- | --- |")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for kind, count, n_sentences in (("posts", posts, 3), ("articles", articles, 30)):
            found = folder / f"{kind}.jsonl"
            with found.open("w", encoding="utf-8") as file:
                for record in make_records(count, n_sentences):
                    print(json.dumps(record, ensure_ascii=False), file=file)
            for ending in (".html", ".csv", ".xlsx"):
                output = found.with_suffix(ending)
                seconds, peak = time_command(found, output)
                browser = time_page(output) if ending == ".html" else ""
                print(
                    f"| {count:,} {kind} | {ending} | {seconds:.1f} | {peak:.0f} "
                    f"| {output.stat().st_size / 1e6:.1f} | {browser} |"
                )


def make_records(count: int, n_sentences: int) -> Iterator[dict[str, Any]]:
    """Sentences of 34 characters, each with one name. Names follow Zipf's law."""
    random = Random(0)
    names = [("".join(random.choices(HAN, k=3)), random.choice(LABELS)) for _ in range(N_NAMES)]
    weights = list(accumulate(1 / rank for rank in range(1, N_NAMES + 1)))
    endings = ["".join(random.choices(HAN, k=30)) + "。" for _ in range(1000)]
    for number in range(count):
        text, ents = "", []
        for name, label in random.choices(names, cum_weights=weights, k=n_sentences):
            place = {"start": len(text), "end": len(text) + len(name)}
            ents.append(place | {"label": label, "text": name, "score": random.random()})
            text += name + random.choice(endings)
        yield {"id": 5_000_000_000_000_000 + number, "text": text, "ents": ents}


def time_command(found: Path, output: Path) -> tuple[float, float]:
    """Seconds with start-up, and peak megabytes (on Linux)."""
    command = [sys.executable, "-m", "spacy_cner", "report", str(found), "-o", str(output)]
    start = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("spacy-cner report failed")
    return perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def time_page(path: Path) -> str:
    """The search is the slowest one, which matches every entity."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page()
        start = perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("article")
        seconds = perf_counter() - start
        return f"opens in {seconds:.1f} s, searches in {page.evaluate(TIME_A_SEARCH):.0f} ms"


if __name__ == "__main__":
    typer.run(main)
