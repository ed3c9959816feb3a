import pytest


def test_msra(read, show):
    corpus = read("王芳/nr 李明/nr 在/o New York/NS [1/2/o 华山/SCENE \n\n好/o\n")
    assert corpus.format == "inline"
    assert show(corpus) == {
        "王芳李明在New York[1/2华山": "王芳:PER 李明:PER New York:LOC 华山:SCENE",
        "好": "",
    }


def test_untagged_text_is_reported(read, show):
    corpus = read("标题\n王芳/nr 来了/o\n京/ns 好\n沪/ns")
    assert show(corpus) == {"王芳来了": "王芳:PER", "京好": "京:LOC", "沪": "沪:LOC"}
    assert [each.line for each in corpus.notes + corpus.problems] == [1, 3]


@pytest.mark.parametrize(
    ("words", "text", "entities"),
    [
        ("19980101-01-001-002/m  王/nr  建国/nr", "王建国", "王建国:PER"),
        (
            "王/nr 建国/nr 李/nr 明/nr 托马斯/nr",
            "王建国李明托马斯",
            "王建国:PER 李明:PER 托马斯:PER",
        ),
        ("欧阳/nr 明/nr 小芳/nr 建国/nr", "欧阳明小芳建国", "欧阳明:PER 小芳:PER 建国:PER"),
        ("陈/nr 王/nr 小芳/nr 和/c 李/nr", "陈王小芳和李", "陈王小芳:PER 李:PER"),
        ("[中国/ns 政府/n]nt [京九/j 铁路/n]nz", "中国政府京九铁路", "中国:LOC 中国政府:ORG"),
        ("[[北京/ns 市/n]/ns 银行/nis]/ntc", "北京市银行", "北京:LOC 北京市:LOC 北京市银行:ORG"),
        ("为{wei4}/p [长{chang2}/ns 会/n]nt {/w", "为长会{", "长:LOC 长会:ORG"),
        ("[/w 京/ns ]/w //w", "[京]/", "京:LOC"),
    ],
)
def test_peoples_daily(read, show, words, text, entities):
    corpus = read(f"{words} 。/w")
    assert (show(corpus), corpus.problems) == ({text + "。": entities}, [])


def test_unpaired_brackets_are_listed(read):
    corpus = read("[中国/ns 政府/n\n人民/n 日报/n]nt")
    assert [problem.line for problem in corpus.problems] == [1, 2]


def test_a_bio_tag_on_each_token(read, show):
    corpus = read("王/B-PER 芳/I-PER 来/O //O\n京/B-LOC 好\n沪/B-LOC")
    assert show(corpus) == {"王芳来/": "王芳:PER", "沪": "沪:LOC"}
    assert [problem.line for problem in corpus.problems] == [2]


@pytest.mark.parametrize("tag", ["o", "w"])
def test_a_tagged_space_and_joined_files(read, show, tag):
    corpus = read(f"王芳/nr  /{tag} 李明/nr\n\ufeff京/ns")
    assert (show(corpus), corpus.problems) == (
        {"王芳 李明": "王芳:PER 李明:PER", "京": "京:LOC"},
        [],
    )


def test_boson(read, show):
    corpus = read("{{time:今天}}讯（记者{{person_name: 王芳}}）{好}\n好\n{{location:京")
    assert corpus.format == "boson"
    assert show(corpus) == {
        "今天讯（记者 王芳）{好}": "今天:time 王芳:person_name",
        "好": "",
        "{{location:京": "",
    }
    assert [problem.line for problem in corpus.problems] == [3]


def test_yedda(read, show):
    corpus = read("[@[@北京#Loc*]大学#Org*] 的 [$C#语言#技术*]\n\n[@某人] 去[@沪#Loc*]")
    assert corpus.format == "yedda"
    assert show(corpus) == {
        "北京大学 的 C#语言": "北京:Loc 北京大学:Org C#语言:技术",
        "[@某人] 去沪": "沪:Loc",
    }
    assert [problem.line for problem in corpus.problems] == [3]
