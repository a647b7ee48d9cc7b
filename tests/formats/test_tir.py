import pytest

from bristle.formats.tyres import load_tyres, read_tyres
from support.samples import SAMPLE_TIR, edited, line_of, refusal


def test_the_carcass_is_the_files():
    (tyre, *_), report = read_tyres(SAMPLE_TIR)
    carcass = tyre.carcass
    assert (tyre.radius, tyre.width, tyre.rim.radius, tyre.rated_load) == (0.32, 0.21, 0.2, 4200 * 0.9)
    assert carcass.spring + carcass.spring_per_kpa * tyre.pressure.best_kpa == pytest.approx(220_000)
    assert (carcass.damper, carcass.rolling_resistance) == (400, 0.012)
    assert (carcass.relaxation_long, carcass.relaxation_lat) == pytest.approx(
        (1.2 * 0.288, 1.9 * 0.8 * 0.288)
    )
    assert "never limit" in report.ignored["KPUMAX"]


def test_other_units_give_the_same_tyre(tmp_path):
    path = edited(
        SAMPLE_TIR, tmp_path, "'meter'", "'mm'", "'newton'", "'kN'", "= 0.32", "= 320", "= 0.21", "= 210",
        "= 0.2\n", "= 200\n", "2.2e+005", "2.2D-01", "= 400", "= 0.0004", "= 4200", "= 4.2",
    )  # fmt: skip

    def figures(tyre):
        return (
            tyre.radius,
            tyre.width,
            tyre.rim.radius,
            tyre.law.fnomin,
            tyre.carcass.spring,
            tyre.carcass.damper,
        )

    assert figures(load_tyres(path)[0]) == pytest.approx(figures(load_tyres(SAMPLE_TIR)[0]))


def test_what_is_missing_is_estimated_and_typos_are_named(tmp_path):
    path = edited(
        SAMPLE_TIR,
        tmp_path,
        "UNLOADED_RADIUS",
        "UNLAODED_RADIUS",
        "VERTICAL_STIFFNESS",
        "$",
        "RBY1",
        "!",
        "QDZ1",
        "$",
    )
    (tyre, *_), report = read_tyres(path)
    assert {"UNLOADED_RADIUS", "vertical stiffness", "combined slip", "trail"} <= set(report.estimated)
    assert "did you mean UNLOADED_RADIUS?" in report.ignored["UNLAODED_RADIUS"]
    assert tyre.law.combining.method == 10


@pytest.mark.parametrize(("new", "cause"), [("FITTYP = 70", "FITTYP 70"), ("PKY6 = -1", "Add FITTYP = 61")])
def test_an_unknown_version_is_refused_by_name(tmp_path, new, cause):
    assert cause in refusal(load_tyres, edited(SAMPLE_TIR, tmp_path, "FITTYP               = 6", new))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("= 1.6\n", "= 1,6\n", "comma"),
        ("= 1.6\n", "= one\n", "not a number"),
        ("= 1.6\n", "= 16\n", "shape factor"),
        ("= 1.6\n", " 1.6\n", "needs an ="),
        ("'meter'", "'cubit'", "unit"),
        ("QSY1 ", "PCX1 ", "another value"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(tmp_path, old, new, cause):
    message = refusal(load_tyres, edited(SAMPLE_TIR, tmp_path, old, new))
    assert f"sample.tir, line {line_of(SAMPLE_TIR, old)}:" in message and cause in message


@pytest.mark.parametrize(
    ("new", "cause"), [("LMUX 0.97", "needs an ="), ("LMUX = 0.97 LEX = 2", "line of its own")]
)
def test_a_slip_that_would_leave_a_default_gets_its_line(tmp_path, new, cause):
    message = refusal(load_tyres, edited(SAMPLE_TIR, tmp_path, "LMUX                 = 0.97", new))
    assert f"line {line_of(SAMPLE_TIR, 'LMUX')}:" in message and cause in message


def test_a_camber_term_that_would_give_boundless_grip_is_refused(tmp_path):
    assert "pdy3 is 1e+06" in refusal(load_tyres, edited(SAMPLE_TIR, tmp_path, "PDY3", "PDY3 = 1e6 $"))
