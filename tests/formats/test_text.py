"""Bytes to text."""

from random import Random

import pytest

from bristle.formats.cars import load_car
from bristle.formats.source import read_text
from bristle.formats.tyres import load_tyres
from support.outside import ROOT
from support.samples import SAMPLE_TBC, edited

LETTERS = {
    "Latin": (0xC0, 0x17F),
    "Vietnamese": (0x1EA0, 0x1EF9),
    "Greek": (0x3B1, 0x3C9),
    "Cyrillic": (0x410, 0x44F),
    "Hebrew": (0x5D0, 0x5EA),
    "Arabic": (0x627, 0x63A),
    "Devanagari": (0x905, 0x939),
    "Thai": (0xE01, 0xE2E),
    "Kana": (0x30A1, 0x30FA),
    "Han": (0x4E00, 0x9FA5),
    "Hangul": (0xAC00, 0xD7A3),
    "Emoji": (0x1F680, 0x1F6C5),
}
COUPE = ROOT / "assets/cars/coupe.toml"


def names(script, count):
    random = Random(script)
    for _ in range(count):
        letters = [chr(random.randint(*LETTERS[script])) for _ in range(random.randint(1, 6))]
        letters += random.choices("aeiklnrst2", k=random.choice([0, 0, 3]))
        yield "".join(random.sample(letters, len(letters)))


@pytest.mark.parametrize("script", LETTERS)
def test_unicode_is_read_as_it_was_written(tmp_path, script):
    rest = COUPE.read_text("utf-8")
    for name in names(script, 40):
        for text in name, f'name = "{name}"\n{rest}', f"{rest}# {name}\n":
            for mark, encoding in ("", "utf-8"), *(("\ufeff", e) for e in ("utf-8", "utf-16le", "utf-16be")):
                (tmp_path / "file").write_bytes((mark + text).encode(encoding))
                assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("script", LETTERS)
def test_a_name_reaches_the_car_and_the_tyre(tmp_path, script):
    for name in names(script, 2):
        assert load_car(edited(COUPE, tmp_path, '"Coupe"', f'"{name}"'))[0].name == name
        assert load_tyres(edited(SAMPLE_TBC, tmp_path, '"Soft"', f'"{name}"'))[0].name == name


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ölçü", "cp1252"),
        ("“Škoda” – 90 °C, 5 €", "cp1252"),
        ("Citroën à Genève, ½ µm", "latin-1"),
        ("\x81é", "latin-1"),  # not in cp1252
        ('<?xml encoding="koi8-r"?> é', "cp1252"),
        ("", "utf-8"),
        ("", "utf-8-sig"),
    ],
)
def test_western_and_empty_files(tmp_path, caplog, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text and not caplog.records
