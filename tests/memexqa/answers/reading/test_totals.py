import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa.answers.reading.totals import read_total

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@pytest.mark.parametrize(
    ("page", "total"),
    [
        ("Bakery\nLoaf\t4.50\nCoffee\t8.90\nTotal\t13.40\nCash\t20.00", "13.40"),
        ("Subtotal\t40.00\nTax\t3.20\nTOTAL\t$43.20\nVISA\t43.20\nYou saved in total\t55.00", "43.20"),
        ("Total\t9.98\nRounding adjustment\t0.02\nRounded total\t10.00\nCash\t50.00\nChange\t40.00", "10.00"),
        ("Total excl. VAT\t100.00\nTotal VAT\t20.00\nTotal incl. VAT\t120.00", "120.00"),
        ("Total qty\t3.00\nTotal\t2.40", "2.40"),
        ("Total\t21.20\nVAT summary\nA\t20.00\t1.20\nTotal\t20.00\t1.20", "21.20"),
        ("Nails\t7.25\nT0TAL\n7.25\nThank you", "7.25"),
        ("Soup\t6.00\nBread\t2.00\nTxxal\t8.00\nCash\t10.00\nChange\t2.00", "8.00"),
        ("Zwischensumme\t1.180,00\nSumme EUR\t1.204,50\n12.03.2021 14:05", "1.204,50"),
        ("Sofa\t1,299.00\nAmount due\t1,299.00", "1,299.00"),
        ("Total\t30.00\nTip\t6.00\nGrand total\t36.00", "36.00"),
        ("Tea\t¥480\n合計\t¥1,280", "¥1,280"),
    ],
)
def test_the_total_is_what_was_paid(page, total):
    assert read_total(page).written == total


@pytest.mark.parametrize("page", ["", "Platform 4\n12.30 to Leeds", "Total eclipse of 08.04.2024", "Total\t0.00"])
def test_a_page_that_states_no_total_has_none(page):
    assert read_total(page) is None


def test_a_total_that_the_change_bears_out_is_surer():
    assert (
        read_total("Total\t8.00\nCash\t10.00\nChange\t2.00").confidence
        > read_total("Total\t8.00\nTotal\t5.00").confidence
    )


@seeded
@given(st.lists(st.integers(1, 9999), min_size=1, max_size=8), st.integers(0, 5000))
def test_the_total_is_never_an_item_the_cash_or_the_change(prices, change):
    paid = sum(prices) + sum(prices) // 10
    rows = [*(("Thing", price) for price in prices), ("Subtotal", sum(prices)), ("Tax", sum(prices) // 10)]
    rows += [("Total", paid), ("Cash", paid + change), ("Change", change)]
    assert read_total("\n".join(f"{label}\t{cents / 100:.2f}" for label, cents in rows)).written == f"{paid / 100:.2f}"


@seeded
@given(st.lists(st.sampled_from(["Total", "Cash", "Change", "VAT summary", "1.00", "0.00", "$5", "\t", "\n", ","])))
def test_any_page_is_read_without_an_error(parts):
    total = read_total("".join(parts))
    assert total is None or 0 < total.confidence < 1
