"""The MRC head's queries: what each label means, in plain Chinese."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ..arrays import Ints
from ..files import read_lines
from ..text.features import Featurizer
from ..text.windows import padded_rows

MAX_QUERY_LENGTH = 100
# Quotation marks are dropped, so a CSV file and an indented JSON object read too. A space
# parts the two only if nothing else does, since a label may hold one.
QUERY_LINES = [
    re.compile(rf'"?(?P<label>[^"]+?)"?\s*{separator}\s*"?(?P<query>[^"\s,;].*?)"?,?')
    for separator in (r"[\t:：]", r"[,;]", r"[\s，]")
]
DEFAULT_QUERIES = {
    # MSRA, and most general corpora
    "PER": "人名，包括姓氏和外国人名",
    "LOC": "地名，如国家、城市、山河",
    "ORG": "机构，如公司、政府、学校",
    # Resume
    "NAME": "人的姓名",
    "CONT": "国籍",
    "RACE": "民族",
    "EDU": "学历或学位",
    "PRO": "所学的专业",
    "TITLE": "职务或职称",
    # Weibo
    "PER.NAM": "具体的人名或昵称",
    "PER.NOM": "对人的泛称，如妈妈、朋友",
    "LOC.NAM": "具体的地点名称",
    "LOC.NOM": "对地点的泛称，如公园",
    "ORG.NAM": "具体的机构名称",
    "ORG.NOM": "对机构的泛称，如学校",
    "GPE.NAM": "国家、省份或城市的名称",
    "GPE.NOM": "对国家或城市的泛称",
    # CLUENER
    "name": "人的姓名",
    "address": "地址，如省市、街道、门牌",
    "scene": "景点，如公园、山水、古迹",
    "book": "书刊或文章的名称",
    "company": "公司或银行的名称",
    "game": "游戏的名称",
    "government": "政府机关",
    "movie": "电影或电视剧的名称",
    "organization": "组织，如球队、学校、社团",
    "position": "职位或头衔",
    # CMeEE
    "dis": "疾病或综合征",
    "sym": "症状或体征",
    "pro": "检查或治疗的程序",
    "equ": "医疗设备",
    "dru": "药物",
    "ite": "医学检验项目",
    "bod": "身体部位或物质",
    "dep": "医院的科室",
    "mic": "微生物，如细菌、病毒",
}


def choose_queries(labels: Sequence[str], given: Mapping[str, str] | str | None) -> dict[str, str]:
    """For each label: the given query, or ours, or its name. A string names a file."""
    queries = read_queries(Path(given)) if isinstance(given, str) else given or {}
    if strays := sorted(set(queries) - set(labels)):
        raise ValueError(
            f"There are queries for {', '.join(strays)}, but the labels are {', '.join(labels)}. "
            "Correct their spelling, or remove them."
        )
    return {label: queries.get(label, DEFAULT_QUERIES.get(label, label)) for label in labels}


def read_queries(path: Path) -> dict[str, str]:
    """A line for each label: the label, then a colon, a comma or white space, then its query."""
    queries: dict[str, str] = {}
    for number, line in enumerate(read_lines(path), start=1):
        if match := next(
            filter(None, (each.fullmatch(line.strip()) for each in QUERY_LINES)), None
        ):
            if queries.setdefault(match["label"], match["query"]) != match["query"]:
                raise ValueError(f"{path}, line {number}: {match['label']} has a query above.")
        elif line.strip(" \t,;{}"):
            raise ValueError(f"{path}, line {number}: expected a label and its query: PER: 人名")
    return queries


def featurize_queries(
    labels: Sequence[str], queries: Mapping[str, str], featurizer: Featurizer
) -> tuple[Ints, Ints]:
    """Padded features, (labels, longest, columns), and lengths."""
    sentences = featurizer.split([queries[label] for label in labels])
    bounds = sentences.text_rows
    lengths = np.diff(bounds)
    for label, length in zip(labels, lengths, strict=True):
        if not 1 <= length <= MAX_QUERY_LENGTH:
            raise ValueError(
                f"The query for '{label}' has {length} characters. Give 1 to {MAX_QUERY_LENGTH}."
            )
    return featurizer(sentences)[padded_rows(bounds[:-1], bounds[1:])], lengths
