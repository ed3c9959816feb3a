"""Which columns hold the text and the id."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .fields import OWN_FIELDS, Record, free_name

# Whole names, as `_plain` spells them. A later pattern counts only if no name fits an earlier.
TEXT_NAMES = [
    re.compile("text|content|body|文本|内容|內容|正文|全文|原文"),
    re.compile(
        r"(?!context$)[a-z]{1,12}(text|content|body)|texta|texts|contents"
        r"|\w{1,4}(文本|内容|內容|正文|原文)"
    ),
    re.compile("sentence|context|paragraph|passage|article|句子|段落|文章"),
    re.compile("review|comment|message|post|tweet|document|评论|評論|评价|評價|留言|微博|文字"),
]
ID_NAMES = [
    re.compile("id"),
    re.compile("(doc|document|record|text)id|(文档|文檔|文本)(id|编号|編號)|编号|編號|uuid|guid"),
    re.compile("(article|post|news|review|comment|文章|微博|新闻|新聞|评论|評論)(id|编号|編號)"),
    re.compile("序号|序號"),
]
MAX_LISTED = 20


class Columns(NamedTuple):
    text: str
    id: str

    def arrange(self, fields: Record, default_id: str) -> Record:
        """`id`, `text` and the input's fields, of which none is overwritten."""
        identity = fields.get(self.id)
        record = {
            "id": default_id if identity in (None, "") else identity,
            "text": fields.get(self.text),
        }
        for name, value in fields.items():
            own = name.lower()  # many tools take `ID` and `id` for one column
            if own not in OWN_FIELDS:
                record[name] = value
            elif (own, name) not in (("id", self.id), ("text", self.text)):
                record[free_name(f"input_{name}", {*fields, *record})] = value
        return record


def choose_columns(names: Sequence[str], text: str | None, id: str | None) -> Columns:
    """`text` and `id` are the user's choices."""
    text, ids = choose_text(names, text), _candidates(names, id, ID_NAMES)
    return Columns(text, _only(ids, names, "id") if ids or id else "id")


def choose_text(names: Sequence[str], chosen: str | None) -> str:
    if not chosen and {*OWN_FIELDS} <= {*names}:  # our own output
        return "text"
    return _only(text_candidates(names, chosen), names, "text")


def _only(found: Sequence[str], names: Sequence[str], role: str) -> str:
    if len(found) == 1:
        return found[0]
    problem = f"could be any of {list_names(found)}" if found else f"is none of {list_names(names)}"
    raise ValueError(f"the {role} column {problem}. Name it with --{role}-column.")


def text_candidates(names: Sequence[str], chosen: str | None) -> list[str]:
    return _candidates(names, chosen, TEXT_NAMES)


def _candidates(names: Sequence[str], chosen: str | None, usual: list[re.Pattern]) -> list[str]:
    if chosen and chosen in names:
        return [chosen]
    for pattern in [re.compile(re.escape(_plain(chosen)))] if chosen else usual:
        if found := [name for name in names if pattern.fullmatch(_plain(name))]:
            return found
    return []


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def list_names(names: Sequence[str]) -> str:
    more = ", ..." if len(names) > MAX_LISTED else ""
    return ", ".join(f"'{name[:40]}'" for name in names[:MAX_LISTED]) + more
