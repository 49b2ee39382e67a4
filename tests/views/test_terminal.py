import pytest

from dcnet.text.scores import label_scores
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree
from dcnet.views.terminal import draw_dependencies, draw_label_report, draw_tree


def test_a_tree_is_an_outline():
    tree = Tree.from_string("(ROOT (S (NP (PRP I)) (VP (VBD saw) (_ her)) (. .)))")
    assert draw_tree(tree).split("\n") == [
        "ROOT ─ S",
        "├─ NP ─ PRP I",
        "├─ VP",
        "│  ├─ VBD saw",
        "│  └─ her",
        "└─ . .",
    ]


def test_dependencies_are_arcs_beside_aligned_words():
    sentence = Sentence(
        ["The", "猫", "sat"],
        upos=["DET", "NOUN", "VERB"],
        heads=[2, 3, 0],
        deprels=["det", "nsubj", "root"],
    )
    assert draw_dependencies(sentence).split("\n") == [
        " ╭▸ The  DET   det",
        "╭┴▸ 猫   NOUN  nsubj",
        "╰─● sat  VERB  root",
    ]


def test_crossing_arcs_do_not_join():
    sentence = Sentence(["letter", "arrived", "rent"], heads=[2, 0, 1])
    assert draw_dependencies(sentence).split("\n") == ["╭┬▸ letter", "╰│● arrived", " ╰▸ rent"]


def test_a_sentence_without_heads_or_words():
    assert draw_dependencies(Sentence(["Go"], upos=["VERB"])) == "Go  VERB"
    assert draw_dependencies(Sentence([])) == ""


@pytest.mark.parametrize("left", [True, False])
def test_a_chain_of_2000_words_has_short_lines(left):
    words = [f"w{i}" for i in range(2000)]
    heads = [*range(2, 2001), 0] if left else list(range(2000))
    tree = draw_tree(Tree.branching(words, left=left))
    for drawing in (tree, draw_dependencies(Sentence(words, heads=heads))):
        assert [word for word in drawing.split() if word[0] == "w"] == words
        assert max(map(len, drawing.split("\n"))) < 140


def test_control_characters_are_shown_as_escapes():
    word = "\x1b[2J\n\u202e"
    for drawing in (
        draw_tree(Tree.branching([word])),
        draw_dependencies(Sentence([word], heads=[0])),
        draw_label_report(label_scores([word], [word])),
    ):
        assert r"\x1b[2J\n\u202e" in drawing
        assert "\x1b" not in drawing


def test_label_report():
    report = draw_label_report(label_scores(["neg", "neg", "pos"], ["neg", "pos", "pos"]))
    assert report.split("\n") == [
        "accuracy  66.67",
        "macro F1  66.67",
        "",
        "label  precision  recall     F1  count",
        "neg       100.00   50.00  66.67      2",
        "pos        50.00  100.00  66.67      1",
        "",
        "gold \\ predicted  neg  pos",
        "neg                 1    1",
        "pos                 0    1",
    ]


def test_with_many_labels_the_commonest_mistakes_replace_the_matrix():
    gold = [f"c{i}" for i in range(50)]
    report = draw_label_report(label_scores(gold, ["c1", *gold[1:]]))
    assert report.split("\n")[-1].split() == ["c0", "→", "c1", "1"]
