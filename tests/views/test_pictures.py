import math
from xml.etree import ElementTree

import numpy as np
import pytest

import dcnet
from dcnet import DataError, Sentence, SettingsError, Tree
from dcnet.views.colours import Heat, Scale
from dcnet.views.svg import PAGE_WIDTH, text_width
from dcnet.views.terminal import draw_phrases

SVG = "{http://www.w3.org/2000/svg}"
TREE = Tree.from_string("(S (NP (PRP I)) (VP (VBD saw) (PRP her) (NN duck)))")


def texts(picture):
    return [text.text for text in ElementTree.fromstring(picture.svg).iter(f"{SVG}text")]


def nodes(picture):
    groups = ElementTree.fromstring(picture.svg).iterfind(".//*[@class='node']")
    return [(title.text, text.text, box.get("fill")) for title, box, text in groups]


def test_a_tree_shows_each_label_over_its_phrase():
    assert [node[:2] for node in nodes(dcnet.draw(TREE))] == [
        ("I", "PRP"),
        ("I", "NP"),
        ("saw", "VBD"),
        ("her", "PRP"),
        ("duck", "NN"),
        ("saw her duck", "VP"),
        ("I saw her duck", "S"),
    ]
    assert dcnet.draw(TREE.to_nltk()) == dcnet.draw(TREE)


def test_values_colour_the_nodes_in_post_order_with_a_legend():
    picture = dcnet.draw(Tree.branching("abc"), np.array([-0.5, 0, 0.5, np.nan, 0.25]))
    assert nodes(picture)[:4] == [
        ("a", "−0.50", "#e67e14"),
        ("b", "0.00", "#fafafa"),
        ("a b", "0.50", "#3e92d6"),
        ("c", "–", "#d9d9d9"),
    ]
    assert texts(picture)[-3:] == ["−0.50", "0.00", "0.50"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [(0, "0"), (3, "3"), (0.00042, "0.00042"), (math.inf, "inf"), (math.nan, "–")],
)
def test_values_of_any_size_can_be_read(value, shown):
    assert nodes(dcnet.draw(Tree.branching("a"), [value]))[0][1] == shown


def test_the_scale_suits_colour_blind_readers_and_black_text():
    scale = Scale(-1, 1)
    colours = np.array([scale.rgb(value) for value in np.linspace(-1, 1, 21)]) / 255
    linear = ((colours + 0.055) / 1.055) ** 2.4
    assert ((linear @ [0.2126, 0.7152, 0.0722] + 0.05) / 0.05).min() > 4.5
    # Without red or green cones, what is left of hue is blue against yellow.
    blueness = linear[:, 2] - linear[:, :2].mean(1)
    assert (blueness[:10] < 0).all() and (blueness[11:] > 0).all()
    assert blueness[-1] - blueness[0] > 0.9


def test_a_sentence_shows_words_tags_and_relations():
    sentence = Sentence(
        ["It", "flew"], upos=["PRON", "VERB"], heads=[2, 0], deprels=["nsubj", "root"]
    )
    assert {*texts(dcnet.draw(sentence))} == {"It", "flew", "PRON", "VERB", "nsubj", "root"}
    assert [*filter(None, texts(dcnet.draw(Sentence(["Bare", "words"]))))] == ["Bare", "words"]
    assert texts(dcnet.draw(Sentence([]))) == []


@pytest.mark.parametrize(
    ("typed", "shown"),
    [(text, text) for text in ("<b>good</b>", "</script>", "&amp;\"'", "]]>", "=SUM(A1)")]
    + [("a\x00\x1b", r"a\x00\x1b"), ("\ud800\uffff", r"\ud800\uffff")],
)
def test_text_stays_text(typed, shown, tmp_path):
    tree = Tree((typed,), (typed,), (0,))
    sentence = Sentence([typed], upos=[typed], heads=[0], deprels=[typed])
    assert texts(dcnet.draw(tree, caption=typed)) == [shown] * 3
    picture = dcnet.draw(sentence)
    assert texts(picture) == [shown] * 3
    picture.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == picture._repr_svg_()


@pytest.mark.parametrize("left", [True, False])
def test_a_chain_of_2000_words_is_drawn(left):
    words = [f"w{i}" for i in range(2000)]
    picture = dcnet.draw(Tree.branching(words, left=left), range(3999))
    assert len(nodes(picture)) == 3999 and len(picture.svg) < 2_000_000
    heads = [*range(2, 2001), 0] if left else [0] + [1] * 1999
    assert {*words} <= {*texts(dcnet.draw(Sentence(words, heads=heads)))}


def test_a_long_sentence_runs_down_the_page():
    picture = dcnet.draw(Tree.branching(["something"] * 40))
    assert picture.width <= PAGE_WIDTH and picture.height > 40 * 15


def test_wide_characters_get_room():
    assert text_width("猫猫") == 30 and text_width("🎉") > 15
    assert text_width("e\u0301") == text_width("e")


def test_mistakes_are_named(tmp_path):
    with pytest.raises(DataError, match="7 nodes, but 2 values"):
        dcnet.draw(TREE, [1, 2])
    with pytest.raises(DataError, match="expected a tree or a Sentence"):
        dcnet.draw("I saw her duck")
    with pytest.raises(DataError, match="nodes of a tree"):
        dcnet.draw(Sentence(["a"]), [1])
    with pytest.raises(SettingsError, match="saved as SVG"):
        dcnet.draw(TREE).save(tmp_path / "tree.png")


def test_the_terminal_puts_each_number_on_its_phrase():
    tree = Tree.from_string("(yes (no not) (no (yes so) (no bad)))")
    heat = Heat([-1, 0.5, -0.25, -0.5, 1], Scale(-1, 1))
    assert draw_phrases([tree], heat).split("\n") == [
        "  1.00  yes  not so bad",
        " −1.00  no   ├─ not",
        " −0.50  no   └─ so bad",
        "  0.50  yes     ├─ so",
        " −0.25  no      └─ bad",
    ]
    assert draw_phrases([tree], heat, colour=True).count("\x1b[0m") == 5
