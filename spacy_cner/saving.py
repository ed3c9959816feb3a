"""Writing a result without harming a file that is there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path], *, force: bool) -> None:
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise ValueError("Two outputs are the same file. Give each its own name.")
    existing = [path for path in inputs if path.exists()]
    for output in outputs:
        if output.is_dir():
            raise IsADirectoryError(f"{output} is a folder. Give the name of a file to write.")
        if output.is_file() and any(map(output.samefile, existing)):
            raise ValueError(f"{output} is also an input. Choose another output.")
        if output.is_file() and not force:
            raise FileExistsError(f"{output} exists. Choose another output, or add --force.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which becomes `path` only once it is whole."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        partial = Path(folder) / path.name
        yield partial
        partial.replace(path)


def save(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
