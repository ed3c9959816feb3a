import pytest

from spacy_cner.corpus.read import read_corpus

TEXT = "王芳来了。\n她在北京\n大学读书。\n"
ANNOTATIONS = [
    ("PER", [(0, 2)]),
    ("LOC", [(8, 10)]),
    ("ORG", [(8, 10), (11, 13)]),
    ("ACT", [(7, 8), (13, 15)]),
]


def write(folder, saved=TEXT, shift=lambda offset: offset):
    lines = [
        f"T{number}\t{label} {';'.join(f'{shift(i)} {shift(j)}' for i, j in pieces)}\t"
        + " ".join(TEXT[i:j] for i, j in pieces)
        for number, (label, pieces) in enumerate(ANNOTATIONS, start=1)
    ]
    lines += ["R1\tIn Arg1:T1 Arg2:T2\t", "*\tSame T1 T2", "#1\tAnnotatorNotes T1\t好"]
    (folder / "a.ann").write_bytes("\r\n".join(lines).encode())
    (folder / "a.txt").write_bytes(saved.encode())


@pytest.mark.parametrize(
    ("saved", "shift"),
    [
        (TEXT, lambda offset: offset),
        (TEXT.replace("\n", "\r\n"), lambda offset: offset),
        (TEXT.replace("\n", "\r\n"), lambda offset: offset + TEXT.count("\n", 0, offset)),
        (TEXT, lambda offset: offset + TEXT.count("\n", 0, offset)),
        ("\ufeff" + TEXT, lambda offset: offset),
        ("\ufeff" + TEXT, lambda offset: offset + 1),
    ],
)
def test_line_ends_and_marks_shift_no_offset(tmp_path, show, saved, shift):
    write(tmp_path, saved, shift)
    corpus = read_corpus(tmp_path)
    line_end = "\r\n" if "\r" in saved else "\n"
    assert show(corpus) == {saved.lstrip("\ufeff"): f"王芳:PER 北京:LOC 北京{line_end}大学:ORG"}
    (problem,) = corpus.problems
    assert problem[:2] == (str(tmp_path / "a.ann"), 4)
    assert problem.reason.endswith("discontinuous")


def test_a_folder_or_either_file_of_a_pair(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    write(inner)
    assert read_corpus(inner / "a.txt").texts == read_corpus(inner / "a.ann").texts
    for name, text in {"b.ann": "", "b.txt": "好", "c.txt": "未标", "annotation.conf": ""}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    corpus = read_corpus(tmp_path)
    assert [gold.text for gold in corpus.texts] == ["好", TEXT]
    assert corpus.notes[0].file == str(tmp_path / "c.txt")
    (inner / "a.txt").unlink()
    with pytest.raises(ValueError, match=r"a\.txt, is missing"):
        read_corpus(tmp_path)
