"""Label Studio's JSON and JSON-MIN exports."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..annotation import LabelledText
from ..wording import count_of
from .records import TEXT_KEYS, Record
from .source import Source, quoted
from .span_records import make_draft
from .validation import Counting, Draft, validate

# What JSON-MIN adds to a task's own fields.
ADDED_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
# What a project with valueType="url" has in place of a text.
_ADDRESS = re.compile(r"(/data/|[a-z0-9-]+://)[^ ]+\.(txt|TXT)")


class _Annotation(NamedTuple):
    record: Record
    data: dict[str, Any]  # the task's fields, of which one is the text
    spans: list[dict[str, Any]]
    rank: tuple[bool, str]  # ground truth first, then the latest


def is_label_studio(records: Sequence[Record]) -> bool:
    return any(_is_full(record) or _is_minimal(record) for record in records)


def _is_full(record: Record) -> bool:
    return isinstance(record.fields.get("data"), dict) and any(
        key in record.fields for key in ("annotations", "completions", "predictions")
    )


def _is_minimal(record: Record) -> bool:
    has_labels = any("labels" in span for span in _find_minimal_spans(record))
    return has_labels or "lead_time" in record.fields


def read_label_studio(records: Sequence[Record], source: Source) -> Iterator[LabelledText]:
    tasks: dict[object, list[_Annotation]] = defaultdict(list)
    for index, record in enumerate(records):
        if _is_full(record):
            tasks[index] += _read_full(record)
        else:  # a record an annotation
            data = {key: value for key, value in record.fields.items() if key not in ADDED_KEYS}
            strings = [value for value in data.values() if isinstance(value, str)]
            task = (str(record.fields["id"]), *strings) if "id" in record.fields else index
            tasks[task] += _read_minimal(record, data)
    chosen = [max(task, key=lambda each: each.rank) for task in tasks.values() if task]
    if skipped := len(tasks) - len(chosen):
        source.note(None, f"skipped {count_of(skipped, 'task')}, cancelled or not annotated")
    if several := sum(len(task) > 1 for task in tasks.values()):
        source.note(
            None,
            f"{count_of(several, 'task')} had more than one annotation; "
            "the ground truth, or else the latest, was kept",
        )
    votes = Counter(key for annotation in chosen for key in _find_quoted_keys(annotation))
    return validate([_make_draft(each, votes, source) for each in chosen], source, Counting())


def _read_full(record: Record) -> Iterator[_Annotation]:
    for annotation in _objects(record.fields.get("annotations", record.fields.get("completions"))):
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            continue
        values = _objects([result.get("value") for result in _objects(annotation.get("result"))])
        spans = _choose_spans(values)
        yield _Annotation(record, record.fields["data"], spans, _rank(annotation))


def _read_minimal(record: Record, data: dict[str, Any]) -> Iterator[_Annotation]:
    is_annotated = record.fields.get("annotation_id", True) not in (None, "")
    if is_annotated and not record.fields.get("was_cancelled"):
        spans = _choose_spans(_find_minimal_spans(record))
        yield _Annotation(record, data, spans, _rank(record.fields))


def _choose_spans(values: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A choice or a comment on a span has its offsets too, but no labels. One that is on no
    labelled span is kept, to be listed as lost."""

    def place(value: dict[str, Any]) -> str:
        return str((value.get("start"), value.get("end")))

    spans = [v | {"labels": v[key]} for v in values for key in v if key.endswith("labels")]
    labelled = set(map(place, spans))
    return spans + [value for value in values if "end" in value and place(value) not in labelled]


def _find_minimal_spans(record: Record) -> list[dict[str, Any]]:
    """They are under whatever name the project gave its `Labels` tag."""
    return [span for value in record.fields.values() for span in _objects(value) if "end" in span]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _rank(annotation: dict[str, Any]) -> tuple[bool, str]:
    time = annotation.get("updated_at") or annotation.get("created_at") or ""
    return bool(annotation.get("ground_truth")), str(time)


def _find_quoted_keys(annotation: _Annotation) -> list[str]:
    """The fields that have the first span's quote where it should be, or else anywhere."""
    strings = {key: value for key, value in annotation.data.items() if isinstance(value, str)}
    match annotation.spans:
        case [{"text": str(quote), "start": int(start)}, *_]:
            exact = [key for key, value in strings.items() if value.startswith(quote, start)]
            return exact or [key for key, value in strings.items() if quote in value]
    return []


def _make_draft(annotation: _Annotation, votes: Counter[str], source: Source) -> Draft:
    """An export does not say which field was shown, so it is the one that the spans quote."""
    record, data = annotation.record, annotation.data
    keys = [key for key, value in data.items() if isinstance(value, str)]
    if not keys:
        raise source.error(record.line, f"{record.name}this task has no text. Export it as JSON.")
    key = max(keys, key=lambda key: (votes[key], key in TEXT_KEYS, len(data[key])))
    if _ADDRESS.fullmatch(data[key]):
        raise source.error(
            record.line,
            f"{record.name}this task has the address of its text, {quoted(data[key])}, and not "
            "the text. Put each text in place of its address.",
        )
    return make_draft(data[key], annotation.spans, record, source)
