from collections import Counter
from itertools import combinations

import pytest

from dcnet.text.trees import Tree
from experiments import ie, mr, parsing, qc, sick, sst, subj
from experiments.protocol import TWINS, Run, around, cross_validation
from experiments.recipes import settings_of

SCRIPTS = [ie, mr, sst, subj, qc, sick]


def chain(text, label="yes"):
    return Tree.branching(text.split()).with_label(label)


def run(seed=1, fold=None, variant=""):
    return Run("recnn", "tuned", seed, fold, variant)


def texts(part):
    return Counter(tree.text.lower() for tree in part)


def assert_apart(split):
    for a, b in combinations(split, 2):
        assert not texts(a).keys() & texts(b).keys()


@pytest.fixture
def sentences():
    """400 sentences, of which every fourth comes again in capitals with another label."""
    return [chain(f"line {i}") for i in range(400)] + [
        chain(f"LINE {i}", "no") for i in range(0, 400, 4)
    ]


@pytest.fixture
def real(data, monkeypatch):
    monkeypatch.setenv("DCNET_DATA", str(data))


def test_folds_partition_the_data_and_keep_equal_sentences_together(sentences):
    splits = [cross_validation(sentences, run(fold=fold)) for fold in range(10)]
    assert Counter(tree for split in splits for tree in split.test) == Counter(sentences)
    for split in splits:
        assert Counter(split.train + split.dev + split.test) == Counter(sentences)
        assert [len(texts(part)) for part in split] == [324, 36, 40]
        assert_apart(split)


def test_a_seed_changes_the_development_part_but_not_the_fold(sentences):
    first, again, second = (cross_validation(sentences, run(seed, 3)) for seed in (1, 1, 2))
    assert first == again
    assert first.test == second.test and texts(first.dev) != texts(second.dev)


def test_test_sentences_are_taken_out_of_an_official_training_part(sentences):
    split = around([chain("Line 0"), chain("Line 1")], sentences, seed=1)
    assert_apart(split)
    assert len(split.train + split.dev) == len(sentences) - 3


def test_a_pair_is_known_by_both_of_its_sentences():
    a, b, c = map(chain, "abc")
    test, dev = [(a, b, "yes")], [(c, c, "no")]
    split = around(test, [(a, b, "no"), (b, a, "no"), (a, c, "no")], 1, dev)
    assert split == ([(b, a, "no"), (a, c, "no")], dev, test)


def test_ie_tests_300_sentences_chosen_by_the_seed(sentences, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ie, "read", lambda: sentences)
        splits = [ie.split(run(seed)) for seed in range(1, 6)]
    for split in splits:
        assert len(split.test) == 300 and sum(map(len, split)) == len(sentences)
        assert_apart(split)
    assert len({frozenset(split.test) for split in splits}) == 5


def test_stanford_trees_follow_the_parent_pointers(write):
    write("a b c d\na b c d\na b c d\nalone\n", "a.toks")
    parents = write("5 5 6 6 7 7 0\n5 6 7 7 0 5 6\n6 7 7 5 0 5 6\n0\n", "a.cparents")
    shapes = [
        "(_ (_ (_ a) (_ b)) (_ (_ c) (_ d)))",
        "(_ (_ a) (_ (_ b) (_ (_ c) (_ d))))",
        "(_ (_ (_ a) (_ (_ b) (_ c))) (_ d))",
        "(_ alone)",
    ]
    assert sick.stanford_trees(parents.with_suffix("")) == list(map(Tree.from_string, shapes))


def test_sicks_stanford_trees_line_up_with_its_sentences(real, data):
    split = sick.split(run(variant="stanford-trees"))
    assert (len(split.dev), len(split.test)) == (495, 4927)  # five development pairs are test pairs
    assert 4400 < len(split.train) <= 4500
    assert not {row[:2] for row in split.train + split.dev} & {row[:2] for row in split.test}
    _, *lines = (data / "sick" / "SICK_trial.txt").read_text().splitlines()
    for (a, b, label), line in zip(sick.read("dev", "stanford-trees"), lines, strict=True):
        _, first, second, _, gold = line.split("\t")
        assert a.is_binary and b.is_binary and label == gold
        assert "".join(a.words + b.words) == "".join((first + second).split())


def test_binary_sst_has_its_official_parts(real):
    split = sst.split(run())
    assert [len(sst.read(part, "")) for part in ("train", "dev", "test")] == [6920, 872, 1821]
    assert not texts(split.test).keys() & texts(split.train + split.dev).keys()


def test_ssts_variants_change_only_labels_or_shapes(tmp_path):
    folder = tmp_path / "data" / "sst"
    folder.mkdir(parents=True)
    five = ["(1 (2 is) (0 (2 not) (3 good)))", "(2 (2 a) (2 film))"]
    for part in ("train", "dev", "test"):
        (folder / f"{part}.txt").write_text("\n".join(five))
    for variant, expected in {
        "five-way": five,
        "": ["(negative (_ is) (negative (_ not) (positive good)))"],
        "gold-trees": ["(negative (_ is) (_ (_ not) (_ good)))"],
        "left-branching": ["(negative (_ (_ is) (_ not)) (_ good))"],
    }.items():
        assert list(map(str, sst.read("test", variant))) == expected


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("It 's good , is n't it ?", "It's good, isn't it?"),
        ("`` Big '' ( sort of ) : $ 5 , 10 %", '"Big" (sort of): $5, 10%'),
        ("the actors ' work", "the actors' work"),
        ("a ` cult ' film", "a 'cult' film"),
        ("writer\\/director gets \\*\\*", "writer/director gets **"),
        ("the '70s", "the '70s"),
    ],
)
def test_raw_text_undoes_the_treebanks_tokens(tokens, text):
    assert sst.raw_text(chain(tokens)) == text


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.EXPERIMENT.name)
def test_each_planned_run_has_valid_settings_that_twins_share(script):
    experiment = script.EXPERIMENT
    plan = list(experiment.plan())
    assert len(set(plan)) == len(plan)
    assert all(settings_of(experiment, own)[0]["cell"] == own.model for own in plan)
    counts = Counter((own.model, own.recipe) for own in plan if not own.variant)
    for dynamic, static in TWINS.items():
        assert counts[dynamic, "tuned"] == counts[static, "tuned"] == (experiment.folds or 5)
        for recipe in ("paper", "tuned", "best"):
            a, b = (settings_of(experiment, Run(m, recipe, 1, None))[0] for m in (dynamic, static))
            assert {name for name in a if a[name] != b[name]} <= {"cell", "meta", "z"}


def test_texts_are_parsed_once_for_each_parser(write, tmp_path, monkeypatch):
    asked = []

    def make_trees(batch):
        asked.extend(batch)
        return [Tree.branching(text.split()) for text in batch]

    monkeypatch.setattr(parsing, "TreeMaker", lambda _: make_trees)
    monkeypatch.setattr(parsing, "user_cache_path", lambda _: tmp_path)
    model = write("one parser")
    monkeypatch.setattr(parsing, "locate", lambda _: model)
    rows = [("a ( small ) café", "yes"), ("no", "no")]
    assert parsing.labelled(rows) == parsing.labelled(rows) == [chain(*row) for row in rows]
    assert len(asked) == 2
    parsing.labelled(rows[:1])
    assert len(asked) == 3
    write("another parser")
    parsing.labelled(rows)
    assert len(asked) == 5
