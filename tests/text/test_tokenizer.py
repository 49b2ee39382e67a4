import json
import os
import subprocess
import sys
import tracemalloc
from collections import deque
from itertools import chain, islice, pairwise, repeat
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from dcnet.text import tokenizer as module
from dcnet.text.chunks import MAX_CHUNK, MAX_GAP
from dcnet.text.conllu import plain_text, read_conllu, surface_tokens
from dcnet.text.limits import MAX_WORDS
from dcnet.text.sentences import Multiword, Sentence
from dcnet.text.tokenizer import Tokenizer

DATA = Path(__file__).parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the treebanks are not here")


def gold(line):
    """A sentence in which `|` parts tokens with no space between, and `=` starts a multiword's."""
    sentence = Sentence([], misc=[])
    for chunk in line.split():
        tokens = chunk.split("|")
        for i, token in enumerate(tokens, 1):
            misc = "_" if i == len(tokens) else "SpaceAfter=No"
            form, *words = token.split("=")
            if words:
                first = len(sentence) + 1
                sentence.multiwords.append(Multiword(first, first + len(words) - 1, form, misc))
            sentence.forms += words or [form]
            sentence.misc += ["_"] * len(words) or [misc]
    return sentence


LINES = [
    "We don't=do=n't know|.",
    "It isn't=is=n't late|, is it|?",
    "Ann's=Ann='s dog ate Bo's=Bo='s pie|.",
    "She paid 2.50 for tea (|twice|)|.",
    "Vamos al=a=el mar|.",
]
TINY = Tokenizer.train([gold(line) for line in LINES] * 4)

BITS = [
    *"aB1.,!'\"( \n\r\t\u00a0\ufeff\u0301\u200d@İß",
    "👍",
    "🏽",
    "\n\n",
    " al ",
    "n't",
    ". The ",
]
LONG = ["x" * (MAX_CHUNK - 1), " " * (MAX_GAP - 1), "a " * 499]
texts = st.lists(st.sampled_from(BITS * 3 + LONG), max_size=40).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.fixture(scope="module")
def english():
    if not DATA.is_dir():
        pytest.skip("the treebanks are not here")
    return Tokenizer.train(list(read_conllu(DATA / "ud-ewt" / "en_ewt-ud-train.conllu")))


@pytest.fixture(params=["tiny", "english"])
def tokenizer(request):
    return TINY if request.param == "tiny" else request.getfixturevalue("english")


def split(tokenizer, text):
    return [" ".join(sentence.forms) for sentence in tokenizer.sentences(text)]


def f1(found, wanted):
    return 200 * len(found & wanted) / (len(found) + len(wanted))


def spans(sentences):
    """The words and the sentences, as ranges of the text without its spaces."""
    words, wholes, at = set(), set(), 0
    for sentence in sentences:
        start = at
        for form in sentence.forms:
            words.add((at, at := at + len(form)))
        wholes.add((start, at))
    return words, wholes


def test_t2_an_emoji_keeps_its_skin_tone(tokenizer):
    (sentence,) = tokenizer.sentences("Nice \U0001f389 party \U0001f44d\U0001f3fd")
    assert sentence.forms == ["Nice", "\U0001f389", "party", "\U0001f44d\U0001f3fd"]
    assert (sentence.starts[2], sentence.ends[2]) == (7, 12)


def test_t3_stops_in_abbreviations_numbers_and_addresses(tokenizer):
    text = (
        "Dr. Vale paid 3.50 at shop.example.org today. See https://example.org/a.b?c=1. It works."
    )
    assert split(tokenizer, text) == [
        "Dr. Vale paid 3.50 at shop.example.org today .",
        "See https://example.org/a.b?c=1 .",
        "It works .",
    ]


def test_t4_every_kind_of_space_parts_tokens(tokenizer):
    text = "It weighs 5\u00a0kg,\tgive or\ntake\u202f!  \n"
    (sentence,) = tokenizer.sentences(text)
    assert sentence.forms == ["It", "weighs", "5", "kg", ",", "give", "or", "take", "!"]
    assert sentence.text == text.rstrip()


def test_t5_text_with_no_sentence_end_is_split_with_one_warning(tokenizer, caplog):
    sentences = list(tokenizer.sentences("red fox " * 3000))
    assert max(map(len, sentences)) <= MAX_WORDS
    assert [form for sentence in sentences for form in sentence.forms] == ["red", "fox"] * 3000
    assert len(caplog.records) == 1


def test_t6_a_bom_and_crlf_change_nothing(tokenizer):
    text = "\ufeff Rain fell.\r\n\r\nWe\r\nleft.\r\n"
    assert split(tokenizer, text) == ["Rain fell .", "We left ."]


def test_joined_emoji_flags_and_accents_stay_whole():
    parts = ["cafe\u0301", "👩\u200d🚀", "🇫🇷", "🇩🇪", "1\ufe0f\u20e3", "❤\ufe0f", "ok"]
    assert TINY.tokens("".join(parts)).forms == parts


@pytest.mark.parametrize("gap", ["\n\n", "\n \t\n\n", "\r\r", "\u2029", " " * MAX_GAP])
def test_a_blank_line_ends_a_sentence_and_a_paragraph(gap):
    sentences = list(TINY.sentences(f"It is{gap}late. We know."))
    assert [sentence.text for sentence in sentences] == ["It is", "late.", "We know."]
    assert [sentence.opens_paragraph for sentence in sentences] == [True, True, False]


def test_the_words_of_a_multiword_token_have_their_own_spans_if_they_can():
    sentence = TINY.tokens("Al Cy’s.")
    assert sentence.forms == ["A", "el", "Cy", "’s", "."]
    assert list(zip(sentence.starts, sentence.ends)) == [(0, 2), (0, 2), (3, 5), (5, 7), (7, 8)]
    assert sentence.multiwords == [Multiword(1, 2, "Al"), Multiword(3, 4, "Cy’s", "SpaceAfter=No")]
    assert sentence.misc == ["_"] * 5


def test_multiword_tokens_keep_a_sentence_within_the_limit():
    assert max(map(len, TINY.sentences("a's's's's's's " * 1200))) <= MAX_WORDS


def test_tokens_never_splits_and_may_find_no_word():
    assert TINY.tokens("Go.\n\nStop.").forms == ["Go", ".", "Stop", "."]
    assert TINY.tokens(" \n").forms == []
    assert list(TINY.sentences(" \n")) == []


@seeded
@given(texts)
def test_the_tokens_cover_the_text_at_their_offsets(text):
    sentences = list(TINY.sentences(text))
    found = []
    for sentence in sentences:
        assert sentence.text == text[sentence.starts[0] : sentence.ends[-1]]
        for token in surface_tokens(sentence):
            start, end = sentence.starts[token.first - 1], sentence.ends[token.last - 1]
            assert text[start:end] == token.form
            following = text[end : end + 1].replace("\ufeff", " ")
            assert (token.misc == "SpaceAfter=No") == bool(following.strip())
            found.append(token.form)
    assert "".join(found) == "".join(text.replace("\ufeff", " ").split())
    assert TINY.tokens(text).forms == [form for sentence in sentences for form in sentence.forms]


@seeded
@given(texts, st.data())
def test_a_stream_gives_the_same_however_it_is_cut(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=12)))
    pieces = [text[a:b] for a, b in pairwise([0, *cuts, len(text)])]
    whole = list(TINY.sentences(text))
    assert list(TINY.sentences(pieces)) == whole
    assert list(TINY.sentences(iter(text[:300]))) == list(TINY.sentences(text[:300]))


@pytest.mark.parametrize("piece", ["It is late. ", "word ", "x" * 999])
def test_sentences_come_out_of_an_endless_stream(piece):
    assert len(list(islice(TINY.sentences(repeat(piece)), 2))) == 2


def test_a_blank_line_releases_a_sentence_before_more_is_read():
    pieces = iter(["It is late.\n", "\n", "More"])
    assert next(TINY.sentences(pieces)).text == "It is late."
    assert list(pieces) == ["More"]


def test_memory_is_bounded_despite_new_words_and_endless_space(monkeypatch):
    monkeypatch.setattr(module, "_CACHE_SIZE", 1000)
    fresh = Tokenizer.from_json(TINY.to_json())
    words = (f"{i:b} ".translate({48: "a", 49: "b"}) + ". " for i in range(6000))
    tracemalloc.start()
    deque(fresh.sentences(chain(words, repeat(" " * 900, 2000))), maxlen=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500_000


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "www.", "http://(", "-", "'s", "\u0301"])
def test_a_long_run_with_no_space_loses_nothing(unit):
    text = unit * (3 * MAX_CHUNK)
    forms = TINY.tokens(text).forms
    assert "".join(forms) == text
    assert max(map(len, forms)) <= MAX_CHUNK


@pytest.mark.parametrize(
    "lines", [[], ["Hi"], ["rosa floret", "aqua fluit"] * 30, ["It is , too ."]]
)
def test_a_treebank_that_shows_no_spacing_still_gives_a_tokenizer(lines):
    trained = Tokenizer.train([Sentence(line.split()) for line in lines])
    assert split(trained, "Roma manet, ait. Nox venit.") == ["Roma manet , ait .", "Nox venit ."]


def test_json_keeps_the_model():
    loaded = Tokenizer.from_json(json.loads(json.dumps(TINY.to_json())))
    text = "Al isn't here (yet). Pay 1.25, Cy!"
    assert list(loaded.sentences(text)) == list(TINY.sentences(text))


def test_training_does_not_depend_on_the_hash_seed():
    code = f"import json, runpy; print(json.dumps(runpy.run_path({__file__!r})['TINY'].to_json()))"
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "1"}, text=True
    )
    assert output.strip() == json.dumps(TINY.to_json())


@pytest.mark.parametrize(
    "expected",
    [
        "“|We ca|n’t go|,|” said Mr. Neil|.",
        "Capt. Ray paid $|1,200.50 (|12|%|) at 5:30 today|.",
        "Write to jo.lee+x@mail.example.co.uk|, or DO|N'T|.",
        "it is n't `` new '' , and mr . bean 's no help -- is he ?",
    ],
)
def test_ordinary_english(english, expected):
    assert split(english, expected.replace("|", "")) == [expected.replace("|", " ")]


def test_english_reaches_its_targets_on_development_text(english):
    dev = list(read_conllu(DATA / "ud-ewt" / "en_ewt-ud-dev.conllu"))
    words, sentences = map(f1, spans(english.sentences(plain_text(dev))), spans(dev))
    assert words > 98.7
    assert sentences > 83


@needs_data
def test_latin_enclitics_are_learned():
    latin = list(read_conllu(DATA / "other-lang" / "la_circse-ud-test.conllu"))
    trained = Tokenizer.train(latin)
    assert split(trained, "Arma librumque atque rosam fero. Venit.") == [
        "Arma librum que atque rosam fero .",
        "Venit .",
    ]
