"""Both pages, in headless Chromium."""

from spacy_cner.annotation import Mention, label_text
from spacy_cner.evaluation.evaluate import judge
from spacy_cner.evaluation.predictions import Predictions
from spacy_cner.report import collection_page, evaluation_page
from spacy_cner.report.collection_page import render_collection
from spacy_cner.report.evaluation_page import render_evaluation

SCRIPT = """</script><script>alert(1)</script><!--<script>'"><img src=x onerror=alert(2)>&amp;"""


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def listed(page):
    return texts(page, "#entities button")


def has_only_its_own_elements(page):
    return page.locator("script").count() == 2 and page.locator("img").count() == 0


def test_the_report_shows_markup_as_text(open_page, collect, record):
    found = record(SCRIPT, f"{SCRIPT}⟦{SCRIPT}|{SCRIPT}|0.5⟧")
    page = open_page(render_collection(collect([found]), source=SCRIPT[:59]))
    assert texts(page, "article h3") == texts(page, "article mark") == listed(page) == [SCRIPT]
    assert texts(page, "article .text") == [SCRIPT * 2]
    assert texts(page, "#label option") == ["all", SCRIPT]
    assert page.title() == f"Entities in {SCRIPT[:59]}"
    assert has_only_its_own_elements(page)


def test_search_filters_and_clicking_through(open_page, collect, record):
    records = [
        record("a", "⟦张国华|PER|0.6⟧在⟦广州|LOC|0.9⟧的⟦IBM|ORG|0.7⟧工作。"),
        record("b", "𠮷😀他从⟦廣州|LOC|1⟧飞往⟦北京|LOC|0.8⟧。"),
        record("c", "今天天气很好。"),
    ]
    page = open_page(render_collection(collect(records), source="posts"))
    assert listed(page) == ["广州", "张国华", "IBM", "北京"]
    assert texts(page, ".chart:first-child .bar span") == ["广州", "2", "北京", "1"]
    assert texts(page, "article h3") == ["a", "b"]
    assert texts(page, "mark.current") == ["广州", "廣州"]
    assert page.locator("#left-out").count() == 0

    page.click("mark:text('北京')")
    assert texts(page, "article .text") == ["𠮷😀他从廣州飞往北京。"]
    page.click(".bar:has-text('张国华')")
    assert texts(page, "article h3") == ["a"]
    page.click("#entities button:text('北京')")
    assert texts(page, "mark.current") == ["北京"]

    for query, names in [("國華", ["张国华"]), (" ｉＢm", ["IBM"]), ("上海", [])]:
        page.fill("#search", query)
        assert listed(page) == texts(page, ".bar span:first-child") == names
    page.fill("#search", "")
    page.fill("#min-score", "0.7")
    page.select_option("#order", "score")
    assert listed(page) == ["IBM", "北京", "广州"]
    page.select_option("#label", "LOC")
    assert listed(page) == ["北京", "广州"]
    page.fill("#min-mentions", "2")
    assert listed(page) == ["广州"]


def test_a_long_document_unfolds_whole_with_its_nested_entities(open_page, collect, record):
    found = record("long", "很长的一句话。" * 200 + "⟦北京大学|ORG⟧附属中学。" + "又一句。\n" * 200)
    found["ents"] += [
        {"start": 1400, "end": 1402, "label": "LOC"},
        {"start": 1402, "end": 1408, "label": "ORG"},
    ]
    page = open_page(render_collection(collect([found]), source="essay"))
    assert len("".join(texts(page, "article .text"))) <= 400
    page.click("text=Show the whole document")
    assert "".join(texts(page, "article .text")) == found["text"]
    assert texts(page, "mark") == ["北京大学", "北京", "大学"]


def test_a_large_collection_says_what_it_leaves_out(open_page, collect, record, monkeypatch):
    monkeypatch.setattr(collection_page, "MAX_ENTITIES", 120)
    monkeypatch.setattr(collection_page, "MAX_TEXT_BYTES", 150_000)
    rest = "还有别的话。" * 80
    records = [record(n, f"⟦北京|LOC⟧的⟦王{n // 2}|PER⟧。{rest}") for n in range(1000)]
    records.append(record("last", "⟦罕见|RARE⟧"))
    html = render_collection(collect(records), source="posts")
    assert len(html) < 200_000
    page = open_page(html)
    notice = " ".join(page.text_content("#left-out").split())
    assert "121 commonest of 502 entities" in notice and "only excerpts" in notice
    held = int(notice.split("text from ")[1].split(" of the 1,001 documents")[0])
    assert page.text_content("#chosen-facts") == (
        f"LOC, 1,000 mentions in 1,000 documents; this page holds {held - 1} of them"
    )
    assert (len(listed(page)), page.locator("article").count()) == (100, 20)
    page.click("#more-entities")
    assert len(listed(page)) == 121 and page.is_hidden("#more-entities")
    page.click("#entities button:text('罕见')")
    assert texts(page, "article h3") == ["last"]


def test_a_collection_with_no_entities_has_a_page(open_page, collect, record):
    page = open_page(render_collection(collect([record(1, "你好")]), source="posts"))
    assert page.text_content("#chosen") == "No entity to show"


def evaluation(copies=1):
    """One entity is right, and there is an error of each kind."""
    text = "前一句。😀北京大学在海淀，李四和王五来了。后一句。"
    gold = [(5, 9, "ORG"), (10, 12, "LOC"), (13, 15, "PER"), (16, 18, "PER")]
    found = [(5, 7, "ORG", 0.6), (10, 12, "PER", 0.8), (13, 15, "PER", 1), (18, 20, "LOC", 0.2)]
    golds = [label_text(text, (Mention(*each) for each in gold))] * copies
    scored = {Mention(*each[:3]): each[3] for each in found}
    return judge(Predictions("doc.ents", [scored] * copies), golds)


def test_the_evaluation_shows_each_error_in_its_sentence(open_page):
    page = open_page(render_evaluation(evaluation(), model="model", gold="gold"))
    assert texts(page, ".figure") == ["25.00", "25.00", "25.00", "4"]
    assert [texts(row, "th, td") for row in page.locator("#matrix tr").all()] == [
        ["", "LOC", "ORG", "PER", "boundary", "missed"],
        ["LOC", "0", "", "1", "", ""],
        ["ORG", "", "0", "", "1", ""],
        ["PER", "", "", "1", "", "1"],
        ["spurious", "1", "", ""],
    ]
    assert texts(page, "#curve tr:nth-child(2) td")[:4] == ["25.00", "33.33", "50.00", "100.00"]
    assert texts(page, ".error .tag") == ["boundary", "label", "missed", "spurious"]
    assert set(texts(page, ".error .text")) == {"😀北京大学在海淀，李四和王五来了。"}
    page.click("[data-kind=boundary]")
    assert texts(page, ".error mark") == ["北京大学", "北京"]
    page.click("#matrix tr:nth-child(2) button")
    assert texts(page, ".error mark") == ["海淀", "海淀"]
    assert page.text_content("#chosen") == "1 label error, gold LOC, found as PER"


def test_the_evaluation_says_when_it_samples_errors(open_page, monkeypatch):
    monkeypatch.setattr(evaluation_page, "MAX_ERRORS", 60)
    page = open_page(render_evaluation(evaluation(25), model="model", gold="gold"))
    assert "a random 60 of the 100 errors" in page.text_content("#left-out")
    page.click("#more-errors")
    assert page.locator(".error").count() == 60


def test_the_evaluation_shows_markup_as_text(open_page):
    gold = label_text(SCRIPT, [Mention(0, len(SCRIPT), SCRIPT)])
    judged = judge(Predictions("doc.ents", [{}]), [gold])
    page = open_page(render_evaluation(judged, model=SCRIPT, gold=SCRIPT))
    page.click("#matrix button")
    assert texts(page, ".error mark") == [SCRIPT]
    assert texts(page, "#scores td")[0] == SCRIPT
    assert "no scores" in page.text_content("#curve")
    assert has_only_its_own_elements(page)
