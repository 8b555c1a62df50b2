import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.printed.layout import rows_of
from ingest.printed.reader import PrintReader, long_side_for
from tests.makers import RECEIPT, picture, printed


@pytest.fixture(scope="module")
def reader():
    return PrintReader()


@pytest.mark.parametrize("degrees", [0, 6, 90, 180, 270])
def test_an_amount_stays_beside_its_label_however_the_page_lies(reader, degrees):
    page = printed(RECEIPT).rotate(degrees, expand=True, fillcolor="white")
    assert reader.read(np.array(page)) == RECEIPT


def test_a_picture_without_text_has_none(reader):
    assert reader.read(np.array(picture(3))) == ""


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2)])
def test_a_sliver_of_a_picture_has_no_text(reader, shape):
    assert reader.read(np.zeros((*shape, 3), np.uint8)) == ""


def test_a_long_screenshot_keeps_its_small_print():
    assert long_side_for(1170, 8000) > 2 * long_side_for(4000, 3000)


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=8), st.floats(-0.5, 0.5), st.randoms())
def test_rows_come_back_in_order_at_any_tilt(cells, angle, chance):
    pieces = [(row, cell) for row, count in enumerate(cells) for cell in range(count)]
    expected = "\n".join("\t".join(f"{row}.{cell}" for cell in range(count)) for row, count in enumerate(cells))
    chance.shuffle(pieces)
    corners = np.array([[0, 0], [80, 0], [80, 20], [0, 20]])
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    boxes = np.array(
        [(corners + np.array([200 * cell, 24 * row + chance.uniform(-3, 3)])) @ turn for row, cell in pieces]
    )
    assert rows_of([f"{row}.{cell}" for row, cell in pieces], boxes) == expected
