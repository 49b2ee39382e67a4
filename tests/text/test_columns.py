import pytest

from dcnet.errors import DataError, SettingsError
from dcnet.text.columns import read_columns

ENTITIES = "-DOCSTART- -X- O\n\nAda NNP B-PER\nleft VBD O\n\n\n# SYM O\n1/2 CD O"


def tagged(path, **options):
    return [list(zip(s.forms, s.upos)) for s in read_columns(path, **options)]


@pytest.mark.parametrize("gap", [" ", "\t", "   "])
def test_a_word_on_each_line(write, gap):
    path = write(ENTITIES.replace(" ", gap))
    assert tagged(path) == [[("Ada", "B-PER"), ("left", "O")], [("#", "O"), ("1/2", "O")]]
    assert tagged(path, tag_column=2)[0] == [("Ada", "NNP"), ("left", "VBD")]
    assert [sentence.line for sentence in read_columns(path)] == [3, 7]


def test_between_tabs_a_word_may_hold_a_space(write):
    assert tagged(write("# sent_id = 1\n12 500\tNUM\n")) == [[("12 500", "NUM")]]


@pytest.mark.parametrize(
    "text",
    [
        'Ada\tB-PER\n""""\tO\n\t\n","\tO\n#\tO\n',
        '"Ada"\t"B-PER"\n""""\t"O"\n\n","\t"O"\n"#"\t"O"\n',
        'Word\tNER_tag\nAda\tB-PER\n"\tO\n\n,\tO\n#\tO\n',
        '# Exported: today\nAda\tB-PER\n"\tO\n\n# Source: us\n,\tO\n#\tO\n',
        '1 Ada B-PER\n2 " O\n\n1 , O\n2 # O\n',
        'id token tag\n0 Ada B-PER\n1 " O\n\n2 , O\n3 # O\n',
        '\ufeffAda B-PER\r\n" O\r\n\r\n\ufeff, O\r\n# O',
        'Our names\n\nlabel\tword\nB-PER\tAda\nO\t"\n\nO\t,\nO\t#\n',
        'word tag checked\nAda B-PER yes\n" O no\n\n, O no\n# O yes\n',
    ],
    ids=["quotes", "quoted", "header", "notes", "numbered", "index", "joined", "title", "more"],
)
def test_a_file_saved_another_way_reads_the_same(write, text):
    assert tagged(write(text)) == [[("Ada", "B-PER"), ('"', "O")], [(",", "O"), ("#", "O")]]


def test_a_number_may_be_the_word(write):
    assert tagged(write("1 CD O\n3 CD O\n")) == [[("1", "O"), ("3", "O")]]


def test_a_sentence_on_each_line(write):
    path = write("The/DET 1/2/NUM //SYM\n\n12-SPC-500/NUM\n")
    assert tagged(path) == [[("The", "DET"), ("1/2", "NUM"), ("/", "SYM")], [("12 500", "NUM")]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a X O\nb X O\nc O\n", ":3: expected 3 columns.* found 2"),
        ("just\nwords\n", ":1: expected 2 columns"),
        ("a/X b/Y\nc/X d\n", ":2: expected word/TAG, found 'd'"),
        ("a O\n" * 2001, ":1: the sentence has 2,001 words"),
        ("a O\n" * 20_000, ":1: the sentence has over 10,000 words"),
        ("a/O " * 20_000, ":1: the sentence has over 10,000 words"),
        ("a,O\nb,O\n", ":1: expected 2 columns between spaces or tabs"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_placed(write, text, message):
    with pytest.raises(DataError, match="input.txt" + message):
        tagged(write(text))


def test_the_tag_column_must_exist(write):
    with pytest.raises(DataError, match=":3: there is no column 4"):
        tagged(write(ENTITIES), tag_column=4)
    with pytest.raises(SettingsError, match="2 or more"):
        tagged(write(ENTITIES), tag_column=1)
