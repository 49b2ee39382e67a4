"""The beam against every path of tiny sentences, each scored by the per-sentence machine."""

from copy import deepcopy
from functools import partial

import _dynet as dy
import numpy as np
import pytest

from dcnet.nn.graph import new_graph
from parsers import beam, greedy
from parsers.lockstep import Lockstep
from parsers.network import Annotated
from parsers.transitions import LEGAL, REDUCE_L, REDUCE_R, SHIFT, SWAP, Action, Configuration
from tests.nn.probes import assert_all_close, assert_close, gradients
from tests.parsers.samples import SENTENCES, tiny

ACTIONS = {
    "dependencies": [
        Action(SHIFT),
        Action(REDUCE_L, ("p",)),
        Action(REDUCE_R, ("p",)),
        Action(SWAP),
    ],
    "constituents": [
        Action(SHIFT),
        Action(SHIFT, ("NP",)),
        Action(REDUCE_R),
        Action(REDUCE_R, ("S",)),
    ],
}
SHORT = [["the", "cat"], ["a", "cat", "sat"], ["sat"]]
WIDE = 1000


class Case:
    def __init__(self, system, seed, **changes):
        examples = [Annotated(forms, {system: ACTIONS[system]}) for forms in SENTENCES]
        self.network, self.params, _ = tiny(seed, examples, limit=1, **changes)
        self.system, self.machine = system, self.network.machines[system]
        self.paths = [list(self.completions(Configuration(len(forms)))) for forms in SHORT]
        random = np.random.default_rng(seed)
        self.gold = [paths[random.integers(len(paths))] for paths in self.paths]

    def completions(self, config):
        if not config.situation():
            yield ()
        for number, action in enumerate(self.machine.actions):
            if LEGAL[config.situation(), action.move]:
                (after := deepcopy(config)).apply(action.move)
                yield from ((number, *rest) for rest in self.completions(after))

    def lockstep(self, sentences=SHORT):
        encoded = self.network.encoder(sentences, train=False, per_sentence=False)
        return Lockstep(self.machine, encoded, train=False)

    def totals(self, number, normalise=False):
        """An expression for the score of each prefix of each path of a sentence."""
        words = self.network.encoder([SHORT[number]], train=False, per_sentence=True).words
        totals = {(): dy.zeros(1)}
        for path in self.paths[number]:
            config = Configuration(len(SHORT[number]))
            for step, scores in enumerate(self.machine.run(words, path)[1]):
                own = scores[path[step]]
                if normalise:
                    legal = np.flatnonzero(LEGAL[config.situation(), self.machine.moves])
                    own -= dy.logsumexp([scores[i] for i in legal.tolist()])
                totals[path[: step + 1]] = totals[path[:step]] + own
                config.apply(self.machine.actions[path[step]].move)
        return totals

    def best(self, number, normalise):
        with new_graph():
            totals = self.totals(number, normalise)
            return max(self.paths[number], key=lambda path: totals[path].value())

    def loss_of_all_paths(self, number):
        totals = self.totals(number)
        return dy.logsumexp([totals[p] for p in self.paths[number]]) - totals[self.gold[number]]

    def early_update(self, number, width):
        """The loss by a plain beam search, and as much of the gold path as that covers."""
        with new_graph():
            totals = {path: total.value() for path, total in self.totals(number).items()}
        gold, live, rivals, step = self.gold[number], [()], [], 0
        while live:
            step += 1
            longer = [path for path in totals if path and path[:-1] in live]
            kept = sorted(longer, key=totals.get, reverse=True)[:width]
            if step <= len(gold) and gold[:step] not in kept:
                gold, rivals = gold[:step], [*rivals, *kept, gold[:step]]
                break
            rivals += [path for path in kept if path in self.paths[number]]
            live = [path for path in kept if path not in rivals]
        return np.logaddexp.reduce([totals[path] for path in rivals]) - totals[gold], gold

    def global_loss(self, width):
        return gradients(self.params, lambda: beam.global_loss(self.lockstep(), self.gold, width))


@pytest.fixture(scope="module", params=ACTIONS)
def system(request):
    return request.param


@pytest.fixture(scope="module", params=range(3))
def case(request, system):
    return Case(system, request.param)


@pytest.mark.parametrize("normalise", [False, True])
def test_a_beam_of_one_is_greedy(case, normalise):
    with new_graph():
        expected = greedy.decode(case.lockstep(SENTENCES))
        assert beam.decode(case.lockstep(SENTENCES), 1, normalise) == expected


@pytest.mark.parametrize("normalise", [False, True])
def test_a_wide_beam_finds_the_best_path(case, normalise):
    expected = [list(case.best(number, normalise)) for number in range(len(SHORT))]
    with new_graph():
        assert beam.decode(case.lockstep(), WIDE, normalise) == expected


def test_with_nothing_pruned_the_global_loss_sums_over_every_path(case):
    losses = [partial(case.loss_of_all_paths, number) for number in range(len(SHORT))]
    (value, found), (total, expected) = case.global_loss(WIDE), gradients(case.params, *losses)
    assert_close(value, total)
    assert_all_close(found, expected)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_a_narrow_beam_gives_the_loss_of_a_plain_search(case, width):
    losses = [case.early_update(number, width)[0] for number in range(len(SHORT))]
    assert_close(case.global_loss(width)[0], sum(losses))


def test_nothing_counts_after_the_gold_path_falls_off(system):
    case = Case(system, 0)
    by_start = {}
    for path in case.paths[1]:
        case.gold[1] = path
        covered = case.early_update(1, 1)[1]
        by_start.setdefault(covered, []).append(case.global_loss(1)[0])
        if len(by_start[covered]) == 3:
            break
    assert len(losses := by_start[covered]) == 3
    assert losses == [losses[0]] * 3


def test_global_training_adds_to_the_local_loss(system):
    local, both = Case(system, 0), Case(system, 0, beam=2)
    actions = [[local.machine.actions[number] for number in path] for path in local.gold]
    batch = [Annotated(forms, {system: own}) for forms, own in zip(SHORT, actions)]
    first, second = (gradients(c.params, partial(c.network.loss, batch))[0] for c in (local, both))
    assert_close(second, first + local.global_loss(2)[0])
