import json

import pytest
from helpers import SENTENCE, SHIPPED
from typer.testing import CliRunner

from spacy_cner.cli import app


@pytest.fixture
def gold(tmp_path):
    """CLUENER's format. Of the model's four entities, it has two, and a third's boundary."""
    labels = {"name": {"王建国": [[0, 2]]}, "LOC": {"上海": [[6, 7]]}, "ORG": {"清华": [[16, 17]]}}
    path = tmp_path / "gold.json"
    path.write_text(json.dumps({"text": SENTENCE, "label": labels}), "utf-8")
    return path


def evaluate(*arguments):
    arguments = ["evaluate", *map(str, [SHIPPED, *arguments])]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_standard_output_can_be_only_json(gold):
    scores = json.loads(evaluate(gold, "--rename", "name=PER", "--json", "-").stdout)
    assert (scores["overall"]["p"], scores["overall"]["r"]) == pytest.approx((2 / 4, 2 / 3))
    assert scores["errors"] == {"boundary": 1, "label": 0, "missed": 0, "spurious": 1}


def test_files_are_written_and_not_overwritten(gold, tmp_path):
    scores, page = tmp_path / "new/scores.json", tmp_path / "scores.html"
    result = evaluate(gold, "--json", scores, "--html", page)
    assert "--rename PER=name --labels LOC,ORG,name" in result.stdout
    assert json.loads(scores.read_bytes())["labels"]["LOC"]["p"] == 0.5
    assert "Confusion matrix" in page.read_text("utf-8")
    for options, message in [
        (["--html", page], "--force"),
        (["--json", gold, "--force"], "also an input"),
        (["--json", page, "--html", page, "--force"], "the same file"),
    ]:
        refused = evaluate(gold, *options)
        assert refused.exit_code == 1 and message in refused.stderr
    assert evaluate(gold, "--json", scores, "--labels", "ORG", "--force").exit_code == 0
    assert list(json.loads(scores.read_bytes())["labels"]) == ["ORG"]


def test_the_scores_say_when_some_gold_could_not_be_read(gold):
    gold.write_text(gold.read_text().replace("[[6, 7]]", "[[6, 7], [90, 91]]"))
    result = evaluate(gold, "--json", "-")
    assert "left out: 1." in json.loads(result.stdout)["compared"][-1]
    assert "gold.json, line 1" in result.stderr
