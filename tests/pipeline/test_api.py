"""The Python functions, as `import dcnet` gives them."""

import shutil
import subprocess
import sys
from collections import namedtuple

import numpy as np
import pytest

import dcnet
from dcnet.pipeline import loading
from dcnet.pipeline.commands import Job, answer
from dcnet.pipeline.examples import hold_out
from tests.pipeline import samples


@pytest.fixture(scope="module")
def english():
    return dcnet.load("en")


@pytest.fixture(scope="module")
def sentiment():
    return dcnet.load("en-sentiment")


@pytest.fixture
def computed(english, monkeypatch):
    """The layers that each call of the network is asked for."""
    calls, predict = [], english.network.predict

    def spy(sentences, layers, *others):
        calls.append(set(layers))
        return predict(sentences, layers, *others)

    monkeypatch.setattr(english.network, "predict", spy)
    return calls


def train(rows, dev=None, **options):
    return dcnet.train_classifier(
        rows, dev, **samples.SMALL_CLASSIFIER | {"parser": None} | options
    )


def test_importing_is_silent_and_does_not_start_dynet():
    code = "import sys, dcnet; assert not {'_dynet', 'numpy'} & set(sys.modules)"
    result = subprocess.run([sys.executable, "-c", code, "--dynet-seed"], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


def test_every_public_name_exists():
    assert [getattr(dcnet, name).__name__ for name in dcnet.__all__] == dcnet.__all__


def test_words_have_their_annotations_and_offsets(english):
    text = "I saw her duck. It flew."
    first, second = english.parse(text)
    assert first.words[0][1:] == ("I", "I", "PRON", "PRP", first.feats[0], 2, "nsubj", 0, 1)
    assert [text[word.start : word.end] for word in second.words] == ["It", "flew", "."]
    assert second.tree.to_nltk().leaves() == second.forms


def test_trees_are_parsed_once_and_only_when_asked_for(english, computed):
    first, second = english.parse("It rained. We left.")
    assert computed == [{"upos", "xpos", "feats", "dependencies"}]
    assert (first.tree.text, second.tree.text) == ("It rained .", "We left .")
    assert computed[1:] == [{"xpos", "constituents"}]


@pytest.mark.parametrize(
    ("command", "format", "layers"),
    [
        ("tag", "conllu", {"upos", "xpos", "feats"}),
        ("parse", "tagged", {"upos"}),
        ("parse", "tree", {"upos", "dependencies"}),
        ("parse", "brackets", {"xpos", "constituents"}),
    ],
)
def test_only_the_layers_shown_are_computed(english, computed, command, format, layers):
    answer(english, Job(command, format), 1, [dcnet.Sentence(["It", "rained"])])
    assert computed == [layers]


def test_the_sentences_given_are_left_alone(english):
    given = dcnet.Sentence(["It", "rained"], upos=["X", "X"])
    assert next(english.parse(given)).upos == ["PRON", "VERB"]
    assert given.upos == ["X", "X"] and given.heads is None


def test_every_kind_of_item_gets_the_same_class(english, sentiment):
    text = "A warm and clever film."
    [sentence] = english.parse(text)
    words, tree = sentence.forms, sentence.tree
    items = [text, words, tuple(words), sentence, tree, tree.to_nltk()]
    alone = [next(sentiment.classify(item)) for item in (text, sentence, tree, tree.to_nltk())]
    for prediction in [*sentiment.classify(items), *alone]:
        assert prediction.label == prediction.phrases[-1].label == "positive"
        assert prediction.probabilities == pytest.approx(alone[0].probabilities, abs=1e-4)
        assert prediction.text in (text, tree.text)


def test_an_item_without_words_has_no_label(sentiment):
    answers = [(p.label, p.probabilities, p.phrases) for p in sentiment.classify(["", " ", []])]
    assert answers == [(None, {}, [])] * 3


@pytest.mark.parametrize("item", [None, 3.5, b"bytes", ["a", ""], ["a", 1]])
def test_an_item_of_another_type_is_named(english, sentiment, item):
    for answers in english.parse([item]), sentiment.classify([item]):
        with pytest.raises(dcnet.DataError, match="expected a text, a list of words or a tree"):
            list(answers)


def test_rows_may_be_named_tuples_with_numbers_for_labels():
    Row = namedtuple("Row", "text label")
    rows = (Row(tree, int(tree.label == "pos")) for tree in samples.TREES)
    model = train(rows, label_map={0: "neg", 1: "pos"})
    assert dcnet.evaluate(model, iter(samples.TREES))["accuracy"] == 100


def test_a_matcher_takes_pairs_of_any_items():
    rows = [(a, b, a.label == b.label) for a, b in zip(samples.TREES, samples.TREES[1:])]
    model = dcnet.train_matcher(rows, parser=None, **samples.SMALL_CLASSIFIER)
    a, b, _ = rows[0]
    first, second, empty = model.match([(a, b), [a.to_nltk(), b], (a, [])])
    assert first.texts == (a.text, b.text) and first.label == second.label
    assert list(first.probabilities) == ["False", "True"] and empty.label is None
    with pytest.raises(dcnet.DataError, match="expected a pair"):
        list(model.match((a, b)))


@pytest.mark.parametrize("seed", range(20))
def test_holding_out_leaves_every_label_in_training(seed):
    rare = [dcnet.Tree.from_string(f"(rare{i} word{i})") for i in range(20)]
    training, development = hold_out([(tree,) for tree in samples.TREES * 2 + rare], seed)
    assert len(development) == 12 and not set(training) & set(development)
    assert {tree.label for (tree,) in development} <= {"neg", "pos"}


def test_a_file_sorted_by_label_has_both_held_out():
    trees = [dcnet.Tree.from_string(f"({i // 100} word{i})") for i in range(200)]
    _, development = hold_out([(tree,) for tree in trees], seed=1)
    assert {tree.label for (tree,) in development} == {"0", "1"}


def test_one_example_of_each_label_needs_development_data():
    with pytest.raises(dcnet.DataError, match="--dev"):
        train(samples.TREES[1:3])


def test_unseen_words_keep_their_vectors_in_a_saved_model(write, tmp_path):
    vectors = write("good 1 0\nlovely 1 .1\nbad -1 0\nawful -1 .1\nsuperb 1 .05\ndire -1 .05\n")
    model = train(samples.TREES, vectors=vectors, output=tmp_path / "m")
    vectors.unlink()
    trees = [dcnet.Tree.branching(["soup", "was", w], left=False) for w in ("superb", "dire")]
    before, after = (list(m.classify(trees)) for m in (model, dcnet.load(tmp_path / "m")))
    assert [prediction.label for prediction in after] == ["pos", "neg"]
    assert [p.probabilities for p in after] == [p.probabilities for p in before]


def test_vectors_can_come_from_any_bundled_model(sentiment):
    model = train(samples.TREES, vectors="en-sentiment", epochs=1)
    assert np.array_equal(model.pretrained.codes, sentiment.pretrained.codes)


def test_a_classifier_does_not_change_with_the_bundled_parser(tmp_path, write, monkeypatch):
    def bundle(trees):
        parser = dcnet.train_parser([write(samples.CONLLU), *trees], **samples.SMALL_PARSER)
        parser.save(tmp_path / "bundled" / "en.dcnet")
        return next(parser.trees("The soup was good.")).binarize().arities

    (tmp_path / "bundled").mkdir()
    monkeypatch.setattr(loading, "BUNDLED", tmp_path / "bundled")
    trees = list(map(dcnet.Tree.from_string, samples.BRACKETS.splitlines()))
    shape = bundle(trees)
    model = train(samples.REVIEWS, parser="en", output=tmp_path / "m")
    [before] = model.classify("The soup was good.")
    assert bundle(dcnet.Tree.branching(t.words).with_label("S") for t in trees) != shape
    [after] = dcnet.load(tmp_path / "m").classify("The soup was good.")
    assert after.tree.arities == shape and after.probabilities == before.probabilities
    shutil.rmtree(tmp_path / "bundled")
    assert next(dcnet.load(tmp_path / "m").classify("The soup was good.")).label == before.label


def test_a_misspelt_option_is_named():
    with pytest.raises(dcnet.SettingsError, match="no setting is called 'epoch'"):
        train(samples.TREES, epoch=1)
