import math
import re
from dataclasses import asdict
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from dcnet.models.settings import ClassifierSettings
from experiments import figures, report, tables
from experiments.intervals import paired_difference
from experiments.protocol import Run
from experiments.records import RESULTS, add_record, read_records
from experiments.study import read_study


@pytest.fixture
def add(tmp_path):
    """Record test accuracies, given by seed or by `(seed, fold)`."""

    def record(name, model, scores, recipe="tuned", variant="", **fields):
        for key, test in scores.items():
            seed, fold = key if isinstance(key, tuple) else (key, None)
            own = {"dev": 50.0, "test": test, "parameters": 1000, "vectors": "v.txt"}
            run = Run(model, recipe, seed, fold, variant)
            add_record(tmp_path / f"{name}.jsonl", run._asdict() | own | {"settings": {}} | fields)

    return record


@pytest.fixture
def rows(tmp_path):
    """A table's rows of cells, and of these the ones whose first cell is `first`."""

    def read(table, first):
        lines = table(read_study(tmp_path)).splitlines()
        cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
        assert len(set(map(len, cells))) == 1
        return [rest for head, *rest in cells if head == first]

    return read


def by_seed(*values):
    return {(seed, None): value for seed, value in enumerate(values, 1)}


@pytest.mark.parametrize(
    ("gaps", "mean", "sd", "t"),  # t is from a printed table
    [
        ([1, 3], 2, math.sqrt(2), 12.706),
        ([1, 2, 3], 2, 1, 4.303),
        ([-2, -1, 0, 1, -3], -1, math.sqrt(2.5), 2.776),
        ([0, 3] * 5, 1.5, math.sqrt(2.5), 2.262),
    ],
)
def test_the_interval_is_students_on_the_differences(gaps, mean, sd, t):
    base = [70 + 3 * i for i in range(len(gaps))]
    gap = paired_difference(by_seed(*(b + g for b, g in zip(base, gaps))), by_seed(*base))
    assert gap == pytest.approx((mean, t * sd / math.sqrt(len(gaps)), len(gaps)), rel=1e-3)


def test_one_pair_has_no_interval_and_no_pair_no_difference():
    gap = paired_difference(by_seed(80, 99), by_seed(78))
    assert gap == (2, None, 1) and not gap.excludes_zero
    assert paired_difference({(1, 0): 80}, {(1, 1): 78}) is None


def test_table_3_takes_only_the_plain_tuned_runs(add, rows):
    add("sst", "recnn", {1: 10, 2: 82, 3: 84})
    add("sst", "recnn", {1: 80})  # done again
    add("sst", "recnn", {4: 1}, "best")
    add("sst", "recnn", {5: 1}, variant="five-way")
    add("sst", "recnn", {6: None})  # not tested
    add("qc", "recnn", {1: 90})
    assert rows(tables.table_3, "RecNN") == [
        ["– / *52.0*", "– / *76.4*", "82.0 ± 2.0 (3) / *82.4*", "– / *90.6*", "90.0 (1) / *88.8*"]
    ]


def test_a_run_that_the_paper_lacks_is_shown_alone(add, rows):
    assert rows(tables.table_3, "LSTM") == []
    add("ie", "lstm", {1: 55})
    assert rows(tables.table_3, "LSTM") == [["55.0 (1)", "", "", "", ""]]


def test_table_4_has_parameters_and_training_accuracy(add, rows):
    add("sick", "treelstm", {1: 78, 2: 80}, train=97, parameters=52_853)
    assert rows(tables.table_4, "TreeLSTM") == [
        ["52,853", "97.0 ± 0.0 (2) / *95.9*", "79.0 ± 1.4 (2) / *77.5*"]
    ]


def test_the_printed_recipe_and_five_classes_have_their_own_tables(add, rows):
    add("sick", "dc-recnn", {1: 57}, "paper")
    add("sst", "dc-treelstm", {1: 50}, variant="five-way")
    assert rows(tables.printed_recipe, "DC-RecNN")[0][-1] == "57.0 (1) / *77.9*"
    assert rows(tables.five_way, "DC-TreeLSTM") == [["`tuned`", "50.0 (1)"]]


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [((93.8, 93.9), "yes, +0.05"), ((93.2, 94.4), "no, +0.00"), ((93,), "no, −0.80"), ((), "–")],
)
def test_best_says_whether_the_paper_is_beaten(add, rows, scores, verdict):
    add("qc", "dc-treelstm", by_seed(*scores), "best")
    add("qc", "treelstm", {1: 99}, "best")
    [[static, _, paper, said]] = rows(tables.best, "QC")
    assert (static, paper, said) == ("99.0 (1)", "*93.8*", verdict)


def test_twins_are_paired_by_seed_and_fold(add, rows):
    add("mr", "recnn", {(1, 0): 70, (1, 1): 75, (1, 2): 80, (1, 3): 0, (2, 4): 0})
    add("mr", "dc-recnn", {(1, 2): 85, (1, 1): 79, (1, 0): 73, (1, 4): 100})
    add("mr", "treelstm", {(1, 0): 81, (1, 1): 82, (1, 2): 83}, "best")
    add("mr", "dc-treelstm", {(1, 0): 80, (1, 1): 80, (1, 2): 80}, "best")
    # Both have a deviation of 1, so the margin is 4.303 / √3 = 2.48.
    assert rows(tables.twins, "MR") == [
        ["**+4.0** [+1.5, +6.5] (3) / *+3.8*", "– / *+3.0*", "−2.0 [−4.5, +0.5] (3)"]
    ]


def test_recnn_under_best_gets_a_column_once_it_is_run(add, rows):
    add("ie", "recnn", {1: 60}, "best")
    add("ie", "dc-recnn", {1: 61}, "best")
    assert rows(tables.twins, "Set")[0][1] == "DC-RecNN − RecNN, `best`"
    assert rows(tables.twins, "IE")[0][1] == "+1.0 (1)"


def test_trees_are_compared_on_the_same_seeds_and_labels(add, rows):
    add("sick", "dc-treelstm", {1: 81, 2: 82, 3: 83, 4: 0, 5: 0})
    add("sick", "dc-treelstm", {1: 80, 2: 80, 3: 80}, variant="stanford-trees")
    add("sst", "dc-treelstm", {1: 99})  # trained on phrase labels, so no fair match
    add("sst", "dc-treelstm", {1: 85}, variant="gold-trees")
    add("sst", "dc-treelstm", {1: 84}, variant="parser-trees")
    [[_, ours, _, theirs, gap]] = rows(tables.trees, "SICK")
    assert (ours, theirs, gap) == ("82.0 ± 1.0 (3)", "80.0 ± 0.0 (3)", "+2.0 [−0.5, +4.5] (3)")
    assert rows(tables.trees, "SST")[:2] == [
        ["Our parser's", "84.0 (1)", "Gold", "85.0 (1)", "−1.0 (1)"],
        ["Our parser's", "84.0 (1)", "Left-branching", "–", "–"],
    ]


def test_settings_are_read_from_the_records(add, rows):
    def used(cell, **changes):
        return asdict(ClassifierSettings(cell=cell, seed=2, meta=40, z=40, **changes))

    add("qc", "recnn", {2: 90}, settings=used("recnn"))
    add("qc", "recnn", {2: 90}, variant="rate=9", settings=used("recnn", rate=9))
    add("qc", "treelstm", {2: 90}, "best", settings=used("treelstm", context=7, rate=0.5))
    assert rows(tables.settings, "QC") == [["none (v.txt)", "`context=7` `rate=0.5` (v.txt)"]]
    add("qc", "rntn", {2: 90}, settings=used("rntn"))
    add("qc", "cnn", {2: 90}, settings=used("cnn", epochs=99))
    assert rows(tables.settings, "QC")[0][0] == (
        "CNN-multichannel: `epochs=99` (v.txt)<br>Other runs: none (v.txt)"
    )


def test_the_figures_plot_the_records(add, tmp_path):
    add("mr", "dc-recnn", {1: 0}, variant="meta=50,z=50", dev=79)
    add("mr", "dc-recnn", {1: 0}, variant="meta=5,z=5", dev=70)
    add("mr", "dc-recnn", {2: 0}, variant="meta=5,z=5", dev=72)
    add("mr", "dc-recnn", {1: 80, 2: 82}, parameters=12_000)
    study = read_study(tmp_path)
    for draw, points in [
        (figures.z_sweep, [[5, 71], [50, 79]]),
        (figures.parameters, [[12_000, 81]]),
    ]:
        panels = {axes.get_title(): axes for axes in draw(study).axes}
        assert panels["MR"].lines[0].get_xydata().tolist() == points


def test_the_command_writes_the_same_bytes_each_time(add, tmp_path):
    add("sst", "recnn", {1: 80, 2: 81})
    written = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        arguments = ["--results", str(tmp_path), "-o", str(folder / "page.md")]
        assert CliRunner().invoke(report.main, arguments).exit_code == 0
        text = (folder / "page.md").read_text(encoding="utf-8")
        pictures = re.findall(r"\((figures/.*)\)", text)
        written.append([text, *((folder / name).read_bytes() for name in pictures)])
    assert written[0] == written[1]
    assert [ElementTree.fromstring(svg).tag[-3:] for svg in written[0][1:]] == ["svg", "svg"]


def test_a_damaged_record_is_named_and_the_page_is_left_alone(write, tmp_path):
    write('{"model": "recnn"}\n', "qc.jsonl")
    page = write("as it was", "page.md")
    result = CliRunner().invoke(report.main, ["--results", str(tmp_path), "-o", str(page)])
    assert result.exit_code == 1 and "qc.jsonl:1: this is not the record" in result.output
    assert page.read_text() == "as it was"


def test_findings_follow_the_opening_word_for_word(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "FINDINGS", tmp_path / "findings.md")
    study = read_study(tmp_path)
    opening, heading, rest = report.page(study).partition("## Table 3")
    findings = "## Findings\n\nIt {holds}, ± a little.\n"
    report.FINDINGS.write_bytes(findings.encode())
    assert report.page(study) == f"{opening}{findings}\n{heading}{rest}"


@pytest.mark.skipif(not report.PAGE.exists(), reason="docs/results.md has not been made")
def test_the_committed_page_is_what_the_committed_records_give():
    expected = report.page(read_study(RESULTS), read_records(RESULTS / "ewt.jsonl"))
    assert report.PAGE.read_text(encoding="utf-8") == expected, "run python -m experiments.report"
