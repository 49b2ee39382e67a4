"""The library in a user's program, beside other models, threads and graphs."""

import copy
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

import _dynet as dy
import pytest

import dcnet
from tests.pipeline import samples

STORED = Path(__file__).with_name("stored")
CELLS = "recnn mv-recnn rntn treelstm dc-recnn dc-treelstm nbow lstm cnn dcnn"
TEXTS = ["The soup was awful.", "A lovely song seemed good.", "The view was not bad at all."]


def load_all():
    kinds = "tagger", "parser", "classifier", "joint", "matcher"
    return {kind: dcnet.load(STORED / f"{kind}-1.dcnet") for kind in kinds}


def parses(model, **options):
    """Yields after each step that may use the graph, as do the other jobs."""
    for sentence in model.annotate(TEXTS, ["upos", "dependencies"], batch_size=2, **options):
        yield sentence.words
        yield sentence.tree


def labels(model):
    for prediction in model.classify(TEXTS, batch_size=2):
        yield prediction.probabilities
        yield prediction.phrases


def matches(model):
    for prediction in model.match(zip(TEXTS, TEXTS[::-1]), batch_size=2):
        yield prediction.probabilities


def explanations(model):
    yield (explanation := dcnet.explain(model, TEXTS[1])).z.tolist()
    yield explanation.phrases


def trainings():
    changes = {"epochs": 2, "dropout": 0.2, "l2": 0.001}
    classifier = dcnet.train_classifier(
        samples.TREES, parser=None, **samples.SMALL_CLASSIFIER | changes
    )
    yield [prediction.probabilities for prediction in classifier.classify(samples.TREES[:3])]
    trees = list(map(dcnet.Tree.from_string, samples.BRACKETS.splitlines()[:10]))
    parser = dcnet.train_parser(trees, loss="crf", **samples.SMALL_PARSER | changes)
    yield {name: float(weight.sum()) for name, weight in parser.params.arrays().items()}


def jobs(models):
    return [
        parses(models["tagger"]),
        parses(models["parser"]),
        parses(models["parser"], beam=2),
        parses(models["parser"], per_sentence=True),
        labels(models["classifier"]),
        labels(models["joint"]),
        matches(models["matcher"]),
        explanations(models["classifier"]),
        trainings(),
    ]


@pytest.fixture(scope="module")
def models():
    return load_all()


@pytest.fixture(scope="module")
def alone(models):
    """Each job's results, with nothing in between."""
    return list(map(list, jobs(models)))


@pytest.fixture(autouse=True)
def silence(capfd, models):
    yield
    dy.renew_cg()
    assert capfd.readouterr() == ("", "")


def test_lazy_results_of_several_models_can_be_interleaved(models, alone):
    assert list(zip_longest(*jobs(models))) == list(zip_longest(*alone))


def test_threads_can_share_models_and_load_their_own(alone):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as threads:
            shared = load_all()  # new, so that the threads also race for what is made on first use
            own = threads.submit(lambda: list(map(list, jobs(load_all()))))
            assert list(threads.map(list, [*jobs(shared), *jobs(shared)])) == alone * 2
            assert own.result() == alone
    finally:
        sys.setswitchinterval(interval)


def own_graph(value):
    """Leave `value` in all the memory that small models use, and the graph in a strict mode."""
    dy.renew_cg()
    dy.softmax(dy.constant((1000, 1000), value)).forward()
    dy.renew_cg(immediate_compute=True, check_validity=True)
    assert (dy.scalarInput(3) * 2).value() == 6


@pytest.mark.parametrize("value", [2.0, math.inf, math.nan])
def test_the_program_s_own_graphs_change_nothing(models, alone, value):
    for job, results in zip(jobs(models), alone):
        for result in results:
            own_graph(value)
            assert next(job) == result


@pytest.mark.parametrize("cell", CELLS.split())
def test_no_cell_or_baseline_reads_a_nan_that_was_left(cell):
    settings = samples.SMALL_CLASSIFIER | {"cell": cell, "epochs": 1, "parser": None}
    found = []
    for value in 0.0, math.nan:
        own_graph(value)
        model = dcnet.train_classifier(samples.TREES[:12], **settings)
        own_graph(value)
        found.append([prediction.probabilities for prediction in model.classify(samples.TREES)])
    assert found[0] == found[1]


PROGRAM = """
{start}
import dcnet
from tests.pipeline import samples
model = dcnet.train_classifier(samples.TREES, parser=None, **samples.SMALL_CLASSIFIER)
print([prediction.probabilities for prediction in model.classify(samples.TREES)])
"""


def test_a_program_that_has_started_dynet_gets_the_same_model():
    def run(start):
        command = sys.executable, "-c", PROGRAM.format(start=start)
        return subprocess.run(command, capture_output=True, check=True, cwd=STORED.parents[2])

    own = run("import dynet_config; dynet_config.set(autobatch=1, weight_decay=1e-3); import dynet")
    assert own.stdout == run("").stdout and b"WARNING" not in own.stderr


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("twin", [copy.copy, copy.deepcopy, pickled])
def test_predictions_can_be_copied_and_pickled(models, twin):
    def facts(prediction):
        return prediction.texts, prediction.tree, prediction.probabilities, prediction.phrases

    predictions = [
        *models["classifier"].classify([*TEXTS, ""]),
        *models["joint"].classify(TEXTS),
        *models["matcher"].match([TEXTS[:2]]),
    ]
    assert [facts(twin(one)) for one in predictions] == list(map(facts, predictions))


@pytest.mark.parametrize("twin", [copy.deepcopy, pickled])
def test_explanations_can_be_copied_and_pickled(models, twin):
    for result in (
        dcnet.explain(models["classifier"], TEXTS[0]),
        dcnet.neurons(models["classifier"], TEXTS),
        dcnet.steps(models["parser"], TEXTS[0]),
    ):
        assert repr(twin(result)) == repr(result)
