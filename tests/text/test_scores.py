import io
import random
import re
from itertools import pairwise

import pytest

from dcnet.errors import DataError
from dcnet.text.brackets import parse_tree
from dcnet.text.conllu import format_conllu, read_conllu, surface_tokens
from dcnet.text.scores import Evalb, bracket_scores, conll_scores, entity_scores, label_scores
from dcnet.text.sentences import Multiword, Sentence

OFFICIAL_NAMES = {"feats": "UFeats"} | {
    name.lower(): name
    for name in ("Tokens", "Sentences", "Words", "UPOS", "XPOS", "Lemmas", "UAS", "LAS")
}


def official(gold, system):
    udeval = pytest.importorskip("udtools.udeval")
    files = [io.StringIO("".join(format_conllu(s, 1) for s in side)) for side in (gold, system)]
    scores = udeval.evaluate(*(udeval.load_conllu(file, "", {}) for file in files))
    return pytest.approx({ours: 100 * scores[name].f1 for ours, name in OFFICIAL_NAMES.items()})


def cut(items, chance, rng):
    cuts = [i for i in range(1, len(items)) if rng.random() < chance]
    return [items[start:end] for start, end in pairwise([0, *cuts, len(items)])]


def annotate(sentence, rng):
    """Fill every column at random."""
    choices = {
        "lemmas": ["a", "b", "_"],
        "upos": ["NOUN", "VERB"],
        "xpos": ["NN", "VB"],
        "feats": ["_", "Typo=Yes", "Case=Nom|Number=Sing", "Number=Sing|Case=Nom|Style=Arch"],
        "deprels": ["obl", "obl:tmod", "obj"],
    }
    for column, values in choices.items():
        setattr(sentence, column, rng.choices(values, k=len(sentence)))
    sentence.heads = [0] + [rng.randint(max(i - 1, 1), i) for i in range(1, len(sentence))]
    return sentence


def segment(text, rng):
    """Split text at random into sentences, tokens and the words of multiword tokens."""
    sentences = []
    for tokens in cut(cut(text, 0.6, rng), 0.2, rng):
        forms, multiwords = [], []
        for token in tokens:
            words = rng.choices("aAb", k=rng.randint(2, 3)) if rng.random() < 0.3 else [token]
            if len(words) > 1:
                multiwords.append(Multiword(len(forms) + 1, len(forms) + len(words), token))
            forms += words
        sentences.append(annotate(Sentence(forms, multiwords=multiwords), rng))
    return sentences


@pytest.mark.parametrize("seed", range(5))
def test_conll_scores_are_the_official_ones_for_any_segmentation(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("ab", k=1500))
    gold, system = segment(text, rng), segment(text, rng)
    assert conll_scores(gold, system) == official(gold, system)


def test_conll_scores_are_the_official_ones_for_gold_words():
    rng = random.Random(1)
    gold = segment("ab" * 300, rng)
    system = [annotate(Sentence(s.forms, multiwords=s.multiwords), rng) for s in gold]
    assert conll_scores(gold, system) == official(gold, system)


def test_conll_scores_are_the_official_ones_on_a_treebank(data):
    rng = random.Random(1)
    gold = list(read_conllu(data / "ud-ewt/en_ewt-ud-dev.conllu"))[:500]
    system = [
        annotate(Sentence([token.form for token in surface_tokens(s)]), rng) if i % 3 else s
        for i, s in enumerate(gold)
    ]
    assert conll_scores(gold, system) == official(gold, system)


def test_only_predicted_columns_are_scored():
    gold = Sentence(["a", "b"], upos=["X", "Y"], heads=[0, 1], deprels=["root", "obj"])
    scores = conll_scores([gold], [Sentence(["a", "b"], upos=["X", "X"])])
    assert scores == {"tokens": 100, "sentences": 100, "words": 100, "upos": 50}


def test_different_texts_cannot_be_aligned():
    with pytest.raises(DataError, match="'ab' against 'ac'"):
        conll_scores([Sentence(["a", "b"])], [Sentence(["ac"])])


def test_collins_ignores_the_root_and_what_the_gold_calls_punctuation():
    gold = parse_tree("(ROOT (S (NP (PRP I)) (VP (VBD gave) (PRT (RP up))) (: -)))")
    system = parse_tree("(ROOT (S (PRP I) (VP (VBN gave) (ADVP (RP up)) (NP (SYM -)))))")
    assert bracket_scores([gold], [system]) == pytest.approx(
        {"precision": 100, "recall": 75, "f1": 600 / 7, "exact": 0, "tagging": 200 / 3}
    )


def test_evalbs_sample_result(data, caplog):
    gold, system, result = (
        (data / f"evalb-sample/sample.{kind}").read_text() for kind in ("gld", "tst", "rsl")
    )
    # EVALB skips blank lines, and takes a line of bare words for a tree without brackets.
    pairs = [
        (parse_tree(truth), parse_tree(f"({guess})"))
        for truth, guess in zip(gold.splitlines(), system.splitlines())
        if guess.strip()
    ]
    settings = Evalb(
        frozenset({"TOP", "-NONE-", ",", ":", "``", "''"}), {"TT": "T"}, {"This": "this"}
    )
    scores = bracket_scores(*zip(*pairs), settings)
    names = {"precision": "Precision", "recall": "Recall", "exact": "match", "tagging": "accuracy"}
    for ours, theirs in names.items():
        assert f"{scores[ours]:.2f}" == re.search(rf"{theirs} += +(\S+)", result)[1]
    assert "5 trees are not scored" in caplog.text


def test_label_scores():
    scores = label_scores(["a", "a", "b", "mixed"], ["a", "b", "b", None])
    assert scores["accuracy"] == 50
    assert scores["macro_f1"] == pytest.approx(400 / 9)
    assert scores["labels"]["a"] == pytest.approx(
        {"precision": 100, "recall": 50, "f1": 200 / 3, "count": 2}
    )
    assert scores["confusion"]["a"] == {"a": 1, "b": 1, "mixed": 0, "(none)": 0}
    assert scores["confusion"]["mixed"]["(none)"] == 1


def test_an_entity_counts_only_if_its_type_and_span_are_right():
    gold = [["B-PER", "I-PER", "B-PER", "O", "B-LOC", "I-LOC"], ["B-LOC"]]
    bioes = [["B-PER", "E-PER", "S-PER", "O", "B-LOC", "E-LOC"], ["I-LOC"]]
    assert entity_scores(gold, bioes)["f1"] == 100
    system = [["B-PER", "I-PER", "O", "O", "B-LOC", "I-ORG"], ["O"]]
    assert entity_scores(gold, system) == pytest.approx(
        {"precision": 100 / 3, "recall": 25, "f1": 200 / 7}
    )
