"""Each kind of model, from `train` to `evaluate` and to use."""

import json
from itertools import islice

import pytest

from dcnet.text.conllu import format_conllu, read_conllu
from dcnet.text.trees import Tree
from parsers.settings import LOSSES
from tests.pipeline import samples

TEXT = "The soup was good."
TREE = samples.BRACKETS.splitlines()[0]
TUTORIAL = "--recipe tutorial --word-size 16 --char-hidden 8"


def test_a_table_and_an_output_are_enough(run, write):
    write(samples.CSV, "reviews.csv")
    report = run("train classifier --train reviews.csv -o my.dcnet").out
    assert all(part in report for part in ("accuracy", "F1", "gold \\ predicted"))
    rows = run("classify -m my.dcnet", "The song was lovely.\nThe song was awful.\n").rows
    assert [row[0] for row in rows] == ["pos", "neg"]
    facts = json.loads(run("info my.dcnet --json").out)
    assert facts["labels"] == ["neg", "pos"] and facts["pretrained_words"] > 10_000


def test_a_quiet_run_prints_nothing(run, write, small):
    write(samples.LABELLED, "a.txt")
    assert run(f"{small['classifier']} --train a.txt -q -o m") == ("", "")


def test_a_label_map_is_kept_for_evaluation(run, write, small):
    write(samples.LABELLED.replace("pos", "4").replace("neg", "0") + "(2 (2 a) (2 b))", "a.txt")
    run(f"{small['classifier']} --train a.txt --label-map 0=bad,2=,4=good -o m")
    confusion = run("evaluate m a.txt --json").records[0]["confusion"]
    assert confusion == {"bad": {"bad": 20, "good": 0}, "good": {"bad": 0, "good": 20}}


@pytest.mark.parametrize("trees", [True, False])
def test_a_matcher_learns_from_trees_or_text(run, write, small, models, trees):
    def cell(text):
        return str(Tree.branching(text.split())) if trees else text

    write("".join(f"{cell(a)}\t{cell(b)}\t{label}\n" for a, b, label in samples.PAIRS), "a.tsv")
    parser = "none" if trees else models / "parser.dcnet"
    run(f"{small['matcher']} --parser {parser} --train a.tsv --dev a.tsv --epochs 20 -o m")
    rows = run("match -m m a.tsv").rows
    assert [tuple(row[2:]) for row in rows] == [pair[:2] for pair in samples.PAIRS]
    right = sum(row[0] == pair[2] for row, pair in zip(rows, samples.PAIRS))
    accuracy = run("evaluate m a.tsv --json").records[0]["accuracy"]
    assert accuracy == pytest.approx(100 * right / len(rows)) and accuracy > 90
    assert run("match -m m a.tsv --format jsonl").records[0]["texts"] == list(samples.PAIRS[0][:2])


@pytest.mark.parametrize("option", [*(f"--loss {x}" for x in LOSSES), TUTORIAL])
def test_a_tagger_learns_entities(run, write, small, option):
    write(samples.ENTITIES, "a.txt")
    run(f"{small['tagger']} --train a.txt {option} -o m")
    assert run("evaluate m a.txt --json").records[0]["f1"] == 100
    tagged = run("tag -m m --format tagged", "Mei Vale saw Oslo").out
    assert tagged == "Mei/B-PER Vale/I-PER saw/O Oslo/B-LOC\n"


def test_a_tagger_without_upos_shows_its_own_tags(run, write, small):
    write(samples.BRACKETS, "a.ptb")
    write(samples.CONLLU, "a.conllu")
    run(f"{small['tagger']} --train a.ptb -o m")
    tagged = "The/DT soup/NN was/VBD good/JJ ./."
    assert run("tag -m m --format tagged", TEXT).lines == [tagged]
    assert run("tag -m m --format tagged a.conllu").lines[0] == tagged


@pytest.mark.parametrize("beam", [1, 2])
@pytest.mark.parametrize("files", ["a.conllu", "a.ptb", "a.conllu a.ptb"])
def test_a_parser_learns_its_layers_and_takes_raw_text(run, refused, write, small, files, beam):
    write(samples.CONLLU, "a.conllu")
    write(samples.BRACKETS, "a.ptb")
    train = " ".join(f"--train {name}" for name in files.split())
    run(f"{small['parser']} {train} --beam {beam} --batch-size 1 -o m")
    parse = f"parse -m m --beam {beam}"
    if "conllu" in files:
        assert run(parse, TEXT).out.endswith(samples.CONLLU.split("\n\n")[0][:-1] + "_\n\n")
        assert run("evaluate m a.conllu --raw --json").records[0]["las"] == 100
    else:
        assert "try --format brackets" in refused(parse, TEXT)
        assert run(f"{parse} --format tree a.conllu").out.startswith("ROOT ─ S\n")
    if "ptb" in files:
        assert run(f"{parse} --format brackets", TEXT).lines == [TREE]
        assert run(f"evaluate m a.ptb --beam {beam} --json").records[0]["f1"] == 100
    else:
        assert "try --format conllu" in refused(f"{parse} --format brackets", TEXT)


def test_latin_trains_and_parses_raw_text(run, write, small, data):
    sentences = list(islice(read_conllu(data / "other-lang" / "la_circse-ud-test.conllu"), 40))
    write("".join(map(format_conllu, sentences, range(40))), "la.conllu")
    run(f"{small['parser']} --train la.conllu --epochs 2 -o m")
    [record] = run("parse -m m --format jsonl --input lines", "Puella rosam amat").records
    assert [word["form"] for word in record["words"]] == ["Puella", "rosam", "amat"]
    assert [word["head"] for word in record["words"]].count(0) == 1


@pytest.mark.parametrize(("kind", "text"), [("classifier", "LABELLED"), ("parser", "CONLLU")])
def test_per_sentence_training_learns_the_same(run, write, small, kind, text):
    write(getattr(samples, text), "a.txt")
    line = f"{small[kind]} --train a.txt -o m"
    assert run(f"{line} --per-sentence").out == run(line).out


def test_resuming_needs_the_same_run(run, refused, write, small):
    write(samples.LABELLED, "a.txt")
    line = f"{small['classifier']} --train a.txt -o m"
    run(line)
    assert (
        refused(f"{line} --resume --seed 2")
        == "m.checkpoint: cannot resume, as that run had seed = 1"
    )
    assert "resuming after epoch 4" in run(f"{line} --resume --epochs 5").err
