"""Fuzz a reader: every input must give a result or a `DcnetError`, never a crash or a hang.

    pip install atheris
    TMPDIR=/dev/shm python fuzz/readers.py brackets -max_total_time=40  # each input is a file

The readers are the keys of `TARGETS`, and further arguments go to libFuzzer. An input that fails
is saved in the current folder; give its name after the reader's to run it again.
"""

import copy
import logging
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import atheris
import numpy as np

with atheris.instrument_imports(include=["dcnet", "parsers"]):
    import dcnet
    from dcnet.errors import DataError, DcnetError
    from dcnet.nn.modelfile import Stored, read_model, write_model
    from dcnet.pipeline import annotator, joint  # noqa: F401 (`load` would import them too late)
    from dcnet.pipeline.inputs import Reading
    from dcnet.text.brackets import parse_tree, read_trees
    from dcnet.text.columns import read_columns
    from dcnet.text.conllu import check_tree, format_conllu, plain_text, read_conllu
    from dcnet.text.tables import read_table  # noqa: F401 (likewise)
    from dcnet.text.vectors import read_vectors
    from dcnet.views.drawing import draw
    from dcnet.views.terminal import draw_dependencies

MODEL_FILES = sorted((Path(__file__).parents[1] / "tests/pipeline/stored").glob("*.dcnet"))
MODELS = list(map(read_model, MODEL_FILES))
VALUES: list[Any] = [None, True, -1, 0, 1, 2, 3, 50, 3000, 10**6, 10**30, 0.5, float("nan")]
VALUES += ["", "x", "en-sentiment", "tagger", "parser", "matcher", "crf", "fallback", "concat"]
VALUES += ["rntn", "mv-recnn", "dcnn", "lstm", "none", [], [""], [[]], [0, []], {}, {"x": {}}]
TEXT = "The soup wasn't good, Émile. Songs seemed lovely."


def brackets(path: Path) -> None:
    for tree in read_trees(path):
        assert parse_tree(str(tree)).arities == tree.arities
        assert tree.binarize().words == tree.words


def conllu(path: Path) -> None:
    for sentence in read_conllu(path):
        assert format_conllu(sentence, 1) and plain_text([sentence])
        assert draw(sentence).svg and draw_dependencies(sentence) is not None
        with suppress(DataError):
            check_tree(sentence, "")


def columns(path: Path) -> None:
    for sentence in read_columns(path):
        assert all(sentence.forms) and len(sentence.upos or ()) == len(sentence)


def tables(path: Path) -> None:
    for texts, labelled in (1, False), (1, True), (2, True):
        with suppress(DataError):
            for _, cells, label in Reading().rows(path, texts, labelled):
                assert len(cells) == texts and (label or not labelled)


def vectors(path: Path) -> None:
    found = read_vectors(path)
    assert len(found.matrix) == len(found.words) and np.isfinite(found.matrix).all()


def model(path: Path) -> None:
    loaded = dcnet.load(path)
    assert loaded.info()
    if loaded.kind == "classifier":
        assert next(loaded.classify(TEXT)).phrases
    elif loaded.kind == "matcher":
        assert next(loaded.match([(TEXT, TEXT)])).label is not None
    else:
        for sentence in loaded.annotate(TEXT, loaded.layers):
            assert format_conllu(sentence, 1) and str(sentence.tree)


def description(path: Path) -> None:
    """The bytes choose a change to a stored model, which is saved with a valid checksum."""
    choices: Iterator[int] = iter(path.read_bytes())

    def choose(options: Any) -> Any:
        return list(options)[next(choices, 0) % len(options)]

    stored = choose(MODELS)
    whole = {"kind": stored.kind, "about": copy.deepcopy(stored.about)}
    arrays = dict(stored.arrays)
    if choose(range(4)):
        owner, name = (
            (whole["about"], choose(stored.about)) if choose(range(9)) else (whole, choose(whole))
        )
        while isinstance(part := owner[name], dict | list) and part and choose(range(4)):
            owner, name = part, choose(part if isinstance(part, dict) else range(len(part)))
        if choose(range(6)):
            owner[name] = choose(VALUES)
        else:
            del owner[name]
    else:
        array = arrays.pop(name := choose(sorted(arrays)))
        shape = [choose([*array.shape, 0, 1, 7]) for _ in range(choose(range(4)))]
        if max(shape, default=0) < 10_000 and choose(range(6)):
            arrays[name] = np.resize(array, choose([array.shape, shape])).astype(choose("fedbBl"))
    write_model(path, Stored(whole.get("kind", ""), whole.get("about", {}), arrays))
    model(path)


ROW = "1\tA\ta\tX\tX\t_\t0\troot\t_\t_\n"
TARGETS: dict[str, tuple[Callable[[Path], None], list[str | bytes]]] = {  # and their first inputs
    "brackets": (brackets, ["( (S (NP-SBJ-1 (-NONE- *))\n (VP (VB -LRB-) a b)) )\n(3 (2 c))"]),
    "conllu": (
        conllu,
        [f"# text = A\n1-2\tAb\t_\t_\t_\t_\t_\t_\t_\t_\n{ROW}2{ROW[1:]}2.1{ROW[1:]}\n{ROW}"],
    ),
    "columns": (columns, ["-DOCSTART- O\n\n# id = 1\nA X O\n", "a/X b/Y\n", 'word\ttag\n""""\tO']),
    "tables": (
        tables,
        [
            'Title\nid,text,label\n1,"A, ""b""\nc",pos\nTotal,,1\n',
            'Name\tKind\n"A b, c"\tx\nD e\ty\nF g\tx\nH i\ty\n',
            "sep=;\n(1 (2 a) (2 b));(_ c);yes\n",
            '{"text": "a", "label": 1}\n{"Text": "b", "label": [true]}\n',
        ],
    ),
    "vectors": (vectors, ["2 2\ntea 0.1 -2e3 \nroute 66\t.3 4\n", "a 1\nb 2\n"]),
    "model": (model, [path.read_bytes() for path in MODEL_FILES]),
    "description": (description, [bytes(range(first, 250, 7)) for first in range(20)]),
}


def main() -> None:
    logging.disable()
    program, reader, *options = sys.argv
    target, seeds = TARGETS[reader]
    with tempfile.TemporaryDirectory() as folder:
        path, corpus = Path(folder, "input"), Path(folder, "corpus")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)

        def run(data: bytes) -> None:
            path.write_bytes(data)
            with suppress(DcnetError):
                target(path)

        inputs = [] if any(Path(option).exists() for option in options) else [str(corpus)]
        atheris.Setup([program, "-timeout=10", "-rss_limit_mb=2000", *options, *inputs], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
