"""`dcnet explain`, and the formats of `dcnet parse` that draw."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from dcnet.cli import explain
from tests.pipeline import samples

D5 = "=SUM(A1) <b>good</b>"


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_the_default_is_an_outline_without_colour(run):
    result = run(["explain", "A warm film."])
    assert result.lines[0].startswith("positive") and result.lines[1].endswith("A warm film .")
    assert len(result.lines) == 8 and "\x1b" not in result.out and result.err == ""
    assert run("explain", "A warm\nfilm.\n") == result


def test_a_terminal_gets_colour_and_a_file_does_not(run, monkeypatch):
    monkeypatch.setattr(explain, "_shows_colour", lambda: True)
    assert "\x1b[" in run("explain good").out
    run("explain good -o why.txt")
    assert "\x1b" not in Path("why.txt").read_text(encoding="utf-8")


def test_the_extension_chooses_the_format(run):
    for name in "why.svg", "why.HTML":
        assert run(["explain", D5, "--neuron", "2", "-o", name]).out == ""
    shown = texts(Path("why.svg").read_bytes())
    assert shown[0].startswith(D5) and "neuron 2" in shown
    assert "<h1>=SUM(A1) &lt;b&gt;good&lt;/b&gt;" in Path("why.HTML").read_text(encoding="utf-8")


def test_trees_and_tokens_are_taken_as_given(run):
    assert run(["explain", "(1 (2 (2 a) (2 b)) (2 c))"]).lines[2].endswith("├─ a b")
    assert run(["explain", "--input", "tokens", "can't stop"]).lines[2].endswith("├─ can't")
    assert run(["explain", "(not bad)"]).lines[1].endswith("( not bad )")


def test_a_file_s_name_gets_a_note(run, write):
    write("Fine.", "review.txt")
    assert "review.txt is taken as a text" in run("explain review.txt").err


def test_a_matcher_takes_two_texts_or_a_table_of_pairs(run, refused, models, write):
    command = f"explain -m {models}/matcher.dcnet"
    result = run(f"{command} --neuron 0 'The soup was good.' 'It was bad.'")
    assert "The soup was good ." in result.out and "It was bad ." in result.out
    assert run(f"{command} --neuron 0", "The soup was good.\nIt was bad.\n") == result
    assert "two texts" in refused(f"{command} good", status=2)
    write("".join("\t".join(row) + "\n" for row in samples.PAIRS), "pairs.tsv")
    listed = run(f"{command} --corpus pairs.tsv --neuron 0 --top 500").out
    assert "It was bad ." in listed and "The soup was good ." in listed


def test_a_corpus_gives_each_neuron_s_phrases(run):
    command = "explain --corpus - --top 2 --max-words 1 --neuron 5"
    header, *rows = run(command, "good\n\nbad\nbad\ngood\n").lines
    assert header.split() == ["neuron", "end", "z", "phrases"]
    assert [row.split()[:2] for row in rows] == [["5", "highest"], ["5", "lowest"]]
    assert {" ".join(row.split()[3:]) for row in rows} == {"good | bad", "bad | good"}
    assert run(f"{command} --format html", "good\n").out.count("<tr>") == 3


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("explain not in quotes", 2, "one text, in quotes; found 3"),
        ("explain good -o why.png", 2, "or give --format"),
        ("explain good --neuron 999", 2, "neuron must be from 0 to"),
        ("explain good --corpus -", 2, "takes no TEXTS"),
        ("explain good --input table", 2, "only with --corpus"),
        ("explain good -m en", 1, "this is a parser"),
        ("explain ' '", 1, "without words"),
        ("explain '(1 (2 a) (2 b)'", 1, "not closed"),
        ("explain --corpus missing.txt", 1, "missing.txt"),
        ("parse --layer constituents", 2, "--layer goes with"),
    ],
)
def test_mistakes_get_a_line(refused, line, status, message):
    assert message in refused(line, "", status)


def test_parse_draws_one_document_for_the_whole_input(run):
    command = "parse --input lines --batch-size 1 --format"
    shown = texts(run(f"{command} svg", f"It flew.\n\n{D5}\n").out)
    assert {"It flew.", D5, "nsubj", "NP"} <= {*shown}
    page = run(f"{command} html", f"It flew.\n\n{D5}\n").out
    assert page.count("<html") == 1 and page.count("<svg") == 2 and "<b>" not in page
    assert texts(run("parse --format svg", "").out) == []


def test_parse_draws_the_layer_that_is_asked_for(run):
    run("parse --layer constituents -o trees.svg", "It flew.")
    trees = texts(Path("trees.svg").read_bytes())
    arcs = texts(run("parse --layer dependencies --format svg", "It flew.").out)
    assert "NP" in trees and "nsubj" not in trees and "nsubj" in arcs and "NP" not in arcs


def test_too_much_to_draw_is_refused(refused):
    assert "over 10,000 words" in refused("parse -o all.html", "It flew. " * 3400)
    assert not Path("all.html").exists()


def test_parse_goes_step_by_step(run):
    first, second, _ = run("parse --format steps", "It flew. We left.").out.split("\n\n")
    assert " ".join(first.split("\n")[4].split()) == "3 It flew . REDUCE_L(nsubj) It ← flew"
    assert second.startswith("We left.\nstep")
    assert "[NP It]" in run("parse --format steps --layer constituents", "It flew.").out
