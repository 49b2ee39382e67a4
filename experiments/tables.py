"""The report's tables, in Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from statistics import mean

from dcnet.models.settings import ClassifierSettings, MatcherSettings
from experiments.intervals import Scores, paired_difference
from experiments.protocol import MAIN, TWINS, Experiment, Run
from experiments.records import Record, summary
from experiments.study import MODELS, Results, Study, classification

DASH = "–"
PAPER_TRAIN = {  # the training accuracies in Table 4
    "nbow": 96.6,
    "lstm": 100.0,
    "recnn": 95.4,
    "mv-recnn": 95.9,
    "rntn": 97.8,
    "treelstm": 95.9,
    "dc-recnn": 96.5,
    "dc-treelstm": 98.5,
}
TREES = [  # a set, then two kinds of tree, each with the variant that uses it
    ("SST", ("Our parser's", "parser-trees"), ("Gold", "gold-trees")),
    ("SST", ("Our parser's", "parser-trees"), ("Left-branching", "left-branching")),
    ("SST", ("Gold", "gold-trees"), ("Left-branching", "left-branching")),
    ("SICK", ("Our parser's", ""), ("Stanford Parser's", "stanford-trees")),
]


def table_3(study: Study) -> str:
    """Every model on the five classification sets."""
    return _accuracies(classification(study), MODELS, "tuned")


def table_4(study: Study) -> str:
    """Every model on SICK."""
    sick = study["SICK"]
    rows = []
    for model, paper in sick.experiment.paper.items():
        counts = sick.scores(model, field="parameters").values()
        train = _beside(sick.scores(model, field="train"), PAPER_TRAIN.get(model))
        parameters = f"{mean(counts):,.0f}" if counts else DASH
        rows.append([MODELS[model], parameters, train, _beside(sick.scores(model), paper)])
    return _table(["Model", "Parameters", "Train", "Test"], rows)


def printed_recipe(study: Study) -> str:
    """The four main cells under `paper`."""
    return _accuracies(study, MAIN, "paper")


def best(study: Study) -> str:
    """Both TreeLSTMs under `best`, against the paper's DC-TreeLSTM."""
    rows = []
    for name, own in study.items():
        static, dynamic = (own.scores(model, "best") for model in ("treelstm", "dc-treelstm"))
        paper, verdict = own.experiment.paper["dc-treelstm"], DASH
        if dynamic:
            lead = round(mean(dynamic.values()) - paper, 6)  # a tie is not won by a float's error
            verdict = f"{'yes' if lead > 0 else 'no'}, {_signed(lead, 2)}"
        rows.append([name, _ours(static), _ours(dynamic), f"*{paper}*", verdict])
    header = ["Set", "TreeLSTM", "DC-TreeLSTM", "The paper's", "Our DC-TreeLSTM is above it"]
    return _table(header, rows)


def twins(study: Study) -> str:
    """Each dynamic cell less its static twin. The plan has no RecNN under `best`."""
    columns = [
        (dynamic, static, recipe)
        for dynamic, static in TWINS.items()
        for recipe in ("tuned", "best")
        if (dynamic, recipe) != ("dc-recnn", "best")
        or any(own.scores(dynamic, recipe) for own in study.values())
    ]

    def cell(own: Results, dynamic: str, static: str, recipe: str) -> str:
        ours = _difference(own.scores(dynamic, recipe), own.scores(static, recipe))
        paper = own.experiment.paper[dynamic] - own.experiment.paper[static]
        return f"{ours} / *{_signed(paper)}*" if recipe == "tuned" else ours

    return _table(
        ["Set", *(f"{MODELS[a]} − {MODELS[b]}, `{recipe}`" for a, b, recipe in columns)],
        ([name, *(cell(own, *column) for column in columns)] for name, own in study.items()),
    )


def trees(study: Study) -> str:
    """DC-TreeLSTM on two kinds of tree at a time."""
    rows = []
    for name, (first, first_variant), (second, second_variant) in TREES:
        a = study[name].scores("dc-treelstm", variant=first_variant)
        b = study[name].scores("dc-treelstm", variant=second_variant)
        if shared := a.keys() & b.keys():
            a, b = ({key: own[key] for key in shared} for own in (a, b))
        rows.append([name, first, _ours(a), second, _ours(b), _difference(a, b)])
    return _table(["Set", "Trees A", "Test", "Trees B", "Test", "A − B"], rows)


def default_sizes(study: Study) -> str:
    """SST at the sizes that `dcnet train` takes, against the paper's."""
    rows, own = [], study["SST"]
    for model, variant in own.experiment.extra:
        row = [MODELS[model], f"`{variant}`"]
        for field in ("dev", "test"):
            ours = own.scores(model, variant=variant, field=field)
            row += _ours(ours), _difference(ours, own.scores(model, field=field))
        rows.append(row)
    return _table(["Model", "Sizes", "Development", "Difference", "Test", "Difference"], rows)


def five_way(study: Study) -> str:
    """SST with five classes: the planned run, and any other that has a record."""
    rows = (
        [title, f"`{recipe}`", _ours(scores)]
        for model, title in MODELS.items()
        for recipe in ("tuned", "best")
        if (scores := study["SST"].scores(model, recipe, "five-way"))
        or (model, recipe) == ("dc-treelstm", "tuned")
    )
    return _table(["Model", "Recipe", "Test"], rows)


def joint(study: Study) -> str:
    """The joint DC-TreeLSTM from SST's tokens, against the same cell on gold trees."""
    own = partial(study["SST"].scores, "dc-treelstm")
    tokens = own(variant="joint")
    gold = {key: score for key, score in own().items() if key in tokens}
    parsing = (own(variant="joint", field=name) for name in ("transition_accuracy", "bracket_f1"))
    header = ["Joint", "On gold trees", "Difference", "Transition accuracy", "Bracket F1"]
    return _table(
        header, [[_ours(tokens), _ours(gold), _difference(tokens, gold), *map(_ours, parsing)]]
    )


def on_ewt(records: Mapping[Run, Record], model: str, fields: Mapping[str, str]) -> str:
    """A row for each run of the `tagger` or the `parser`; `fields` gives the columns' titles."""
    rows = (
        [f"`{run.variant}`", str(run.seed), *(f"{record[name]:,}" for name in fields)]
        for run, record in records.items()
        if run.model == model
    )
    return _table(["Setting", "Seed", *fields.values()], rows)


def settings(study: Study) -> str:
    """What each set's records change from the defaults."""
    rows = ([name, _changes(own, "tuned"), _changes(own, "best")] for name, own in study.items())
    return _table(["Set", "`tuned`", "`best`"], rows)


def _changes(results: Results, recipe: str) -> str:
    """The commonest changes, after those of any models whose runs differ from them."""
    groups: dict[str, list[str]] = {}
    for run, record in results.records.items():
        if (run.recipe, run.variant) == (recipe, ""):
            line = _changed(results.experiment, record)
            groups.setdefault(line, []).append(MODELS.get(run.model, run.model))
    if not groups:
        return DASH
    *rare, usual = sorted(groups, key=lambda line: (len(groups[line]), line))
    lines = [f"{', '.join(sorted(set(groups[line])))}: {line}" for line in rare]
    return "<br>".join([*lines, f"Other runs: {usual}"]) if rare else usual


def _changed(experiment: Experiment, record: Record) -> str:
    defaults = asdict(MatcherSettings() if experiment.pairs else ClassifierSettings())
    defaults |= experiment.sizes(record["model"])
    defaults |= {"cell": record["model"], "seed": record["seed"]}
    changes = [
        f"`{name}={value}`"
        for name, value in sorted(record["settings"].items())
        if value != defaults.get(name)
    ]
    return f"{' '.join(changes) or 'none'} ({record['vectors']})"


def _accuracies(study: Study, models: Iterable[str], recipe: str) -> str:
    rows = []
    for model in models:
        cells = [
            _beside(own.scores(model, recipe), own.experiment.paper.get(model))
            for own in study.values()
        ]
        if any(cells):
            rows.append([MODELS[model], *cells])
    return _table(["Model", *study], rows)


def _beside(scores: Scores, paper: float | None) -> str:
    """Ours and the paper's. Where neither exists no run is missing, so there is no dash."""
    if paper is None:
        return _ours(scores) if scores else ""
    return f"{_ours(scores)} / *{paper}*"


def _ours(scores: Scores) -> str:
    return f"{summary(list(scores.values()))} ({len(scores)})" if scores else DASH


def _difference(a: Scores, b: Scores) -> str:
    gap = paired_difference(a, b)
    if gap is None:
        return DASH
    text = f"**{_signed(gap.mean)}**" if gap.excludes_zero else _signed(gap.mean)
    if gap.margin is not None:
        text += f" [{_signed(gap.mean - gap.margin)}, {_signed(gap.mean + gap.margin)}]"
    return f"{text} ({gap.pairs})"


def _signed(value: float, decimals: int = 1) -> str:
    return f"{value:+z.{decimals}f}".replace("-", "−")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
