"""The physics cannot change unnoticed."""

import json
import subprocess
import sys

import planted
from bristle.recording.versions import PHYSICS
from repin import PIN, first_change

FIND_UNNOTICED = """
import json, warnings, planted, repin
warnings.simplefilter("ignore")
pin = json.loads(repin.PIN.read_text())
assert not repin.first_change(pin), "the planted build differs with nothing planted"
print(json.dumps({name: bool(repin.first_change(pin)) for name in planted.each_planted(0.999, but=%r)}))
"""
# These only compare, with thresholds or with each other, so one part in a thousand changes nothing in them.
DECIDING = {
    *("still_matching", "is_sane", "hull_extent", "beside_deck", "is_paved", "is_within", "ribbon_floor"),
    *("track_under_hubs", "ground_under_wheels", "drop_to_pass", "cell_along", "press_rut", "add_block"),
}
# These hold nothing to change but a guard against zero, or are no part of a step.
ASIDE = {"normalised", "observe_standing", "br_place", "br_refit", "br_ground_spots", "br_pure_slip_forces"}


def test_the_physics_is_as_pinned():
    pin = json.loads(PIN.read_text())
    assert (first_change(pin), pin["physics"]) == (None, PHYSICS), "if meant: uv run python tests/repin.py"


def test_a_small_change_in_any_function_of_the_step_fails_the_pin(planted_core):
    command = [sys.executable, "-c", FIND_UNNOTICED % (DECIDING | ASIDE)]
    result = subprocess.run(command, env=planted.environment(planted_core), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    noticed = json.loads(result.stdout)
    assert {"brush_law", "curves_law", "pacejka_lateral", "ground_law", "add_post", "heat_step"} < set(
        noticed
    )
    assert {name for name, seen in noticed.items() if not seen} == set()
