import pytest

from dcnet.text.spreadsheet import tsv_row


@pytest.mark.parametrize("cell", ["=SUM(A1) <b>good</b>", "+a", "-1+2", "@me", " =1", '"Never'])
def test_a_formula_or_an_opening_quote_becomes_text(cell):
    assert tsv_row([cell]) == "'" + cell


def test_numbers_and_ordinary_text_stay():
    cells = ["-1", "+0.5", "-1e-05", 'A 12" crust', "a=b", ""]
    assert tsv_row(cells) == "\t".join(cells)


def test_a_row_is_one_line():
    assert tsv_row(["a\tb\r\nc\u2028d", "\n=1"]) == "a b c d\t' =1"
