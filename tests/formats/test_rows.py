"""The rows of a table."""

import csv
import io
from random import Random

import pytest

from bristle.formats.rows import read_rows
from support.samples import refusal


@pytest.mark.parametrize("delimiter", ",;\t| ")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_what_a_spreadsheet_writes_is_read_back(delimiter, quoting):
    random, text = Random(1), io.StringIO()
    table = [[f"a{''.join(random.choices(',;| #é' + chr(34), k=3))}b" for _ in range(3)] for _ in range(200)]
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(table)
    assert list(read_rows(text.getvalue().split("\n"), delimiter, 5)) == list(enumerate(table, 5))


@pytest.mark.parametrize("spoiled", ['2,"half', '"2,half', '2,"', '2, "half""', '2,"a","b'])
@pytest.mark.parametrize("later", ["4,off", '4,off"', '4,"off"', ""])
def test_an_open_quote_is_refused_on_its_line_whatever_follows(spoiled, later):
    assert refusal(list, read_rows(["1,go", "", spoiled, "3,on", later], ",")).startswith("line 3: a quote")


def test_a_quote_within_a_cell_or_a_comment_is_text():
    rows = read_rows(['1,17" rims', '# note,"open', "2,,,"], ",")
    assert list(rows) == [(1, ["1", '17" rims']), (2, ["# note", "open"]), (3, ["2"])]


def test_a_note_may_run_over_lines():
    rows = read_rows(['1,"brake,', "", 'then ""turn"" at 50",a', "2,b"], ",")
    assert list(rows) == [(1, ["1", 'brake,\n\nthen "turn" at 50', "a"]), (4, ["2", "b"])]
