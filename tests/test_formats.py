import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.text import formats
from cutline.text.problems import Problem


@pytest.fixture
def german():
    formats.use_marks(",", ".")
    yield
    formats.use_marks(".", ",")


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_an_exact_number_reads_back(number):
    assert formats.parse_number(formats.exact(number)) == number


@pytest.mark.parametrize(("text", "count"), [("12", 12), (" 1,200 ", 1200), ("1 200", 1200), ("3.0", 3), ("1e3", 1000)])
def test_counts(text, count):
    assert formats.parse_count(text) == count


@pytest.mark.parametrize(
    ("text", "reason"),
    [("-3", "negative"), ("2.5", "whole"), ("40%", "whole"), ("many", "not a number"), ("1.000", "thousands")],
)
def test_what_is_no_count(text, reason):
    with pytest.raises(Problem, match=reason):
        formats.parse_count(text)


def test_german_marks(german):
    assert (formats.count(1234567), formats.percent(0.645), formats.exact(0.25)) == ("1.234.567", "64,5%", "0,25")
    assert (formats.parse_count("1.200"), formats.parse_number("0,25")) == (1200, 0.25)


def test_a_half_rounds_up():
    assert (formats.percent(610 / 800), formats.brief(190 / 800), formats.fixed(13 / 16)) == ("76.3%", "0.238", "0.813")


def test_nearly_none_or_all_is_not_rounded_to_it():
    assert [formats.percent(share) for share in (0, 0.00004, 0.99996, 1)] == ["0.0%", "0.004%", "99.996%", "100.0%"]


def test_numbers_may_be_listed_with_any_separator():
    assert formats.split_numbers("1,2, 3; 0,05 1e-3") == ("1", "2", "3", "0,05", "1e-3")


def test_a_list_keeps_the_decimal_commas_of_the_system(german):
    assert formats.split_numbers("0,2 0,5, -1,5") == ("0,2", "0,5", "-1,5")
    assert formats.number_list([0.2, 3]) == "0,2; 3"


def test_a_share_that_misses_its_end_only_by_rounding_gets_no_more_places():
    assert formats.percent(1 - 1e-15) == "100.0%"
    assert formats.percent(0.99999) == "99.999%"
