"""The file's layout and the physics change separately."""

FORMAT = 2
PHYSICS = 2  # goes up whenever the same recording would give other checksums; tests/repin.py does it
