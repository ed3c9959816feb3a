"""A run's working folder, from which it can go on after being stopped at any moment.

Records and rejects are appended to two files. Each second both are flushed to the disk, and then
the state, which has their lengths and the place in the input, is replaced in one step. Resuming
cuts the files back to those lengths, so each record is there exactly once.
"""

import json
import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import IO, Self

from filelock import FileLock, Timeout

from .fields import Record
from .outputs import is_plain_jsonl, output_format, partial_folder, rejects_file

CHECKPOINT_SECONDS = 1.0
ANNOTATING, CONVERTING, PUBLISHING = "annotating", "converting", "publishing"
STATE, RECORDS, REJECTS, LOCK = "state.json", "records.jsonl", "rejects.jsonl", "lock"
# The last state goes with the output, for a resume that comes when the folder is gone.
RECEIPT = "user.spacy_cner.state"
CONVERTED, REPLACED = "converted", "replaced"


@dataclass
class Totals:
    documents: int = 0
    empty: int = 0
    characters: int = 0
    entities: int = 0
    rejects: int = 0


@dataclass
class State:
    job: Record | None  # what must not change before a resume; None if there can be none
    force: bool = False
    stage: str = ANNOTATING
    after: Sequence[int] = (0, 0)  # the source and number of the last item that is done
    lengths: Sequence[int] = (0, 0)
    totals: Totals = field(default_factory=Totals)

    def to_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        saved = json.loads(data)
        return cls(**saved | {"totals": Totals(**saved["totals"])})

    @property
    def is_worth_keeping(self) -> bool:
        return self.job is not None and (any(self.lengths) or self.stage != ANNOTATING)


class Journal:
    """As a context manager it locks the folder, and removes it unless a resume could use it."""

    records: IO[bytes]
    rejects: IO[bytes]

    def __init__(self, output: Path) -> None:
        self.output, self.folder = output, partial_folder(output)
        self._lock, self._files = FileLock(self.folder / LOCK), ExitStack()
        self._saved_at = monotonic()

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise ValueError(f"Another run is writing {self.output}.") from None
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):  # on a full disk, closing fails as writing did
            self._files.close()
        try:
            if is_spent := self.load() is None:
                self.discard()
        finally:
            self._lock.release()
        if is_spent:
            with suppress(OSError):
                (self.folder / LOCK).unlink(missing_ok=True)
                self.folder.rmdir()

    def load(self) -> State | None:
        """What an earlier run has saved, if it can be resumed."""
        try:
            state = State.from_json((self.folder / STATE).read_bytes())
        except FileNotFoundError:
            return None
        except (ValueError, TypeError, KeyError):
            return State({"state file": "damaged"}, stage=CONVERTING)  # which matches no job
        return state if state.is_worth_keeping else None

    def load_receipt(self) -> State | None:
        """The state in which the run that wrote the output ended."""
        try:
            return State.from_json(os.getxattr(self.output, RECEIPT))
        except (AttributeError, OSError, ValueError, TypeError, KeyError):
            return None

    def discard(self) -> None:
        for name in (STATE, f"{STATE}.new", RECORDS, REJECTS):
            (self.folder / name).unlink(missing_ok=True)
        for name in (CONVERTED, REPLACED):
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def start(self, state: State) -> None:
        self.state = state
        if state.stage == ANNOTATING:
            self.records, self.rejects = map(self._reopen, (RECORDS, REJECTS), state.lengths)

    def _reopen(self, name: str, length: int) -> IO[bytes]:
        file = self._files.enter_context((self.folder / name).open("ab"))
        if file.tell() < length:
            raise ValueError(f"{file.name} has been cut short. Start again with --force.")
        file.truncate(length)
        file.seek(length)
        return file

    def advance(self, source: int, number: int) -> None:
        """Everything up to this item is written."""
        self.state.after = source, number
        if monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
            self._checkpoint()

    def _checkpoint(self) -> None:
        for file in (self.records, self.rejects):
            _flush(file)
        self.state.lengths = self.records.tell(), self.rejects.tell()
        self._save()

    def _save(self) -> None:
        new = self.folder / f"{STATE}.new"
        with new.open("wb") as file:
            file.write(self.state.to_json())
            _flush(file)
        new.replace(self.folder / STATE)
        self._saved_at = monotonic()

    def finish(self, parquet_sources: Sequence[Path]) -> None:
        """Write the output's format, and put it in place. Any step can be repeated."""
        state, whole = self.state, self.folder / RECORDS
        if state.stage == ANNOTATING:
            state.stage = CONVERTING
            self._checkpoint()
            self._files.close()
        if not is_plain_jsonl(self.output):
            jsonl, whole = whole, self.folder / CONVERTED / "output"
            if state.stage == CONVERTING:
                whole.parent.mkdir(exist_ok=True)
                output_format(self.output).write(jsonl, whole, parquet_sources)
                if whole.is_file():
                    with whole.open("ab") as file:
                        _flush(file)
        state.stage = PUBLISHING
        self._save()
        self._publish(whole)
        self.discard()

    def _publish(self, whole: Path) -> None:
        if not self.state.totals.rejects:
            rejects_file(self.output).unlink(missing_ok=True)
        elif (self.folder / REJECTS).exists():
            (self.folder / REJECTS).replace(rejects_file(self.output))
        if whole.exists():
            with suppress(AttributeError, OSError):  # not every system has extended attributes
                os.setxattr(whole, RECEIPT, self.state.to_json())
            if whole.is_dir() and self.output.exists():
                (self.folder / REPLACED).mkdir(exist_ok=True)
                self.output.replace(self.folder / REPLACED / "output")
            whole.replace(self.output)


def _flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
