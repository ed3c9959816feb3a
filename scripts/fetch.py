"""Fetch and verify the assets that a run needs. `spacy project assets` exits with 0 even
when a download fails or its checksum is wrong, and `spacy project run` never calls it."""

import hashlib
import os
import re
import shutil
import urllib.request
from collections.abc import Callable
from pathlib import Path

import srsly
import typer
from corpora import BERT, CHECKS, DOWNLOADS, get_char_vectors, get_corpus

from spacy_cner.cli.errors import with_short_errors

MIRROR_VARIABLE = "CNER_CORPORA"
TIMEOUT_SECONDS = 10
HUB_URL = re.compile(r"https://huggingface\.co/(.+)/resolve/(\w+)/(.+)")


def main(corpus: str, vectors: str = "auto") -> None:
    """`corpus` may also be "benchmark", for its text and the corpora that it scores on."""
    if corpus == "benchmark":
        return fetch_assets(lambda path: path.parent.name in CHECKS or path.name == "news_8.txt")
    folders = [DOWNLOADS / (get_corpus(corpus).assets or corpus)]
    folders += [Path(BERT)] if get_char_vectors(corpus, vectors) == BERT else []
    return fetch_assets(lambda path: path.parent in folders)


def fetch_assets(is_wanted: Callable[[Path], bool]) -> None:
    for asset in srsly.read_yaml("project.yml")["assets"]:
        if is_wanted(Path(asset["dest"])):
            fetch(asset["url"], Path(asset["dest"]), asset["sha256"])


def fetch(url: str, destination: Path, sha256: str) -> None:
    if destination.is_file() and _digest(destination) == sha256:
        return
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(f"{destination.name}.partial")
    name = destination.relative_to(DOWNLOADS)
    mirror = os.environ.get(MIRROR_VARIABLE)
    mirrored = Path(mirror).expanduser() / name if mirror else None
    try:
        if mirrored and mirrored.is_file():
            source = str(mirrored)
            shutil.copyfile(mirrored, partial)
        else:
            source = url
            _download(url, partial, _ways_out(name, mirrored))
        if _digest(partial) != sha256:
            raise ValueError(
                f"{source} does not have the SHA-256 that project.yml gives. It is damaged or "
                f"has changed: put a true copy at {destination}."
            )
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)
    print(f"Fetched and verified {destination}")


def _download(url: str, destination: Path, ways_out: str) -> None:
    try:
        if on_hub := HUB_URL.fullmatch(url):  # its client has a cache, and knows HF_ENDPOINT
            from huggingface_hub import hf_hub_download

            model, revision, name = on_hub.groups()
            shutil.copyfile(hf_hub_download(model, name, revision=revision), destination)
        else:
            with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                destination.write_bytes(response.read())
    except Exception as error:
        raise OSError(f"Could not download {url}\n({error})\n{ways_out}") from None


def _ways_out(name: Path, mirrored: Path | None) -> str:
    ways = [
        f"set {MIRROR_VARIABLE} to a local mirror, a folder that holds {name}"
        + (f" (there is no {mirrored})" if mirrored else ""),
        "try the steps offline: spacy project run all . --vars.corpus sample",
    ]
    if name.parent.name == Path(BERT).name:
        ways.append("take the shipped pipeline's vectors: --vars.vectors shipped")
    return "Without a network, either:\n" + "\n".join(f"  - {way}" for way in ways)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


if __name__ == "__main__":
    typer.run(with_short_errors(main))
