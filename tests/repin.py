"""After a change to the physics that was meant: `uv run python tests/repin.py`.

It pins every second of the drives in `recording/fixtures`, raises the physics' version if one has changed,
records a fixture for a format that has none, and pins the fields that have been added. With `--unreleased`,
for as long as nobody holds recordings of this physics, it leaves the version alone.
"""

import argparse
import json
import re
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from bristle.core.simulation import SAMPLE, joined
from bristle.recording import versions
from bristle.recording.reader import read_recording
from bristle.sim.replay import Replay
from support.drives import FIXTURES, RATE, eventful_drive, field_drive
from support.schema import breaches, schema_of

PIN, SCHEMA = FIXTURES / "pinned.json", FIXTURES / "schema.json"
# A recording brings its own car, tyres and track, so only the physics can move these. The quickest go first.
DRIVES = sorted(
    [*FIXTURES.glob("*.drive"), *FIXTURES.glob("released/*.drive")], key=lambda p: p.stat().st_size
)
_read = cache(read_recording)


def seconds_of(path, channels):
    """For each second of a drive run free: a hash of these channels, and the state's checksum."""
    replay = Replay(_read(path))
    log, tape = joined(list(replay.blocks())), replay.sim.tape
    values = np.column_stack([log[name] for name in channels])
    checksums = tape.read("checksums", 0, tape.steps).tolist()
    seconds = (values[first : first + RATE].tobytes() for first in range(0, len(values), RATE))
    return [
        f"{blake2b(second, digest_size=4).hexdigest()} {checksum % 2**32:08x}"
        for second, checksum in zip(seconds, checksums, strict=False)
    ]


def first_change(pin):
    """Where the physics first departs from the pin, if it does."""
    for path in DRIVES:
        pinned, now = pin["drives"].get(path.stem, []), seconds_of(path, pin["channels"])
        if now != pinned:
            second = next(
                (i for i, pair in enumerate(zip(pinned, now, strict=False)) if len(set(pair)) > 1), 0
            )
            return f"{path.name}, in second {second + 1}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unreleased", action="store_true")
    unreleased = parser.parse_args().unreleased
    fixture, physics = FIXTURES / f"format-{versions.FORMAT}.drive", versions.PHYSICS
    if not fixture.exists():
        field_drive(eventful_drive(40)).save(fixture)
    if not breaches(json.loads(SCHEMA.read_text()), schema_of()):
        SCHEMA.write_text(json.dumps(schema_of()) + "\n")
    if not unreleased and (change := first_change(json.loads(PIN.read_text()))):
        print(f"first changed: {change}")
        physics += 1
        source = Path(versions.__file__)
        source.write_text(re.sub(r"PHYSICS = \d+", f"PHYSICS = {physics}", source.read_text()))
    drives = {path.stem: seconds_of(path, SAMPLE.names) for path in DRIVES}
    PIN.write_text(json.dumps({"physics": physics, "channels": SAMPLE.names, "drives": drives}) + "\n")
    print(f"physics {physics}: {sum(map(len, drives.values()))} seconds pinned")


if __name__ == "__main__":
    main()
