"""The input cases, through the commands that `test_text_input` and its neighbour leave out."""

import html
import re
from pathlib import Path

import pytest

from dcnet.text.accents import composed, decomposed
from dcnet.text.trees import Tree
from tests.pipeline import samples
from tests.pipeline.samples import conllu

WORDS = [f"w{i}" for i in range(2001)]
PAIRS = "".join(",".join(row) + "\n" for row in [("text1", "text2", "label"), *samples.PAIRS])
FILES = {
    "a.csv": samples.CSV,
    "pairs.csv": PAIRS,
    "a.ptb": samples.BRACKETS,
    "labelled.ptb": samples.LABELLED,
    "a.conllu": samples.CONLLU,
    "a.txt": samples.ENTITIES.replace("Oslo", "soup"),
}
USES = [
    ("tag -m {parser}", "a.csv"),
    ("tag -m {parser}", "a.ptb"),
    ("parse -m {parser}", "a.conllu"),
    ("classify -m {classifier}", "a.conllu"),
    ("classify -m {classifier}", "a.csv"),
    ("match -m {matcher}", "pairs.csv"),
    ("explain -m {classifier} --corpus", "a.csv"),
    ("explain -m {classifier} --corpus", "labelled.ptb"),
    ("evaluate {classifier}", "a.csv"),
    ("evaluate {classifier}", "labelled.ptb"),
    ("evaluate {matcher}", "pairs.csv"),
    ("evaluate {parser}", "a.ptb"),
    ("evaluate {parser}", "a.conllu"),
    ("evaluate {tagger}", "a.txt"),
    ("{train_classifier}", "a.csv"),
    ("{train_matcher}", "pairs.csv"),
    ("{train_tagger}", "a.txt"),
    ("{train_parser}", "a.conllu"),
    ("{train_parser}", "a.ptb"),
]


@pytest.fixture
def line(models, small):
    """A command line with the small models, or the commands that train them, filled in."""
    names = {kind: models / f"{kind}.dcnet" for kind in small}
    for kind, start in small.items():
        parser = f"--parser {names['parser']}" if "--parser" in start else ""
        names[f"train_{kind}"] = f"{start} {parser} --epochs 1 -o m --train"
    return lambda template: template.format_map(names)


@pytest.fixture
def answer(run, line):
    """What a command prints, and the model that it writes."""

    def invoke(template):
        out = run(line(template)).out
        assert out
        return out, template.startswith("{train") and Path("m").read_bytes()

    return invoke


@pytest.mark.parametrize(("command", "name"), USES)
def test_t6_t7_a_file_from_windows(answer, refused, line, write, command, name):
    text = FILES[name].replace("soup", "café")
    write(text, name)
    clean = answer(f"{command} {name}")
    write("\ufeff" + text.replace("\n", "\r\n"), name)
    assert answer(f"{command} {name}") == clean
    write(old := text.encode("cp1252"), name)
    message, at = refused(line(f"{command} {name}")), old.index(0xE9)
    assert message.startswith(f"{name}:") and f"byte {at} " in message and "--encoding" in message
    assert answer(f"{command} {name} --encoding cp1252") == clean


@pytest.mark.parametrize(("command", "name"), [use for use in USES if use[1].endswith(".csv")])
def test_d4_an_untidy_table(answer, write, command, name):
    header, *rows = write(FILES[name], name).read_text().replace(",", ";").splitlines()
    clean = answer(f"{command} {name}")
    rows[0] = rows[0].replace("pos", "Pos ").replace("same", "SAME")
    rows = ["Our reviews", header.upper(), *rows[:9], "", ";", *rows[9:], "Total;40"]
    write("\n".join(rows), name)
    untidy = answer(f"{command} {name}")
    assert [x for x in untidy[0].split("\n") if not x.startswith("# line")] == [
        x for x in clean[0].split("\n") if not x.startswith("# line")
    ]
    assert untidy[1] == clean[1]


@pytest.mark.parametrize(("command", "name"), USES)
def test_l3_a_limit_is_placed_by_file_and_line(refused, line, write, command, name):
    many = "a," * 5001  # over 10,000 tokens, with no space
    text, number = {
        "a.csv": (f'text,label\n"{many}",pos\n', 2),
        "pairs.csv": (f'text1,text2,label\nFine,"{many}",same\n', 2),
        "a.conllu": ("\n" + conllu(WORDS, range(2001)), 2),
        "a.txt": ("".join(f"{word} O\n" for word in WORDS), 1),
    }.get(name, (f"\n\n{Tree.branching(WORDS)}", 3))
    write(text, name)
    message = refused(line(f"{command} {name}"))
    assert message.startswith(f"{name}:{number}: ") and "limit" in message
    assert ("over 10,000 words" if "csv" in name else "2,001 words") in message


@pytest.mark.parametrize("command", ["classify", "explain --corpus", "parse --input lines"])
def test_a_long_line_without_spaces_is_placed(refused, write, command):
    write("a," * 50_000, "a.txt")
    assert refused(f"{command} a.txt").startswith("a.txt:1: the ")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("{train_classifier}", "a.ptb"),
        ("{train_matcher}", "a.tsv"),
        ("{train_parser}", "a.ptb"),
        ("{train_parser}", "a.conllu"),
        ("{train_tagger}", "a.conllu"),
    ],
)
def test_l3_l4_a_chain_at_the_limit_and_one_word_are_trained_on(run, line, write, command, name):
    chain = Tree.branching(WORDS[:2000], left=False)
    texts = {
        "a.ptb": f"{chain.with_label('S')}\n(X (UH Thanks))\n",
        "a.tsv": f"{chain}\t(_ a)\tyes\n(_ Thanks)\t(_ ?)\tno\n",
        "a.conllu": conllu(chain.words, range(2000)) + conllu(["Thanks"], [0]),
    }
    write(texts[name], name)
    trained = run(line(f"{command} {name} --dev {name}")).out
    assert trained and run(f"evaluate m {name}").out == trained


@pytest.mark.parametrize("format", ["tree", "svg", "html"])
def test_l3_a_chain_at_the_limit_is_explained(run, line, format):
    chain = str(Tree.branching(WORDS[:2000]))
    assert "w1999" in run(line(f"explain -m {{classifier}} --format {format}"), chain).out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Bring f(x) :)", "Bring f ( x ) :)"),
        (
            "Nice \U0001f389 party \U0001f44d\U0001f3fd",
            "Nice \U0001f389 party \U0001f44d\U0001f3fd",
        ),
        ("Dr. Vale paid 3.50 today.", "Dr. Vale paid 3.50 today ."),
        ("5\u00a0kg,\tor\nso\u202f!  \n", "5 kg , or so !"),
        ("\ufeff Rain\r\nfell.\r\n", "Rain fell ."),
        ("Thanks", "Thanks"),
    ],
    ids=["t1", "t2", "t3", "t4", "t6", "l4"],
)
def test_explain_reads_the_words_that_classify_reads(run, text, words):
    assert run("explain", text.encode()).lines[1].endswith(" " + words)
    table = 'text\n"{}"\n'.format(text.removeprefix("\ufeff")).encode()
    assert (
        Tree.from_string(run("classify --input table --format brackets", table).out).text == words
    )


def test_t5_text_without_an_end_is_read_whole_for_a_label(run, line):
    text = "red fox " * 3000
    result = run(line("classify -m {classifier} --format brackets"), text)
    assert re.findall(r" (\w+)\)", result.out) == text.split() and "no sentence end" in result.err
    result = run(line("match -m {matcher}"), f"text1\ttext2\n{text}\tA fox\n")
    assert result.rows[0][2] == text.strip() and "no sentence end" in result.err


def test_d1_d2_d5_the_texts_of_a_pair_are_kept(run, refused, line):
    def texts(table):
        return [r["texts"] for r in run(line("match -m {matcher} --format jsonl"), table).records]

    assert texts('text1\ttext2\n"Never\tAgain\nA 12" pie\tHot\n') == [
        ['"Never', "Again"],
        ['A 12" pie', "Hot"],
    ]
    table = 'text1,text2\n"Slow, cold.\nA ""treat"".",=SUM(A1) <b>good</b>\n'
    assert texts(table) == [['Slow, cold.\nA "treat".', "=SUM(A1) <b>good</b>"]]
    assert run(line("match -m {matcher}"), table).rows[0][3] == "'=SUM(A1) <b>good</b>"
    message = refused(line("match -m {matcher}"), 'text1,text2\nA,b\n"C,d\nE,f\n')
    assert message.startswith("<stdin>:3: a quote that opens")


def test_d5_a_table_of_phrases_shows_markup_as_typed(run, line):
    page = run(line("explain -m {classifier} --corpus - --input tokens --format html"), "<b>\n").out
    assert html.escape("<b>") in page and "<b>" not in page


def test_l1_a_pair_with_an_empty_text_keeps_its_place(run, line):
    table = "text1,text2\nGood,Fine\nGood,\nBad,Awful\n"
    assert list(map(bool, run(line("match -m {matcher}"), table).lines)) == [True, False, True]


def test_d3_an_unseen_label_of_a_pair_is_named(run, line, write):
    write(PAIRS + "Good.,Bad.,mixed\n", "b.csv")
    write(PAIRS, "a.csv")
    for command in "evaluate {matcher}", "{train_matcher} a.csv --dev":
        assert "'mixed' (1 times)" in run(line(f"{command} b.csv")).err


@pytest.mark.parametrize("kind", ["tagger", "parser"])
def test_d3_an_unseen_tag_in_development_data_is_named(run, line, write, kind):
    write(samples.CONLLU, "a.conllu")
    write(samples.CONLLU.replace("DET", "ART"), "b.conllu")
    assert "'ART' (40 times)" in run(line(f"{{train_{kind}}} a.conllu --dev b.conllu")).err


def test_a_label_that_is_used_once_is_named(run, line, write):
    write(samples.CSV + "It was fine.,pos.\n", "a.csv")
    assert "only once, which --label-map can rename or drop: ['pos.']" in (
        run(line("{train_classifier} a.csv")).err
    )


def test_c2_c3_c4_gold_trees_are_scored_as_given(run, line, write):
    write(conllu(["#", "_", "#sale", "12 500"], [2, 0, 4, 0]) * 2, "a.conllu")
    assert "100.00" in run(line("{train_tagger} a.conllu")).out
    heads = [row[6] for row in run(line("parse -m {parser} a.conllu")).rows[:4]]
    right = sum(map(str.__eq__, heads, "2040"))
    assert run(line("evaluate {parser} a.conllu --json")).records[0]["uas"] == 25 * right


@pytest.mark.parametrize("kind", ["matcher", "tagger", "parser"])
def test_v1_v2_vectors_reach_every_model(run, refused, line, write, kind):
    name = "pairs.csv" if kind == "matcher" else "a.conllu"
    write(FILES[name], name)
    command = line(f"{{train_{kind}}} {name} --vectors v.txt")
    write("\ufeff2 2\r\nsoup 0.1 0.2 \r\nroute 66 0.7 0.8\r\n", "v.txt")
    assert "size 2 cover" in run(command).err
    write("2 3\ntea 0.1 0.2 0.3 \njam 0.4", "v.txt")
    assert refused(command).startswith("v.txt:3: expected a word and 3 numbers, found 1")


def test_r1_a_pair_does_not_depend_on_its_neighbours(run, line):
    command = line("match -m {matcher} --format jsonl")
    [alone] = run(command, "".join(PAIRS.splitlines(True)[:2])).records
    for size in 1, 64:
        first = run(f"{command} --batch-size {size}", PAIRS + "A long way to go,Far,x\n").records[0]
        assert first["probabilities"] == pytest.approx(alone["probabilities"], abs=1e-4)


@pytest.mark.parametrize(
    "command",
    ["explain good -m", "{train_classifier} a.csv --parser", "{train_tagger} a.ptb --vectors"],
)
def test_r5_a_cut_model_is_named(refused, line, write, models, command):
    write((models / "parser.dcnet").read_bytes()[:-9], "cut.dcnet")
    write(samples.CSV, "a.csv")
    write(samples.BRACKETS, "a.ptb")
    assert refused(line(f"{command} cut.dcnet")).startswith("cut.dcnet: not a dcnet model, or cut")
    assert not Path("m").exists()


@pytest.mark.parametrize("command", ["tag", "classify", "explain --corpus -"])
@pytest.mark.parametrize(
    "text",
    [samples.CSV, "ID\tReview\n1\tFine\n", '{"text": "Fine"}\n'],
    ids=["csv", "tsv", "jsonl"],
)
def test_a_table_is_not_taken_for_text(run, refused, command, text):
    assert refused(command, text).startswith(
        "<stdin>:1: this does not look like raw text; give --input table"
    )
    assert run(f"{command} --input table", text).out


def test_text_may_open_with_the_names_of_columns(run):
    assert len(run("classify", "Review, rating, comment\nFine.\n").rows) == 2


def test_separate_accents_are_cut_alike_and_written_as_typed(run):
    text = "Dr. É. Zoë's café isn't naïve. Él paid 5 € à José."
    usual, typed = (run("tag --format jsonl", f(text)).records for f in (composed, decomposed))
    assert [r["text"] for r in typed] == [decomposed(r["text"]) for r in usual]
    words = [word for record in typed for word in record["words"]]
    assert [w["form"] for w in words] == [decomposed(w["form"]) for r in usual for w in r["words"]]
    assert all(decomposed(text)[w["start"] : w["end"]] == w["form"] for w in words)
