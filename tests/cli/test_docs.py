"""The examples in the pages on the commands and on Python."""

import re
import shlex
from pathlib import Path

import pytest

from tests.pipeline import samples

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.fixture(autouse=True)
def files(write):
    write("It rained. We left.\n", "story.txt")
    write("A warm film.\n", "reviews.txt")
    write(samples.LABELLED, "trees.txt")
    write(samples.CSV, "reviews.csv")
    write("".join("\t".join(row) + "\n" for row in samples.PAIRS), "pairs.tsv")
    write(samples.ENTITIES, "entities.txt")
    write(samples.CONLLU, "train.conllu")
    write(samples.BRACKETS, "train.ptb")


def test_the_commands_run(run):
    lines = examples("commands.md", "sh").splitlines()
    assert len(lines) > 10
    for line in lines:
        echo, _, command = line.rpartition("dcnet ") if line.startswith("echo") else ("", "", line)
        words = shlex.split(command.removeprefix("dcnet "))
        result = run(words, shlex.split(echo)[1] if echo else None)
        assert Path(words[words.index("-o") + 1]).stat().st_size if "-o" in words else result.out


def test_the_python_runs(run, capsys):
    exec(examples("python.md", "python"), {"__name__": "__main__"})
    printed = capsys.readouterr().out
    assert printed.startswith("I I PRON PRP") and "A warm film. positive" in printed
    assert printed.endswith(run("parse story.txt").out)


def test_the_readme_shows_what_the_commands_print(run, monkeypatch):
    monkeypatch.chdir(DOCS.parent)
    _, parse, classify = examples("../README.md", "console").split("$ ")
    assert (
        run("parse --format tree", "I saw her duck.").out.strip() == parse.split("\n", 1)[1].strip()
    )
    command, shown = classify.split("\n", 1)
    printed = run(command.removeprefix("dcnet ")).out
    for ours, theirs in zip(printed.splitlines(), shown.splitlines(), strict=True):
        (label, chance, text), expected = ours.split("\t"), theirs.split("\t")
        assert [label, text] == expected[::2]
        assert float(chance) == pytest.approx(float(expected[1]), abs=1e-3)


def test_the_readmes_python_runs(capsys):
    exec(examples("../README.md", "python"), {})
    assert "('saw', 'VERB', 0)" in capsys.readouterr().out
