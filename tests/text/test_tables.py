import io
from collections import Counter

import pytest

from dcnet.errors import DataError, SettingsError
from dcnet.text.tables import Row, read_table

EXAMPLES = [("Slow, cold soup", "neg"), ("A fine café", "pos")]


def examples(path, labelled=True, **options):
    return [(*row.texts, row.label) for row in read_table(path, labelled=labelled, **options)]


def test_quote_marks_between_tabs_are_text(write):
    path = write('text\tlabel\n"Never again\tneg\nA 12" crust\tpos\n')
    assert examples(path) == [('"Never again', "neg"), ('A 12" crust', "pos")]
    path = write('text\n"Never, again\nA crust, 12"\n', "one.tsv")
    assert examples(path, labelled=False) == [('"Never, again', None), ('A crust, 12"', None)]


def test_a_spreadsheets_doubled_quotes_between_tabs_are_undone(write):
    path = write('text\tlabel\n"A 12"" crust"\tpos\n"Never"\tneg\n')
    assert examples(path) == [('A 12" crust', "pos"), ('"Never"', "neg")]


def test_a_quoted_cell_holds_commas_quotes_and_line_breaks(write):
    path = write('text,label\n"Slow, cold.\nA ""treat"", no.",neg\nFine,pos\n')
    assert list(read_table(path, labelled=True)) == [
        Row(2, ('Slow, cold.\nA "treat", no.',), "neg"),
        Row(4, ("Fine",), "pos"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "My reviews\n\nText;LABEL\nSlow, cold soup;neg \n;\n\nA fine café;pos\n",
        'My reviews,,\nid,Review Text,Sentiment\n1,"Slow, cold soup",neg\n2,A fine café,pos',
        '\ufefflabel, text\r\nneg, "Slow, cold soup" \r\npos, A fine café\r\n',
        "sep=|\ntext|label|\nSlow, cold soup|neg|\nA fine café|pos|\n",
        '"text"\t"label"\n"Slow, cold soup"\t"neg"\n"A fine café"\t"pos"\n',
        ',text,verdict\n0,"Slow, cold soup",neg\n1,A fine café,pos\n',
        "text;label\nSlow, cold soup;neg\ntext;label\nA fine café;pos\n",
        "Slow, cold soup;neg\nA fine café;pos\n",
        "neg\tSlow, cold soup\npos\tA fine café\n",
        '1,"Slow, cold soup",neg\n2,A fine café,pos\n',
        '{"text": "Slow, cold soup", "label": "neg"}\n\n{"Label": "pos", "Text": "A fine café"}',
        'text\tlabel\n"Slow, cold soup"\tneg\nA fine café\tpos\n',
        "text;label\nSlow, cold soup;neg\nA fine café;pos\nTotal;2\n",
        "id;text;label\n1;Slow, cold soup;neg\n2;A fine café;pos\nTOTAL:;;\nAverage;;1,5\n",
        "Slow, cold soup|neg\nA fine café|pos\n(2 rows)\n",
        '```\n{"text": "Slow, cold soup", "y": "neg"}\n{"text": "A fine café", "y": "pos"}\n```',
        "```csv\nSlow, cold soup;neg\nA fine café;pos\n```\n",
    ],
)
def test_a_table_saved_another_way_reads_the_same(write, text):
    assert examples(write(text)) == EXAMPLES


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"text,label\nFine,pos\n")))
    assert examples("-") == [("Fine", "pos")]


def test_columns_by_name_or_number(write):
    path = write("Was,Wer,Note\nGute Suppe,Ada,1\nKalt,Bo,5\n")
    expected = [("Gute Suppe", "1"), ("Kalt", "5")]
    assert examples(path, text_columns=["was"], label_column="NOTE") == expected
    assert examples(path, text_columns=["1"], label_column="3") == expected


def test_an_unknown_header_is_not_data(write, caplog):
    path = write("Meinung;Urteil\n" + "Die Suppe war sehr gut;ja\nDer Tee war kalt;nein\n" * 2)
    assert len(examples(path)) == 4
    assert "as the header" in caplog.text


def test_an_unknown_header_above_labels_that_never_repeat(write):
    rows = "".join(f"Story number {i},c{i}\n" for i in range(5))
    assert examples(write("headline,kind\n" + rows)) == examples(write(rows))


def test_an_unknown_header_below_a_title(write):
    rows = "Die Suppe war sehr gut;ja\nDer Tee war kalt;nein\n" * 2
    assert examples(write("Umfrage;\nMeinung;Urteil\n" + rows)) == examples(write(rows))


def test_an_unknown_header_above_a_long_column_of_sentences(write):
    rows = "".join(f"Die Suppe {i} war gut.\n" for i in range(20))
    assert examples(write("Meinung\n" + rows), False) == examples(write(rows), False)


@pytest.mark.parametrize(
    "text",
    [
        "Meinung\nDie Suppe war gut.\nNaja\nZu kalt, leider.\n",
        "Meinung\nGute Suppe\n",
        "Meinung;Urteil\nDie Suppe war gut;ja\nDer Tee war kalt;nein\n",
        "Meine Meinung;Urteil\nDie Suppe war gut.;ja\n",
    ],
)
def test_a_row_that_may_be_a_header_or_an_example_is_asked_about(write, text):
    path, texts = write(text), [line.split(";")[0] for line in text.splitlines()]
    with pytest.raises(DataError, match=r":1: cannot tell whether .* is a header.*--text-column"):
        examples(path, False)
    assert [row[0] for row in examples(path, False, text_columns=[texts[0]])] == texts[1:]
    assert [row[0] for row in examples(path, False, text_columns=["1"])] == texts


def test_notes_above_a_lone_column(write):
    path = write("# Exported: today\n# Source: us\nreview\nThe soup was cold\n")
    assert examples(path, labelled=False) == [("The soup was cold", None)]


def test_a_footer_is_named_and_a_text_like_one_is_data(write, caplog):
    assert len(examples(write("text,label\n" + "Good,5\nBad,1\n" * 100 + "Total,600\n"))) == 200
    assert ":202: skipped 'Total 600' below the table" in caplog.text
    for rows in "Total,2\nGood,5", "Fine,3\nAverage,3", "Good,5\nTotal mess,1", "A,b\nMean,neg":
        assert len(examples(write("text,label\n" + rows))) == 2
    assert len(examples(write("text\nKind\nMean\n"), labelled=False)) == 2


@pytest.mark.parametrize("cell", ["Slow\ncold", "Slow\tcold", 'A 12" crust'])
def test_a_spreadsheets_quoted_cell_between_tabs(write, cell):
    quoted = cell.replace('"', '""')
    path = write(f'text\tlabel\n"{quoted}"\tneg\nHot, too\tpos\n')
    assert examples(path) == [(cell, "neg"), ("Hot, too", "pos")]


def test_stray_quotes_between_tabs_never_merge_rows(write):
    path = write('text\tlabel\n"Never again\tneg\nA crust of 12"\tpos\n')
    assert examples(path) == [('"Never again', "neg"), ('A crust of 12"', "pos")]


def test_a_late_line_break_between_tabs_is_not_taken_for_two_rows(write):
    path = write("text\tlabel\n" + "Fine\tpos\n" * 100 + '"Slow\ncold"\tneg\n')
    with pytest.raises(DataError, match=":102: expected 2 cells, found 1"):
        examples(path, labelled=False)


@pytest.mark.parametrize("header", ["hypothesis,premise", "sentence2,sentence1", "sent_B,sent_A"])
def test_the_names_give_the_order_of_a_pair(write, header):
    path = write(f"{header},label\nWet,It rains,yes\n")
    assert examples(path, texts=2) == [("It rains", "Wet", "yes")]


def test_short_or_repeated_texts_without_a_header(write):
    assert examples(write("Good soup,pos\nBad tea,neg\n" * 3))[0] == ("Good soup", "pos")
    assert examples(write("good,pos\nbad,neg\nfine,pos\nawful,neg\n"))[0] == ("good", "pos")


def test_a_class_named_like_a_column_is_data(write):
    path = write("Where is it?,question\nIt is over here.,answer\n")
    assert examples(path) == [("Where is it?", "question"), ("It is over here.", "answer")]


def test_pairs(write):
    pair = ("(_ (_ a) (_ b))", "(_ c)")
    assert examples(write("\t".join([*pair, "yes"])), texts=2) == [(*pair, "yes")]
    assert examples(write("\t".join(pair)), texts=2, labelled=False) == [(*pair, None)]
    path = write("premise,hypothesis,gold_label\nIt rains,Wet,yes\n")
    assert examples(path, texts=2) == [("It rains", "Wet", "yes")]
    with pytest.raises(SettingsError, match="--text-column 2 times"):
        examples(path, texts=2, text_columns=["premise"])


def test_without_labels_every_row_is_kept(write):
    path = write("id,text\n1,Fine\n2,\n")
    assert examples(path, labelled=False) == [("Fine", None), ("", None)]
    path = write('My reviews\ntext\nSlow, cold soup\n"Hot, too"\n')
    assert examples(path, labelled=False) == [("Slow, cold soup", None), ("Hot, too", None)]
    assert examples(write(""), labelled=False) == []


def test_json_labels_are_spelt_as_in_the_file(write):
    path = write('{"text": " a ", "label": 1}\n{"text": "b", "label": true}\n')
    assert examples(path) == [(" a ", "1"), ("b", "true")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('text,label\nFine,pos\n"Never,neg\nGood,pos\n', ":3: a quote that opens"),
        ("text,label\nSlow, cold,neg\n", ":2: expected 2 cells, found 3"),
        ("text,label,note\nA,b,\nC,d,\nSlow, cold,neg,\n", ":4: expected 3 cells, found 4"),
        ("text,label\nFine,pos\nCut o", ":3: expected 2 cells, found 1"),
        ("text,label\nFine,\n", ":2: the row has no label"),
        ("text,label\n,pos\n", ":2: the row has no text"),
        ("text,a,b\nFine,x,y\n", ":1: .* 1 'text', 2 'a', 3 'b'.*--text-column and --label-column"),
        ("Good soup,Cold tea,pos\n", ":1: cannot tell which column holds the text"),
        ('{"text": "a", "label": "b"}\n[1]', ":2: expected a JSON object"),
        ('{"text": "a", "label": "b"}\n{"text": ', ":2: expected a JSON object"),
        ('{"text": "a", "label": "b"}\n{"text": "a"}', ":2: the field 'label' is missing"),
        ('{"text": ["a"], "label": "b"}', ":1: the field 'text' must be a string"),
        ('{"text": "\\ud83d", "label": "b"}', ":1: the field 'text' has half a character"),
        ('{"text": "a", "label": "b"}\n[{"text": "a"}]', ":2: .*not as one array"),
        ("text,label\nFine,#N/A\n", ":2: the row has #N/A in place of a label"),
        ("text,label\n" + "a" * 131_073 + ",pos", ":2: a cell in this row is over 131,072"),
        ("text,label\nFine,pos" + "," * 16_383, ":2: the row is over 16,384 cells"),
    ],
    ids=lambda value: value[:40],
)
def test_a_faulty_table_is_placed(write, text, message):
    with pytest.raises(DataError, match="input.txt" + message):
        examples(write(text))


def test_a_missing_column_and_a_workbook(write):
    with pytest.raises(DataError, match="there is no column 'mood'"):
        examples(write("text,label\nFine,pos\n"), label_column="mood")
    with pytest.raises(DataError, match="save it as CSV"):
        examples(write(b"PK", "book.xlsx"))


def test_public_tables(data):
    labels = Counter(label for _, label in examples(data / "ie/sentences.csv"))
    assert labels == {"negative": 1219, "positive": 677, "other": 625}
    sick = examples(data / "sick/SICK_trial.txt", texts=2, label_column="entailment_judgment")
    assert len(sick) == 500
