"""Raw text, lines and tokens, through `tag`, `parse` and `classify`."""

import subprocess
import sys
from pathlib import Path

import pytest

from dcnet.pipeline.outputs import PREDICTION_FORMATS, SENTENCE_FORMATS
from dcnet.text.trees import Tree
from tests.pipeline import samples

BRACKETED = "Bring the form(s) :) and f(x)."
EMOJI = "Nice \U0001f389 party \U0001f44d\U0001f3fd"
ADDRESSES = (
    "Dr. Vale paid 3.50 at shop.example.org today. See https://example.org/a.b?c=1. It works."
)
SPACED = "It weighs 5\u00a0kg,\tgive or\ntake\u202f!  \n"
LINES = "Good soup.\n\n   \nCold. Very cold.\n"


def forms(result):
    return [[word["form"] for word in record["words"]] for record in result.records]


def test_t1_brackets_in_tokens_are_escaped_and_read_back(run):
    words = [word for own in forms(run("parse --format jsonl", BRACKETED)) for word in own]
    assert "".join(words) == BRACKETED.replace(" ", "")
    assert [row[1] for row in run("parse", BRACKETED).rows] == words
    for line in "parse --format brackets", "parse --format binary", "classify --format brackets":
        result = run(line, BRACKETED)
        assert result.out.count("-RRB-") >= 3
        assert [word for tree in result.lines for word in Tree.from_string(tree).words] == words


@pytest.mark.parametrize("command", ["tag", "parse"])
def test_t2_offsets_count_code_points(run, command):
    words = [w for r in run(f"{command} --format jsonl", EMOJI).records for w in r["words"]]
    assert [word["form"] for word in words] == EMOJI.split()
    assert [EMOJI[word["start"] : word["end"]] for word in words] == EMOJI.split()
    assert (words[2]["start"], words[2]["end"]) == (7, 12)


def test_t3_abbreviations_numbers_and_addresses_stay_whole(run):
    assert forms(run("tag --format jsonl", ADDRESSES)) == [
        ["Dr.", "Vale", "paid", "3.50", "at", "shop.example.org", "today", "."],
        ["See", "https://example.org/a.b?c=1", "."],
        ["It", "works", "."],
    ]
    assert len(run("classify --input text", ADDRESSES).lines) == 3


def test_t4_any_white_space_separates_words(run):
    result = run("parse", SPACED)
    assert "|".join(row[1] for row in result.rows) == "It|weighs|5|kg|,|give|or|take|!"
    assert {len(row) for row in result.rows} == {10}
    assert "# text = It weighs 5 kg, give or take !" in result.lines
    assert [r["text"] for r in run("parse --format jsonl", SPACED).records] == [SPACED.strip()]


def test_t5_text_without_an_end_is_split_with_a_note(run):
    result = run("tag --format tagged", "red fox " * 3000)
    assert [pair.split("/")[0] for pair in result.out.split()] == ["red", "fox"] * 3000
    assert max(len(line.split()) for line in result.lines) <= 2000
    assert "no sentence end" in result.err


@pytest.mark.parametrize(
    ("line", "name", "text"),
    [
        ("parse", "a.txt", " Rain fell.\n\nWe left.\n"),
        ("parse --format brackets --input lines", "a.txt", "Rain fell.\n\nWe left.\n"),
        ("tag --input tokens", "a.txt", "Rain fell .\n"),
        ("parse --input conllu", "a.conllu", "# id = 1\n" + samples.conllu("AB", [0, 1])),
        ("classify --input trees", "a.ptb", "(1 (2 Rain)\n (2 fell))\n"),
        ("classify --input table", "a.csv", "text,label\nRain fell.,neg\n"),
        ("classify --input table", "a.jsonl", '{"text": "Rain fell."}\n'),
        ("classify", "a.txt", "Rain fell.\nWe left.\n"),
    ],
)
def test_t6_a_bom_and_crlf_change_nothing(run, write, line, name, text):
    clean, windows = run(line, text).out, "\ufeff" + text.replace("\n", "\r\n")
    assert clean
    assert run(f"{line} {write(windows, name)}").out == clean
    assert run(line, windows.encode()).out == clean


@pytest.mark.parametrize("command", ["tag", "parse", "classify"])
def test_t7_another_encoding_must_be_named(run, refused, write, command):
    write(b"The caf\xe9 shut.\n", "old.txt")
    message = refused(f"{command} old.txt")
    assert message.startswith("old.txt:1: byte 7 ") and "--encoding" in message
    assert "café" in run(f"{command} old.txt --encoding cp1252").out


def test_l1_each_line_gets_one_answer(run):
    records = run("classify --format jsonl", LINES).records
    assert [record["text"] for record in records] == LINES.splitlines()
    assert [record["label"] is None for record in records] == [False, True, True, False]
    parsed = forms(run("parse --input lines --format jsonl", LINES))
    assert parsed == [["Good", "soup", "."], [], [], ["Cold", ".", "Very", "cold", "."]]
    for line in "classify", "parse --format brackets", "tag --format tagged":
        assert list(map(bool, run(f"{line} --input lines", LINES).lines)) == [1, 0, 0, 1]
    comments = [x for x in run("parse --input lines", LINES).lines if x.startswith("# line")]
    assert comments == ["# line = 1", "# line = 4"]


def test_l1_every_sentence_of_a_line_is_read(run):
    [record] = run("classify --format jsonl --phrases", "It is cold. We left early.\n").records
    assert record["phrases"][-1]["text"] == "It is cold . We left early ."
    assert record["phrases"][-1]["label"] == record["label"]


def test_l2_tokens_are_never_split_or_merged(run):
    line = "We can't re-use No. 5 . Sorry"
    assert forms(run("parse --input tokens --format jsonl", line)) == [line.split()]
    tree = run("classify --input tokens --format brackets", line).out
    assert Tree.from_string(tree).text == line


WORDS = [f"w{i}" for i in range(2000)]


@pytest.mark.parametrize("format", SENTENCE_FORMATS)
def test_l3_a_sentence_at_the_limit_is_parsed(run, models, format):
    line = f"parse -m {models}/parser.dcnet --input tokens --format {format}"
    assert "w1999" in run(line, " ".join(WORDS)).out


@pytest.mark.parametrize("format", PREDICTION_FORMATS)
@pytest.mark.parametrize("left", [True, False])
def test_l3_a_chain_at_the_limit_is_classified(run, models, format, left):
    line = f"classify -m {models}/classifier.dcnet --input trees --format {format}"
    assert "w1999" in run(line, str(Tree.branching(WORDS, left=left))).out


@pytest.mark.parametrize("command", ["tag", "parse", "classify"])
def test_l3_one_word_more_is_refused(run, refused, write, command):
    assert "w1999" in run(f"{command} --input tokens", " ".join(WORDS)).out
    write(" ".join([*WORDS, "more"]), "long.txt")
    message = refused(f"{command} --input tokens long.txt")
    assert message == "long.txt:1: the sentence has 2,001 words; the limit is 2,000"


def test_l4_one_word_is_a_sentence(run):
    text = "Thanks\n?\n"
    rows = run("parse --input lines", text).rows
    assert [(row[1], row[6], row[7]) for row in rows] == [
        ("Thanks", "0", "root"),
        ("?", "0", "root"),
    ]
    assert rows[1][3] == "PUNCT"
    trees = map(Tree.from_string, run("parse --input lines --format brackets", text).lines)
    assert [(tree.label, tree.text) for tree in trees] == [("ROOT", "Thanks"), ("ROOT", "?")]
    assert [row[0] in ("negative", "positive") for row in run("classify", text).rows] == [1, 1]


def test_l4_a_one_word_tree_trains(run, write, small):
    write("(ROOT (UH Thanks))", "one.ptb")
    run(f"{small['parser']} --train one.ptb --dev one.ptb -o m")
    assert run("parse -m m --format brackets", "Thanks").out == "(ROOT (UH Thanks))\n"


def test_r1_an_answer_does_not_depend_on_its_neighbours(run):
    line = "The bus was late.\n"
    others = [f"It {'really ' * (i % 7)}rained.\n" for i in range(200)]
    crowd = "".join([*others[:100], line, line, *others[100:]])
    for command in "parse --format tagged", "parse --format brackets", "parse --format tree":
        alone = run(f"{command} --input lines", line).out
        assert alone * 2 in run(f"{command} --input lines --batch-size 64", crowd).out
    [alone] = run("classify --format jsonl", line).records
    for size in 1, 64:
        for record in run(f"classify --format jsonl --batch-size {size}", crowd).records[100:102]:
            assert record["probabilities"] == pytest.approx(alone["probabilities"], abs=1e-4)


@pytest.mark.parametrize("line", ["tag", "parse", "parse --format brackets", "classify"])
def test_per_sentence_equals_batched(run, line):
    text = "The old man left.\nWe didn't like the cold soup at all.\nGood\n"
    slow, quick = run(f"{line} --per-sentence", text).rows, run(line, text).rows
    if line == "classify":
        assert [float(r.pop(1)) for r in slow] == pytest.approx(
            [float(r.pop(1)) for r in quick], abs=2e-4
        )
    assert slow == quick


@pytest.mark.parametrize("mode", ["text", "lines", "tokens"])
def test_output_passes_the_validator(run, write, mode):
    pytest.importorskip("udtools")
    awkward = [
        "I won't go, and you can't.",
        "# _ | = #sale",
        "a\u200bb \x07 c\x85d\u2028e",
        "雨が降る。",
    ]
    awkward += ["\u00a0two\u00a0\u00a0gaps\u00a0 here", '"Stop!"He left...(why?)', "x\ufeffy"]
    text = "\n\n".join([BRACKETED, EMOJI, ADDRESSES, SPACED, LINES, *awkward])
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "en", "--level", "2"]
    path = write(run(f"parse --input {mode}", text).out)
    assert (
        "*** PASSED ***" in subprocess.run([*command, path], capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize("command", ["tag", "parse", "classify"])
@pytest.mark.parametrize("mode", ["text", "lines", "tokens", "conllu", "trees", "table"])
def test_empty_input_gives_empty_output(run, models, command, mode):
    model = models / ("classifier.dcnet" if command == "classify" else "parser.dcnet")
    assert run(f"{command} -m {model} --input {mode}", "") == ("", "")


@pytest.mark.parametrize("command", ["parse", "classify"])
@pytest.mark.parametrize(
    ("text", "mode"),
    [
        (samples.LABELLED, "trees"),
        ("( (S\n  (VP (VB Wait))))", "trees"),
        (samples.CONLLU, "conllu"),
    ],
    ids=["trees", "indented", "conllu"],
)
def test_annotated_input_is_not_taken_for_text(run, refused, write, command, text, mode):
    write("\n" + text, "a.txt")
    message = refused(f"{command} a.txt")
    assert message.startswith("a.txt:2: ") and f"--input {mode}" in message
    assert run(f"{command} --input lines", text[:30]).out


def test_text_may_open_with_brackets(run):
    text = "(Spoilers (minor)) A fine film"
    assert run("classify", text).rows[0][2] == text
    assert run("classify --input table", f"text\n{text}").rows[0][2] == text
