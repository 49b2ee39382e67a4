"""CoNLL-U, bracketed trees, tables and word vectors, through the commands that read them."""

import json
import os

import numpy as np
import pytest

import dcnet
from dcnet.text.trees import Tree
from tests.pipeline import samples
from tests.pipeline.samples import conllu

WONT = (
    "# sent_id = a\n"
    "1-2\twon't\t_\t_\t_\t_\t_\t_\t_\tNote=x\n"
    "1\two\twill\tAUX\tMD\t_\t3\taux\t3:aux\t_\n"
    "2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t3:advmod\t_\n"
    "3\tgo\tgo\tVERB\tVB\t_\t0\troot\t0:root\tGloss=leave\n"
    "3.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t3:conj\t_\n\n"
)


def scores(run, line):
    return json.loads(run(f"evaluate {line} --json").out)


def test_c1_what_is_not_predicted_is_written_back(run, write):
    write(WONT, "a.conllu")
    given = [line.split("\t") for line in WONT.splitlines()]
    for command, kept in ("parse", [0, 1, 8, 9]), ("tag", [0, 1, 6, 7, 8, 9]):
        found = [line.split("\t") for line in run(f"{command} a.conllu").lines]
        assert found[:2] + found[5:] == given[:2] + given[5:]
        for old, new in zip(given[2:5], found[2:5]):
            assert [new[i] for i in kept] == [old[i] for i in kept]


def test_c1_three_words_are_trained_on_and_scored(run, write, small):
    write(WONT * 12, "a.conllu")
    write(WONT.replace("PART", "ADV"), "b.conllu")
    run(f"{small['parser']} --train a.conllu --epochs 6 -o m")
    assert scores(run, "m a.conllu")["las"] == 100
    assert scores(run, "m b.conllu")["upos"] == pytest.approx(200 / 3)


def test_c2_only_tabs_separate_columns(run, write):
    forms = ["#", "_", "#sale", "12 500"]
    write(conllu(forms, [0, 1, 1, 1]), "a.conllu")
    assert [row[1] for row in run("parse a.conllu").rows] == forms
    for command in "parse", "classify":
        tree = run(f"{command} a.conllu --format brackets").out
        assert "12-SPC-500" in tree and list(Tree.from_string(tree).words) == forms


def test_c3_two_roots_are_refused_in_training_and_never_predicted(run, refused, write, small):
    write(conllu("A", [0]) + conllu(["Wind", "howled", "dogs", "barked"], [2, 0, 4, 0]), "a.conllu")
    message = refused(f"{small['parser']} --train a.conllu -o m")
    assert message.startswith("a.conllu:3: a tree has one word with head 0")
    rows = run("parse a.conllu").rows[1:]
    assert [row[6] == "0" for row in rows] == [row[7] == "root" for row in rows]
    assert [row[6] for row in rows].count("0") == 1


def test_c4_crossing_arcs_are_learned_as_given(run, write, small):
    heads = [2, 3, 0, 3, 6, 2]
    write(conllu(["A", "letter", "arrived", "today", "about", "rent"], heads) * 24, "a.conllu")
    run(f"{small['parser']} --train a.conllu --epochs 10 -o m")
    assert [int(row[6]) for row in run("parse -m m a.conllu").rows[:6]] == heads
    assert scores(run, "m a.conllu")["uas"] == 100


def test_columns_that_the_gold_file_lacks_are_not_scored(run, write):
    write(conllu(["It", "rained"], [2, 0], upos=["PRON", "VERB"]), "a.conllu")
    assert list(scores(run, "en a.conllu")) == ["upos", "uas", "las"]


def test_b1_traces_and_function_tags_go_and_chains_stay(run, write, small):
    write("( (S (NP-SBJ-1 (-NONE- *))\n  (VP (VB Wait))) )" * 12, "a.mrg")
    assert run("classify a.mrg").rows[0][2] == "Wait"
    run(f"{small['parser']} --train a.mrg --epochs 6 -o m")
    assert run("parse -m m --format brackets", "Wait").out == "(ROOT (S (VP (VB Wait))))\n"


def test_b2_added_nodes_have_no_gold_label(run, write, small):
    write("(3 (2 (2 2\u00a01/2)) (2 hours) (4 flew))\n" * 8, "a.txt")
    run(f"{small['classifier']} --train a.txt --dev a.txt --batch-size 1 -o m")
    record = run("classify -m m --input trees a.txt --format jsonl --phrases").records[0]
    assert record["text"] == "2\u00a01/2 hours flew" and len(record["phrases"]) == 5
    assert list(record["probabilities"]) == ["2", "3", "4"]
    labels = {phrase["text"]: phrase["label"] for phrase in record["phrases"]}
    gold = {"2\u00a01/2": "2", "hours": "2", "flew": "4", record["text"]: "3"}
    right = sum(labels[text] == label for text, label in gold.items())
    assert scores(run, "m a.txt")["phrase_accuracy"] == 25 * right


@pytest.mark.parametrize(
    "line", ["classify", "evaluate en-sentiment", "train classifier -o m --train", "evaluate en"]
)
def test_a_malformed_tree_is_named(run, write, line):
    write("(1 (2 a) (1 b))\n(1 (2 c) (1 d)\n", "a.ptb")
    assert "a.ptb:2: the tree that opens here is not closed" in run(f"{line} a.ptb", status=1).err


def test_d1_quote_marks_in_tsv_are_text(run, write, models):
    write('text\tlabel\n"Never again\tneg\nA 12" crust\tpos\n', "a.tsv")
    texts = [record["text"] for record in run("classify a.tsv --format jsonl").records]
    assert texts == ['"Never again', 'A 12" crust']
    assert scores(run, f"{models}/classifier.dcnet a.tsv")["examples"] == 2


def test_d2_a_quoted_cell_is_one_example(run, refused, write, models):
    write('text,label\n"Slow, cold.\nA ""treat"", no.",neg\n', "a.csv")
    [record] = run("classify a.csv --format jsonl").records
    assert record["text"] == 'Slow, cold.\nA "treat", no.'
    assert len(run("classify a.csv").lines) == 1
    assert scores(run, f"{models}/classifier.dcnet a.csv")["examples"] == 1
    write('text,label\nFine.,pos\n"Slow, cold,neg\nGood.,pos\n', "b.csv")
    assert refused("train classifier --train b.csv -o m").startswith("b.csv:3: a quote that opens")


def test_d3_an_unseen_label_is_named_and_scored_as_wrong(run, write, small):
    write(samples.LABELLED, "a.txt")
    write("(mixed (_ soup) (_ good))\n(pos (_ soup) (_ (_ was) (_ good)))\n", "b.txt")
    assert "'mixed' (1 times)" in run(f"{small['classifier']} --train a.txt --dev b.txt -o m").err
    assert scores(run, "m b.txt")["accuracy"] == 50


def test_d3_unseen_tags_relations_and_phrases_are_named(run, write, models):
    write(samples.CONLLU.replace("DET", "ART").replace("det", "art"), "a.conllu")
    write(samples.BRACKETS.replace("ADJP", "AP"), "a.ptb")
    result = run(f"evaluate {models}/parser.dcnet a.conllu --json")
    assert "'ART' (40 times)" in result.err and "'art' (40 times)" in result.err
    assert (result.records[0]["upos"], result.records[0]["las"]) == (80, 80)
    result = run(f"evaluate {models}/parser.dcnet a.ptb --json")
    assert "'AP' (40 times)" in result.err and result.records[0]["recall"] == 75


def test_d4_an_untidy_table_trains_the_same_model(run, write, small, models, tmp_path):
    rows = [f"{text};{label}" for text, label in samples.REVIEWS]
    rows[0], rows[1] = rows[0] + " ", rows[1].replace("pos", "Pos")
    write("\n".join(["Our reviews", "Text;LABEL", *rows[:9], "", ";", *rows[9:]]), "untidy.csv")
    write(samples.CSV, "clean.csv")
    for name in "clean", "untidy":
        run(f"{small['classifier']} --parser {models}/parser.dcnet --train {name}.csv -o {name}")
    assert (tmp_path / "clean").read_bytes() == (tmp_path / "untidy").read_bytes()


def test_d4_unclear_columns_are_listed(run, refused, write, models):
    write("a,b,c\n" + "".join(f"{t},{t},{label}\n" for t, label in samples.REVIEWS), "a.csv")
    line = f"evaluate {models}/classifier.dcnet a.csv"
    assert "1 'a', 2 'b', 3 'c'. Give names or numbers with --text-column" in refused(line)
    assert run(f"{line} --text-column b --label-column 3 --json").records[0]["accuracy"] == 100


def test_d5_a_formula_opens_as_text(run):
    text = "=SUM(A1) <b>good</b>"
    assert run("classify", text).rows[0][2] == "'" + text
    assert run("classify --format jsonl", text).records[0]["text"] == text
    assert run("tag --input tokens --format tsv", text).rows[1][2] == "'=SUM(A1)"


def test_trees_below_a_row_of_text_are_not_taken_for_text(run, write):
    write("text\nOur trees\n(1 (2 not) (3 good))\n", "a.tsv")
    assert "a.tsv:3: this row has a bracketed tree" in run("classify a.tsv", status=1).err
    assert len(run("classify a.tsv --input table").rows) == 2


def test_conllu_saved_by_a_spreadsheet_is_not_taken_for_columns(refused, write):
    write(samples.CONLLU.replace("1\t", "1.0\t"), "a.txt")
    assert refused("evaluate en a.txt") == "a.txt:1: expected the ID 1, found '1.0'"


def test_another_set_of_labels_needs_a_label_map(run, refused, write, models):
    write(samples.LABELLED.replace("pos", "4").replace("neg", "0") + "(2 (2 a) (2 b))", "a.txt")
    line = f"{models}/classifier.dcnet a.txt"
    message = refused(f"evaluate {line}")
    assert message.startswith("a.txt: its labels are ['0', '2', '4']") and "--label-map" in message
    assert scores(run, f"{line} --label-map 0=neg,2=,4=pos")["examples"] == 40


def test_training_data_can_come_through_a_pipe(run, small):
    out, into = os.pipe()
    os.write(into, samples.LABELLED.encode())
    os.close(into)
    result = run(f"{small['classifier']} --input trees --train /dev/fd/{out} -o m")
    os.close(out)
    assert "held out 4 of 40" in result.err


def train_with_vectors(run, write, small, vectors, status=0):
    write("(a (_ tea) (_ jam))\n(b (_ tea) (_ toast))\n", "a.ptb")
    write(vectors, "v.txt")
    line = f"{small['classifier']} --train a.ptb --dev a.ptb --vectors v.txt --vector-length 0 -o m"
    return run(line, status=status).err


def test_v1_a_word_may_hold_spaces(run, write, small):
    vectors = "tea 0.1 0.2\nby the way 0.3 0.4\n-\u00a0- 0.5 0.6\nroute 66 0.7 0.8\n"
    assert "size 2 cover 50.0%" in train_with_vectors(run, write, small, vectors)
    rows = dcnet.load("m").pretrained.rows(["tea", "by the way", "-\u00a0-", "route 66"])
    assert np.allclose(rows.ravel(), np.arange(1, 9) / 10, atol=0.005)


@pytest.mark.parametrize("header", ["2 3\n", ""])
def test_v2_the_header_is_optional(run, write, small, header):
    train_with_vectors(run, write, small, header + "tea 0.1 0.2 0.3 \njam 0.4 0.5 0.6 \n")
    rows = dcnet.load("m").pretrained.rows(["tea", "jam"])
    assert np.allclose(rows.ravel(), np.arange(1, 7) / 10, atol=0.005)


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ("2 3\ntea 0.1 0.2 0.3 \njam 0.4", "v.txt:3: expected a word and 3 numbers, found 1"),
        (samples.CSV, "v.txt:1: expected a word and its numbers"),
        (b"2 3\ntea \xcd\xcc\xcc=", "v.txt:2: byte 8 is not valid utf-8; vectors must be"),
    ],
    ids=["cut off", "a table", "binary"],
)
def test_v2_a_wrong_file_is_named(run, write, small, vectors, message):
    assert message in train_with_vectors(run, write, small, vectors, status=1)
