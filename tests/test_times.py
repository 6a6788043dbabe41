import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from obie.documents.datelines import find_dateline
from obie.language.parser import parse_text
from obie.language.times import find_times

THURSDAY = "1989-05-04"


def read(text, written=THURSDAY):
    parse = parse_text(text)
    times = find_times(parse, written)
    return [(text[parse.starts[time.tokens[0]] : parse.ends[time.tokens[1] - 1]], time) for time in times]


def values(text, written=THURSDAY):
    return " ".join(time.value for _, time in read(text, written))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It opened on March 3, 1987.", "1987-03-03"),
        ("It opened on the 3rd of March 1987.", "1987-03-03"),
        ("It opened on Sept. 27.", "1988-09-27"),
        ("It will open on Sept. 27.", "1989-09-27"),
        ("It opened last Oct. 23.", "1988-10-23"),
        ("It opened in June last year.", "1988-06"),
        ("It opened last year in February.", "1988 1988-02"),
        ("It opened on 1987-03-03 and on 03-Mar-1987.", "1987-03-03 1987-03-03"),
        ("IT OPENED ON 3 MAY AT 0945.", "1989-05-03T09:45"),
        ("It opened in nineteen eighty-four.", "1984"),
        ("He died in 44 BC.", "BC0044"),
        ("She left on Tuesday.", "1989-05-02"),
        ("She will leave on Tuesday.", "1989-05-09"),
        ("She is expected to leave on Monday.", "1989-05-08"),
        ("They put off the vote until Friday.", "1989-05-05"),
        ("The deal, announced Monday, will close the plant.", "1989-05-01"),
        ("They will appeal against Wednesday's ruling.", "1989-05-03"),
        ("The meeting is on Monday.", "1989-05-08"),
        ("It was logged in 2021-03, after the 2018/19 season.", "2021-03 2018"),
        ("She left last Thursday.", "1989-04-27"),
        ("She left yesterday and returns the day after tomorrow.", "1989-05-03 1989-05-06"),
        ("She left last week and returns next month.", "1989-W17 1989-06"),
        ("She left three years ago.", "1986"),
        ("She will return in two days.", "1989-05-06"),
        ("She left over the weekend.", "1989-W17-WE"),
        ("They met in the week of March 6.", "1989-W10"),
        ("The fair runs May 3-5.", "1989-05-03 1989-05-05"),
        ("The fair ran 3–5 June 1987.", "1987-06-03 1987-06-05"),
        ("The fair ran June 3-5, 1987.", "1987-06-03 1987-06-05"),
        ("It ran from November to March 1987.", "1986-11 1987-03"),
        ("It ran from 1970 to 1975.", "1970 1975"),
        ("It ran in 1970-75 and 1899–02.", "1970 1975 1899 1902"),
        ("He left on May 3 and 5 others followed.", "1989-05-03"),
        ("It grew in the 1960s, the '70s and the eighties.", "196 197 198"),
        ("It grew in the 18th and 19th centuries.", "17 18"),
        ("It grew in the summer of 1976 and last fall.", "1976-SU 1988-FA"),
        ("First-quarter profit rose from a year earlier.", "1989-Q1 1988-Q1"),
        ("Sales fell in Q3 1987 and in the second half of 1988.", "1987-Q3 1988-H2"),
        ("They met last Thanksgiving and on Good Friday 1987.", "1988-11-24 1987-04-17"),
        ("It began at 5:30 p.m. on Tuesday.", "1989-05-02T17:30"),
        ("It began at 8:30 last night.", "1989-05-03T20:30"),
        ("It began at 12 a.m. yesterday and ended this morning.", "1989-05-03T00:00 1989-05-04TMO"),
        ("It ran from 9 to 5 p.m. on Tuesday.", "1989-05-02T09:00 1989-05-02T17:00"),
        ("It took two and a half years, three weeks and half an hour.", "P2Y6M P3W PT30M"),
        ("The ten-day strike ended two decades of calm.", "P10D P20Y"),
        ("It lasted several months.", "PXM"),
        ("They meet every Tuesday, each July and every two weeks.", "XXXX-WXX-2 XXXX-07 P2W"),
        ("It was built in 1738 and is still used today.", "1738 PRESENT_REF"),
    ],
)
def test_values(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "They may march on the capital.",
        "May I come in?",
        "Theresa May met April Chen.",
        "The second man saw the fall of the city.",
        "A 34-year-old nurse and a man 52 years old were hurt.",
        "About 2000 soldiers and 1500 police came.",
        "It cost $1999 and weighs 1850 kg.",
        "They fixed CVE-2019-1234 in version 1.2.10.",
        "She read John 3:16 in USA Today.",
        "He is in his late 30s.",
        "They scored twice in the third quarter.",
        "The index closed at 1215.",
        "It sold a quarter of the shares.",
    ],
)
def test_other_senses_are_no_times(text):
    assert values(text) == ""


def test_type_extent_and_modifier():
    found = read("In the early 1980s it took more than two hours, but from 5 p.m. on Tuesday it ran daily.")
    assert [(words, time.type, time.mod) for words, time in found] == [
        ("the early 1980s", "DATE", "START"),
        ("more than two hours", "DURATION", "MORE_THAN"),
        ("5 p.m. on Tuesday", "TIME", None),
        ("daily", "SET", None),
    ]


@pytest.mark.parametrize("written", [None, THURSDAY])
def test_a_narrative_counts_from_its_last_date(written):
    story = (
        "She was born in 1920. She sailed on 27 February 1944. Two days later the ship sank. The next morning she was "
        "found. In October she married. That year she wrote a book, and the following year it was printed."
    )
    assert values(story, written) == "1920 1944-02-27 1944-02-29 1944-03-01TMO 1944-10 1944 1945"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (None, "XXXX-05-03 XXXX-XX-XX XXXX-WXX-2 XXXX XXXX-XX"),
        ("1989", "1989-05-03 XXXX-XX-XX XXXX-WXX-2 1988 XXXX-XX"),
        ("1989-06", "1989-05-03 XXXX-XX-XX XXXX-WXX-2 1988 1989-05"),
        ("1989-06-01T23:30:00+02:00", "1989-05-03 1989-05-31 1989-05-30 1988 1989-05"),
    ],
)
def test_what_the_date_does_not_tell_stays_unknown(written, expected):
    text = "It opened on May 3. It shut yesterday. He came on Tuesday. She left last year. It rained last month."
    assert values(text, written) == expected


def test_leap_days_and_impossible_dates():
    assert values("She was born on 29 February.", "2023-06-01") == "2020-02-29"
    assert values("It will open on 29 February.", "2021-06-01") == "2024-02-29"
    assert values("It opened on 29 February 2023 or 31 April 2020.") == "2023-02-XX 2020-04-XX"
    assert values("It opened a year ago.", "2024-02-29") == "2023"


def test_the_order_of_a_numeric_date_is_settled_only_by_other_dates():
    assert values("It was sent on 03/04/2020.") == "2020-XX-XX"
    assert values("It was sent on 03/04/2020 and paid on 25/04/2020.") == "2020-04-03 2020-04-25"
    assert values("It was sent on 03/04/2020 and paid on 04/25/2020.") == "2020-03-04 2020-04-25"
    assert values("It was sent on 03/04/2020, 25/04/2020 and 04/26/2020.") == "2020-XX-XX 2020-04-25 2020-04-26"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LEEDS, 4 May 1989 (Wire) -- A mill burned yesterday.", "1989-05-04"),
        ("SAN SALVADOR, 3 JAN 90 -- THE ARMY SAID THAT A BRIDGE WAS BOMBED.", "1990-01-03"),
        ("12 Mill Lane\nLeeds\n\nMay 4, 1989\n\nDear Ms Voss,\n\nThank you.", "1989-05-04"),
        ("Mill burns\n\nPublished: 2019-05-04\n\nA mill burned.", "2019-05-04"),
        ("Date: Thu, 4 May 1989 10:15:00 +0100\n\nA mill burned.", "1989-05-04"),
        ("On 4 May 1989, a mill burned.", None),
        ("The mill burned on 4 May 1989. Nobody was hurt.", None),
        ("Mara Voss (born Mara Reyes, May 2, 1872 – June 3, 1896) was a writer.", None),
        ("LEEDS, May 4 (Wire) -- A mill burned.", None),
        ("", None),
    ],
)
def test_datelines(text, expected):
    assert getattr(find_dateline(text), "date", None) == expected


PIECES = (
    "May|Feb.|29|31|0|3rd|1990|0001|9999|'89|1990s|03/04/2020|2020-02-30|5:30|p.m.|0945|last|next|the|that|every|of|in|at"
    "|to|and|-|–|,|.|(|\n\n|Tuesday|year|days|weeks|quarter|century|ago|later|two|a|half|1/2|99999999999|million|summer"
    "|morning|noon|Easter|Thanksgiving|BC|yesterday|will go|went|mid|İ|٣|²"
)
TIMEX = re.compile(
    r"(PAST|PRESENT|FUTURE)_REF|PT?([\d.]+|X)([YMWDQHS]|DE|CE|ML)(T?\d+[MHS])?|(BC)?[\dX]{2,4}"
    r"|[\dX]{4}-(SP|SU|FA|WI|[QH][1-4X]|W[\dX]{2}(-WE)?|0[1-9]|1[0-2]|XX)"
    r"|[\dX]{4}-([\dX]{2}-[\dX]{2}|WXX-[1-7])(T(MO|AF|EV|NI|([01]\d|2[0-4])(:[0-5]\d){1,2}))?"
)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from([" ", " ", ""])), max_size=14),
    st.sampled_from([None, "", "1989", "1989-02", "2024-02-29T10:00", "0001-01-01", "9999-12-31"]),
)
def test_any_text_gives_valid_times(pieces, written):
    parse = parse_text("".join(word + gap for word, gap in pieces))
    times = find_times(parse, written)
    assert [time.tokens for time in times] == sorted(time.tokens for time in times)
    for time in times:
        assert 0 <= time.tokens[0] < time.tokens[1] <= len(parse)
        assert TIMEX.fullmatch(time.value)
        if day := re.match(r"\d{4}-\d\d-\d\d", time.value):
            date.fromisoformat(day[0])
