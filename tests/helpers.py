import subprocess
import sys
from pathlib import Path

import srsly

from spacy_cner.corpus.read import read_corpus

ROOT = Path(__file__).parent.parent
(SHIPPED,) = ROOT.glob("assets/zh_cner_tbac/zh_cner_tbac/zh_cner_tbac-*")
MESSY = list(srsly.read_jsonl(ROOT / "tests/data/messy_text.jsonl"))

SENTENCE = "王建国昨天从上海飞往北京，访问了清华大学。"
ENTITIES = [("王建国", "PER"), ("上海", "LOC"), ("北京", "LOC"), ("清华大学", "ORG")]


def sample(split):
    return read_corpus(ROOT / f"scripts/sample/{split}.txt").texts


def scored(doc):
    return [(e.start_char, e.end_char, e.label_, e._.cner_score) for e in doc.ents]


def named(doc):
    return [(e.text, e.label_) for e in doc.ents]


def python(*arguments, ok=True, **options):
    """Run Python; with `ok`, fail the test unless it succeeds."""
    command = [sys.executable, *map(str, arguments)]
    options = {"encoding": "utf-8", "timeout": 400} | options
    result = subprocess.run(command, capture_output=True, check=False, **options)
    assert (result.returncode == 0) == ok, result.stdout + result.stderr
    return result
