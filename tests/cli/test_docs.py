"""Every example in the README and the manual is run or, if it would take long, parsed."""

import re
import runpy
import shlex
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

import dcnet
from dcnet.cli.main import COMMANDS, main
from dcnet.pipeline.catalogue import SETS
from tests.pipeline import samples

ROOT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^ *```(\w*)\n(.*?)^ *```", PAGES[page], re.DOTALL | re.MULTILINE)


def examples(page, language):
    return "".join(text for own, text in blocks(page) if own == language)


def command_lines(page):
    lines = examples(page, "sh").replace("\\\n", " ").splitlines()
    if page == "README.md":
        lines += re.findall(r"`((?:dcnet|make|python) [^`]+)`", PAGES[page])
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def input_and_command(words):
    """Takes off a leading `echo TEXT |`, and any `NAME=VALUE`."""
    stdin, words = (words[1], words[3:]) if words[0] == "echo" else (None, words)
    return stdin, words[next(i for i, word in enumerate(words) if "=" not in word) :]


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    write("It rained. We left.\n", "story.txt")
    write("A warm film.\n", "reviews.txt")
    for name in "trees.txt", "train.txt", "dev.txt":
        write(samples.LABELLED, name)
    write(samples.CSV, "reviews.csv")
    write("".join("\t".join(row) + "\n" for row in samples.PAIRS), "pairs.tsv")
    write(samples.ENTITIES, "entities.txt")
    write(samples.CONLLU, "train.conllu")
    write(samples.BRACKETS, "train.ptb")
    # With a stand-in for each file of each data set, nothing needs to be downloaded.
    monkeypatch.setenv("DCNET_DATA", str(tmp_path / "data"))
    monkeypatch.delattr("dcnet.pipeline.download.urlopen")
    for own in SETS.values():
        (folder := tmp_path / "data" / own.folder).mkdir(parents=True, exist_ok=True)
        for member in (member for download in own.downloads for member in download.members):
            (folder / Path(member).name).touch()


def test_no_example_is_in_a_language_that_is_not_tested():
    for page in PAGES:
        tested = {"sh", "python", *["console"] * (page == "README.md")}
        assert {language for language, _ in blocks(page)} <= {"", "text", *tested}, page


@pytest.mark.parametrize("page", [page for page in PAGES if command_lines(page)])
def test_the_commands(run, monkeypatch, page):
    for stdin, (program, *words) in map(input_and_command, command_lines(page)):
        if program == "dcnet":
            result = run(words, stdin)
            assert (
                Path(words[words.index("-o") + 1]).stat().st_size if "-o" in words else result.out
            )
        else:
            with monkeypatch.context() as patch:
                assert PARSERS[program](words, patch), words


def script_takes(words, patch):
    flag, module, *arguments = words
    source = Path(find_spec(module).origin).read_text(encoding="utf-8")
    assert flag == "-m" and re.search(r"click|main\(EXPERIMENT", source), "it would really run"
    parsed = []
    patch.setattr(click.Command, "invoke", lambda _, context: parsed.append(context))
    patch.setattr(sys, "argv", [module, *arguments])
    patch.delitem(sys.modules, module, raising=False)
    with pytest.raises(SystemExit):
        runpy.run_module(module, run_name="__main__")
    return parsed


def dask_takes(words, _):
    pytest.importorskip("distributed")
    command = import_module(f"distributed.cli.dask_{words[0]}").main
    return not command.make_context("dask", words[1:]).params["preload_argv"]


def make_takes(words, _):
    return f"\n{words[0]}:" in (ROOT / "Makefile").read_text(encoding="utf-8")


def pip_takes(words, _):
    extras = re.findall(r"[\w-]+", "".join(re.findall(r" \.\[.*?\]", " ".join(words))))
    setup = (ROOT / "setup.py").read_text(encoding="utf-8")
    return words[0] == "install" and all(f'"{extra}": ' in setup for extra in extras)


PARSERS = {"python": script_takes, "dask": dask_takes, "make": make_takes, "pip": pip_takes}
PRINTED = {
    "README.md": r"\('saw', 'VERB', 0\)",
    "python.md": r"\AI I PRON PRP.*A warm film\. positive.*# text = We left\.",
    "tokenizer.md": r"\A\['It",
}


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")])
def test_the_python(run, capsys, monkeypatch, page):
    monkeypatch.setattr(dcnet.Cell, "named", dict(dcnet.Cell.named))
    exec(examples(page, "python"), {"__name__": "__main__", "dcnet": dcnet})
    printed = capsys.readouterr().out
    assert re.search(PRINTED[page], printed, re.DOTALL) if page in PRINTED else not printed
    assert page != "python.md" or printed.endswith(run("parse story.txt").out)


def test_the_readme_shows_what_the_commands_print(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    _, parse, classify = examples("README.md", "console").split("$ ")
    assert (
        run("parse --format tree", "I saw her duck.").out.strip() == parse.split("\n", 1)[1].strip()
    )
    command, shown = classify.split("\n", 1)
    printed = run(command.removeprefix("dcnet ")).out
    for ours, theirs in zip(printed.splitlines(), shown.splitlines(), strict=True):
        (label, chance, text), expected = ours.split("\t"), theirs.split("\t")
        assert [label, text] == expected[::2]
        assert float(chance) == pytest.approx(float(expected[1]), abs=1e-3)


def test_the_manual_has_each_public_name_and_command():
    for name in dcnet.__all__:
        assert re.search(rf"[`.]{name}\b", PAGES["python.md"]), name
    for name in COMMANDS:
        assert f"| `dcnet {name}" in PAGES["commands.md"]


def test_each_option_in_the_manual_exists():
    def options(command):
        yield from (name for parameter in command.params for name in parameter.opts)
        for name in command.list_commands(None) if isinstance(command, click.Group) else ():
            yield from options(command.get_command(None, name))

    assert set(re.findall(r"--[a-z][\w-]*", PAGES["commands.md"])) <= {"--help", *options(main)}
