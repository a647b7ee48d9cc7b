"""After a change to the physics that was meant: `uv run python tests/repin.py`.

It pins the state that the oldest fixture now leads to, raises the physics' version if that state has
changed, records a fixture for a format that has none, and pins the fields that have been added. With
`--unreleased`, for as long as nobody holds recordings in this format, it records this format's fixture
and its fields afresh, and leaves the version alone.
"""

import argparse
import json
import re
from pathlib import Path

from bristle.recording import versions
from bristle.recording.reader import read_recording
from bristle.sim.replay import Replay
from drives import FIXTURES, eventful_drive
from schema import breaches, schema_of

PIN, SCHEMA = FIXTURES / "pinned.json", FIXTURES / "schema.json"


def pinned_checksum():
    """A recording brings its own car, tyres and track, so only the physics can move this."""
    return f"{Replay(read_recording(FIXTURES / 'format-1.drive')).run().checksum():016x}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unreleased", action="store_true")
    unreleased = parser.parse_args().unreleased
    fixture, physics = FIXTURES / f"format-{versions.FORMAT}.drive", versions.PHYSICS
    if unreleased or not fixture.exists():
        eventful_drive(40).save(fixture)
    if unreleased or not breaches(json.loads(SCHEMA.read_text()), schema_of()):
        SCHEMA.write_text(json.dumps(schema_of()) + "\n")
    checksum = pinned_checksum()
    if not unreleased and checksum != json.loads(PIN.read_text())["checksum"]:
        physics += 1
        source = Path(versions.__file__)
        source.write_text(re.sub(r"PHYSICS = \d+", f"PHYSICS = {physics}", source.read_text()))
    PIN.write_text(json.dumps({"physics": physics, "checksum": checksum}) + "\n")
    print(f"physics {physics}: {checksum}")


if __name__ == "__main__":
    main()
