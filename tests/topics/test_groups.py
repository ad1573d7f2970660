from datetime import date, datetime, timedelta
from email.utils import format_datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plsi.errors import InputError, PlsiWarning
from plsi.topics.trends.groups import Groups, groups_of

FORMATS = """%Y-%m-%d|%Y/%m/%d %H:%M|%Y-%m-%dT%H:%M:%S.%fZ|%Y-%m-%d %H:%M:%S-05:00|%Y-%m-%d %H:%M:%S UTC
    |%Y%m%d|%d.%m.%Y|%d.%m.%y, %H:%M|%d/%m/%Y|%m/%d/%Y %I:%M:%S %p|%m-%d-%Y|%d %B %Y|%b %d, %Y|%d-%b-%y
    |%A, %B %d, %Y at %I:%M%p|%a %b %d %H:%M:%S +0000 %Y|%Y年%m月%d日|%H:%M %d/%m/%Y"""
MOMENTS = st.lists(st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)), max_size=5)


def labels(cells, column="date", period="day", order=None):
    groups = Groups.of(cells, column, "a.csv", period, order)
    return [groups.labels[at] if at >= 0 else None for at in groups.of_document]


@pytest.mark.parametrize("form", [one.strip() for one in FORMATS.split("|")])
@given(MOMENTS)
def test_dates_as_they_are_written(form, moments):
    moments = [datetime(2024, 3, 25, 13), datetime(1999, 12, 31), *moments]
    assert labels([one.strftime(form) for one in moments]) == [f"{one:%Y-%m-%d}" for one in moments]


@pytest.mark.parametrize(
    "cell",
    [
        date(2024, 3, 5),
        pd.Timestamp("2024-03-05 23:30", tz="America/New_York"),
        np.datetime64("2024-03-05T01:02:03.000000004"),
        format_datetime(datetime(2024, 3, 5, 1)),
        "5th of March 2024",
        "5. März 2024",
        "5 de marzo de 2024",
        "05.03.2024",
        "Dienstag, 5. März 2024 um 09:05:07 Mitteleuropäische Normalzeit",
        "5 марта 2024 г.",
        "2024. 3. 5 오후 9:05:07",
        "2024/03/05 9:05:07 p. m. GMT-5",
        "2024-03-05 23:05:07 Europe/London",
        "Reviewed in Canada on March 5, 2024",
        "05/Mar/24 9:05 AM",
        "2024-W10-2",
        "202403051530",
        45356,
        "45356,5",
        1709640000,
        1709640000000.0,
    ],
)
def test_one_day_in_many_forms(cell):
    assert labels([cell, "", None, pd.NaT, float("nan")]) == ["2024-03-05", None, None, None, None]


@pytest.mark.parametrize(
    ("cells", "period", "wanted"),
    [
        (["2023", 2024.0], "year", ["2023", "2024"]),
        (["March 2024", "2024-04", "05/2024"], None, ["2024-03", "2024-04", "2024-05"]),
        (["Q4 2023", "2024-Q1", "2024Q2"], None, ["2023-Q4", "2024-Q1", "2024-Q2"]),
        (["2024-03-03", "2024-03-04", "2024-03-10"], "week", ["2024-02-26", "2024-03-04", "2024-03-04"]),
        (["3/25/24 12:05 AM", "3/25/24 12:05 pm"], None, ["2024-03-25 00:00", "2024-03-25 12:00"]),
        (["25/03/24", "26/03/24"], None, ["2024-03-25", "2024-03-26"]),
        (["2024-03-05", "13/03/2024", "01/04/2024"], "day", ["2024-03-05", "2024-03-13", "2024-04-01"]),
        (["2023", "2024", "2023"], "none", ["2023", "2024", "2023"]),
    ],
)
def test_periods(cells, period, wanted):
    assert labels(cells, period=period) == wanted


@pytest.mark.parametrize(
    ("days", "each", "period"), [(30, 40, "day"), (300, 9, "week"), (300, 1, "month"), (9000, 1, "year")]
)
def test_the_period_suits_the_documents(days, each, period):
    cells = [date(2000, 1, 1) + timedelta(day) for day in range(days)] * each
    assert Groups.of(cells, "date", "a.csv", None, None).period == period


def test_an_ambiguous_date_is_named():
    cells = ["", "01/01/2024", "01/02/2024"]
    message = "a.csv, row 3: the date '01/02/2024' may be 1 February 2024 or 2 January 2024; say --date-order"
    with pytest.raises(InputError, match=message):
        labels(cells)
    assert [labels(cells, order=order)[2] for order in ("dmy", "mdy")] == ["2024-02-01", "2024-01-02"]
    with pytest.raises(InputError, match=r"'24-03-05' may be 24 March 2005 or 5 March 2024"):
        labels(["24-03-05", "24-03-26"])
    with pytest.raises(InputError, match="row 3: the date '01/15/2024' is in another order"):
        labels(["13/01/2024", "14/01/2024", "01/15/2024"])


def test_what_is_no_date_is_reported():
    with pytest.warns(PlsiWarning, match="row 3: the date 'unknown' is no date; 2 such rows"):
        found = labels(["2024-02-01", "2024-02-02", "unknown", "2024-02-31", "2024-02-03"])
    assert found == ["2024-02-01", "2024-02-02", None, None, "2024-02-03"]


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["Web", "shop ", "Shop", "Shop", "", "shop"], ["Shop", "shop", "Web"]),
        ([10, 2.0, "2", "other", "007", "7"], ["2", "007", "7", "10", "other"]),
        (["3.1", "3.10"], ["3.1", "3.10"]),
        ([45356, 45357], ["45356", "45357"]),
        (["1.2.3", "2.0.1"], ["1.2.3", "2.0.1"]),
        (["June", "June", "April", "May"], ["April", "May", "June"]),
        (["März", "März", "Januar"], ["Januar", "März"]),
        (["Tue", "Sun", "Mon"], ["Mon", "Tue", "Sun"]),
        (["4.2", "5.2.11", "4.3.12"], ["4.2", "4.3.12", "5.2.11"]),
        (["aB1x", "Ab1x"], ["Ab1x", "aB1x"]),
    ],
)
def test_categories(cells, wanted):
    groups = Groups.of(cells, "branch", "a.csv", None, None)
    assert (groups.labels, groups.period) == (wanted, None)


def test_shares_are_the_mean_mixtures(topics, rows):
    frame = topics.to_frame().assign(month=[row["date"][:7] for row in rows]).query("words > 0")
    wanted = frame.groupby("month")[[f"topic {z}" for z in range(4)]].mean()
    for found in topics.shares_by("date"), topics.shares_by(pd.to_datetime([row["date"] for row in rows])):
        assert (found.labels, found.period) == (list(wanted.index), "month")
        assert found.sizes.tolist() == frame.groupby("month").size().tolist()
        np.testing.assert_allclose(found.shares, wanted, rtol=1e-4)
    with pytest.raises(InputError, match="2 values for 300 documents"):
        topics.shares_by(["a", "b"])


@pytest.mark.parametrize(
    "cells",
    [["15-Mar", "16-Mar", "02-Apr"], ["March 15", "April 2"], ["2009/10", "2010/11"], ["1.2.10", "1.3.11"]],
)
def test_what_has_no_year_or_is_no_date_makes_categories(cells):
    assert labels(cells, "release", None) == cells


def test_a_spreadsheets_months_are_dates():
    assert labels(["Mar-15", "Apr-15"], period="month") == ["2015-03", "2015-04"]


def test_a_number_is_a_date_only_if_the_user_says_so():
    stamps, users = ["202301041530", "202302041530"], ["45001", "45002"]
    with pytest.raises(InputError, match="'202301041530' may be a date or a number; say --period"):
        labels(stamps, "when", None)
    assert labels(stamps, "when", "month") == ["2023-01", "2023-02"]
    assert labels(stamps, "when", "none") == stamps
    assert labels(users, "created_by", None) == users
    both = groups_of({"day": ["2023-01-04", "2023-02-04"], "user": users}, "a.csv", "month", None)
    assert [one.period for one in both.values()] == ["month", None]


def test_a_period_needs_dates():
    with pytest.raises(InputError, match=r"the shop 'web' is no date, but --period month needs dates"):
        labels(["web", "4.2"], "shop", "month")
