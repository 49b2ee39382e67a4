import subprocess
import sys
from pathlib import Path

import pytest

from dcnet.errors import DataError
from dcnet.text.conllu import check_tree, format_conllu, plain_text, read_conllu
from dcnet.text.sentences import Multiword, Sentence


def row(id, form="w", head="_", misc="_"):
    return f"{id}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n"


WONT = (
    "# sent_id = a\n"
    + row("0.1", "I")
    + row("1-2", "won't")
    + row(1, "wo", 3)
    + row(2, "n't", 3)
    + row(3, "go", 0, "SpaceAfter=No")
    + row("3.1", "go")
    + row("3.2", "far")
    + "\n"
)


def test_comments_ranges_and_empty_nodes_are_written_back(write):
    [sentence] = read_conllu(write(WONT))
    assert sentence.forms == ["wo", "n't", "go"]
    assert sentence.heads == [3, 3, 0]
    assert sentence.text == "won't go"
    assert format_conllu(sentence, 9) == WONT


def test_a_file_saved_another_way_reads_the_same(write):
    windows = "\ufeff" + WONT.rstrip().replace("_\n", "_ \n").replace("\n", "\r\n")
    assert list(read_conllu(write(windows))) == list(read_conllu(write(WONT)))


def test_only_tabs_separate_columns(write):
    forms = ["#", "_", "#sale", "12 500"]
    [sentence] = read_conllu(write("".join(map(row, range(1, 5), forms))))
    assert sentence.forms == forms
    assert sentence.heads is None
    assert sentence.upos == ["_"] * 4
    assert format_conllu(sentence, 1).startswith("# sent_id = 1\n# text = # _ #sale 12 500\n1\t")


def test_plain_text_keeps_paragraphs(write):
    text = f"# newdoc\n{row(1, 'A')}\n# text = B!\n{row(1, 'B!')}\n\n# newpar id = 2\n{row(1, 'C')}"
    sentences = list(read_conllu(write(text)))
    assert [sentence.line for sentence in sentences] == [1, 4, 8]
    assert plain_text(sentences) == "A B!\n\nC\n"


def test_a_new_sentence_passes_the_validator(write):
    sentence = Sentence(
        ["I", "wo", "n't", "."],
        text="I\u00a0\n won't.",
        upos=["PRON", "AUX", "PART", "PUNCT"],
        heads=[2, 0, 2, 2],
        deprels=["nsubj", "root", "advmod", "punct"],
        multiwords=[Multiword(2, 3, "won't", "SpaceAfter=No")],
        opens_paragraph=True,
        line=4,
    )
    text = format_conllu(sentence, 7)
    assert text.startswith("# newpar\n# sent_id = 7\n# line = 4\n# text = I won't.\n1\tI\t_\tPRON")
    pytest.importorskip("udtools")
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "en", "--level", "2"]
    result = subprocess.run([*command, write(text)], capture_output=True, text=True)
    assert "*** PASSED ***" in result.stderr


def test_a_sentence_without_words_is_not_written():
    assert format_conllu(Sentence([]), 1) == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row(1) + row(2).replace("\t", " "), ":2: expected the 10 .* found 1"),
        (row(1, ""), ":1: FORM is empty"),
        (row(1) + row(1), ":2: expected the ID 2, found '1'; a blank line"),
        (row(1) + "# sent_id = 2\n", ":2: a blank line must end"),
        (row(1, head=0) + row(2, head=3), ":2: expected a HEAD from 0 to 2, found '3'"),
        (row(1, head=0) + row(2), ":2: expected a HEAD .* '_'"),
        (row("1-2") + row(1), ":1: the range 1-2 goes past"),
        (row("1-2") + row(1) + row("2-3"), ":3: the range 2-3 overlaps"),
        (row("1-2", head=0), ":1: the range 1-2 may have only"),
        (row("0.1"), ":1: the sentence has no words"),
        ("".join(map(row, range(1, 2002))), ":1: the sentence has 2,001 words"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_file_is_placed(write, text, message):
    with pytest.raises(DataError, match="input.txt" + message):
        list(read_conllu(write(text)))


@pytest.mark.parametrize(
    ("heads", "message"),
    [
        ([2, 0, 4, 0], "has 2: 2 'howled', 4 'barked'"),
        ([2, 1, 4, 3], "has none"),
        ([3, 0, 4, 3], "cycle through word 3 'dogs', 4 'barked'"),
        ([2, 0, 9, 2], "outside"),
        (None, "no tree"),
    ],
)
def test_heads_must_form_one_tree(heads, message):
    sentence = Sentence(["Wind", "howled", "dogs", "barked"], heads=heads, line=5)
    with pytest.raises(DataError, match=f"train.conllu:5: .*{message}"):
        check_tree(sentence, "train.conllu")


@pytest.mark.parametrize("heads", [[2, 3, 0, 3, 6, 2], [*range(2, 2001), 0]], ids=len)
def test_crossing_arcs_and_long_chains_are_trees(heads):
    assert check_tree(Sentence(["w"] * len(heads), heads=heads), "train.conllu") is None


@pytest.mark.parametrize("files", ["conllu-valid/*", "ud-ewt/*dev", "ud-gum/dev", "other-lang/*"])
def test_treebanks_are_written_back_byte_for_byte(data, files):
    paths = list(data.glob(f"{files}.conllu"))
    assert paths
    for path in paths:
        written = "".join(format_conllu(sentence, 0) for sentence in read_conllu(path))
        assert written.encode() == path.read_bytes()


QUOTES = [
    ['# text = ", a'],
    ["1", '"', '"', "PUNCT", "_", "_", "3", "punct", "_", "_"],
    ["2", ",", ",", "PUNCT", "_", "_", "3", "punct", "_", "_"],
    ["3", "a", "a", "X", "_", "PronType=Int,Rel", "0", "root", "_", "_"],
    [],
]


def test_a_spreadsheets_quotes_and_padding_are_undone(write):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if {'"', ","} & set(text) else text

    saved = "".join("\t".join(map(cell, (row + [""] * 10)[:10])) + "\r\n" for row in QUOTES)
    [sentence] = read_conllu(write(saved))
    assert format_conllu(sentence, 1) == "".join("\t".join(row) + "\n" for row in QUOTES)


def test_quote_marks_are_text_and_outer_spaces_are_not(write):
    [sentence] = read_conllu(write('1 \t""""\t_\tPUNCT \t_\t_\t 0\troot\t_\t_\n'))
    assert (sentence.forms, sentence.upos, sentence.heads) == (['""""'], ["PUNCT"], [0])


@pytest.mark.parametrize(
    ("row", "message"),
    [("{}" + "\t_" * 9, "has over 10,000 words"), ("# {}", "is over 20,000 lines")],
    ids=["words", "comments"],
)
def test_an_endless_sentence_is_refused_before_its_end(write, row, message):
    path = write("".join(row.format(i) + "\n" for i in range(1, 20_010)) + "unread")
    with pytest.raises(DataError, match=f"input.txt:1: the sentence {message}"):
        list(read_conllu(path))
