"""The pages and pictures in a real browser."""

import os
import shutil
from itertools import combinations

import pytest

import dcnet
from dcnet.pipeline.parse_views import view
from dcnet.views.svg import PAGE_WIDTH

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
TYPED = "=SUM(A1) <b>good</b> </script><!-- \"so\" & 'so' $body <img src=x.png>"
LONG = (
    "Although the first hour drags and the jokes rarely land, the film that finally emerges from "
    "all this noise is a warm, clever and surprisingly moving story about two sisters who cannot "
    "forgive their father for leaving home."
)
# A node's box stands for its text, which must lie inside it.
BOXES = """() => [...document.querySelectorAll("text")].filter(t => t.textContent).map(text => {
    const box = text.closest(".node")?.querySelector("rect") ?? text;
    return [text.textContent, ...[box, text].map(e => e.getBoundingClientRect().toJSON())];
})"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom the sandbox cannot start
        yield playwright.chromium.launch(
            executable_path=chromium, args=QUIET, chromium_sandbox=not root
        )


@pytest.fixture
def show(browser, write):
    """Open a document from a file. It must ask for nothing else, and log no error."""
    page, opened, requests, errors = browser.new_page(), [], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)

    def open_page(document, extension="html"):
        opened.append(write(document, f"{len(opened)}.{extension}").as_uri())
        page.goto(opened[-1])
        return page

    yield open_page
    page.close()
    assert requests == opened and not errors


@pytest.fixture(scope="module")
def sentiment():
    return dcnet.load("en-sentiment")


@pytest.fixture(scope="module")
def english():
    return dcnet.load("en")


def shown_numbers(page):
    return [float(text.replace("−", "-")) for text in page.locator(".node").all_text_contents()]


def test_the_reader_picks_a_neuron(show, sentiment):
    why = dcnet.explain(sentiment, "Not a bad film.")
    page = show(why.html())
    positive = [phrase.probabilities["positive"] for phrase in why.phrases]
    assert shown_numbers(page) == pytest.approx(positive, abs=0.006)
    page.select_option("#heat", label="neuron 7")
    assert shown_numbers(page) == pytest.approx(why.z[:, 7], abs=0.006)
    assert f"{abs(why.z[:, 7]).max():.2f}" in page.locator("#legends svg:visible").text_content()
    fills = "boxes => boxes.map(box => box.getAttribute('fill'))"
    repainted = page.locator(".node rect").evaluate_all(fills)
    assert repainted == show(why.picture(7).svg, "svg").locator(".node rect").evaluate_all(fills)
    assert show(why.html(neuron=7)).input_value("#heat") == "neuron 7"


def test_the_pointer_and_the_keyboard_bring_up_the_numbers(show, sentiment):
    why = dcnet.explain(sentiment, "Not a bad film.")
    page = show(why.html(neuron=2))
    tip = page.locator("#tip")
    assert tip.is_hidden()
    page.locator(".node").last.hover()
    phrase, number, probabilities = tip.inner_text().replace("−", "-").split("\n")
    assert (phrase, number) == (why.tree.text, f"neuron 2: {why.z[-1, 2]:.4f}")
    assert probabilities.startswith(why.prediction.label)
    page.mouse.move(0, 0)
    assert tip.is_hidden()
    page.focus("#heat")
    page.keyboard.press("Tab")
    assert tip.is_visible() and tip.inner_text().startswith("Not\n")


def test_markup_shows_as_typed(show, sentiment, english):
    page = show(dcnet.explain(sentiment, TYPED.split()).html())
    assert page.inner_text("h1").startswith(TYPED) and page.title().startswith(TYPED)
    page.locator(".node").last.focus()
    assert page.inner_text("#tip").startswith(TYPED)
    assert page.locator("b, img").count() == 0
    page = show(view(english, [english.tokenizer.tokens(TYPED)], "html", None))
    assert page.inner_text("figcaption") == TYPED and page.locator("b, img").count() == 0


@pytest.mark.parametrize("text", [LONG, "She had everyone in stitches!", "WWW mmm 猫が好き 🎉 ill"])
def test_pictures_fit_a_page_and_nothing_overlaps(show, sentiment, english, text):
    why, sentence = dcnet.explain(sentiment, text), next(english.parse(text))
    for picture in why.picture(), why.picture(0), dcnet.draw(sentence), dcnet.draw(sentence.tree):
        boxes = show(picture.svg, "svg").evaluate(BOXES)
        assert picture.width <= 1.2 * PAGE_WIDTH and len(boxes) > len(sentence)
        for name, box, inner in boxes:
            assert 0 <= box["left"] <= inner["left"], name
            assert inner["right"] <= box["right"] <= picture.width + 24, name
            assert box["top"] >= 0 and box["bottom"] <= picture.height + 24, name
        for (first, a, _), (second, b, _) in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) <= 0, (first, second)
