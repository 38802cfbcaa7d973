import pytest
from pydantic import ValidationError

from engine.core.tables import Table


def table(*ranges, dice="1d6"):
    return Table(name="Test", dice=dice, rows=[{"range": span} for span in ranges])


@pytest.mark.parametrize(("total", "row"), [(-2, "1-3"), (3, "1-3"), (4, "4"), (5, "5+"), (99, "5+")])
def test_a_total_past_either_end_takes_the_end_row(total, row):
    assert table("1-3", "4", "5+").row_for(total).range == row


@pytest.mark.parametrize("ranges", [("1-2", "4-6"), ("1-3", "3-6"), ("1-3", "4-2")])
def test_rows_must_touch(ranges):
    with pytest.raises(ValidationError, match=r"leave a gap|overlap|runs backwards"):
        table(*ranges)


def test_an_enormous_roll_in_a_table_is_refused_on_loading():
    with pytest.raises(ValidationError, match="limit is 1,000 dice"):
        table("1+", dice="9999999d999999999")
