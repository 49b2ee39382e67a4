import pytest

from dcnet.errors import SettingsError
from dcnet.models import settings as models
from dcnet.nn.settings import TrainingSettings
from parsers import settings as syntax


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("epochs", 0, "at least 1"),
        ("epochs", 2.5, "of type int"),
        ("rate", -0.1, "at least 0"),
        ("rate", float("nan"), "at least 0"),
        ("rate", float("inf"), "at least 0"),
        ("rate", "0.1", "of type float"),
        ("dropout", 1.0, "at least 0 and below 1"),
        ("optimizer", "sgd", "one of adagrad, adam"),
        ("per_sentence", "no", "of type bool"),
    ],
)
@pytest.mark.parametrize("kind", [models.MatcherSettings, syntax.ParserSettings])
def test_a_bad_value_is_named_with_what_is_wanted(kind, name, value, wanted):
    with pytest.raises(SettingsError) as error:
        kind(**{name: value})
    assert str(error.value) == f"{name} must be {wanted}, not {value!r}"


def test_a_whole_number_serves_as_a_float():
    assert TrainingSettings(clip=2).clip == 2


def test_a_misspelt_setting_is_refused_with_the_real_ones():
    with pytest.raises(SettingsError, match=r"'epoch'; there are epochs, "):
        TrainingSettings.of({"epoch": 3})


def test_later_layers_win():
    settings = TrainingSettings.of({"epochs": 3, "seed": 4}, {"epochs": 5})
    assert settings == TrainingSettings(epochs=5, seed=4)


def test_the_paper_recipe_is_as_printed():
    paper = models.ClassifierSettings.of(models.RECIPES["paper"])
    assert (paper.optimizer, paper.rate, paper.l2, paper.initial) == (
        "adagrad",
        0.1,
        1e-5,
        "uniform",
    )
    assert paper.z_bias == paper.dropout == paper.input_dropout == paper.context == paper.decay == 0
