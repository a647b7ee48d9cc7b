"""The same bits on x86-64 and on aarch64: this machine's core against the other's, under qemu."""

import os
import platform
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import toolchain
from bristle.core import simulation
from bristle.core.library import ffi, lib
from bristle.core.simulation import SAMPLE
from bristle.recording.reader import read_recording
from bristle.sim.replay import Replay
from support.drives import RATE, eventful_drive
from support.outside import program

OTHER = "x86_64" if platform.machine().lower() in ("aarch64", "arm64") else "aarch64"
WORLD, MODEL, STATE, LATEST, RUN, PLACE, FIT_TYRES, REFIT, SETTLE_WEATHER = range(9)


class Scribe:
    """Stands in for the core: writes each call into a script for checker.c, and notes what came of it."""

    def __init__(self):
        self.script, self.results, self._known = [], [], {}

    def __getattr__(self, name):
        return getattr(lib, name)

    def br_run(self, sim, controls, stride, steps, log):
        for first in range(0, steps, RATE):
            count = min(RATE, steps - first)
            data = b"".join(ffi.buffer(controls + (first + i) * stride)[:] for i in range(count))
            self._call(sim, RUN, data, lib.br_run, (controls + first * stride, stride, count, ffi.NULL))
        return steps

    def br_place(self, sim, *place):
        self._call(sim, PLACE, b"", lib.br_place, place)

    def br_fit_tyres(self, sim):
        self._call(sim, FIT_TYRES, b"", lib.br_fit_tyres)

    def br_refit(self, sim):
        self._call(sim, REFIT, b"", lib.br_refit)

    def br_settle_weather(self, weather):
        state, latest = ffi.new("BrState *", {"weather": weather[0]}), ffi.new("BrSample *")
        sim = ffi.new(
            "BrSimulation *", {"state": state, "latest": latest, "model": (_model := ffi.new("BrModel *"))}
        )
        self._call(sim, SETTLE_WEATHER, b"", lambda _: lib.br_settle_weather(ffi.addressof(state, "weather")))
        weather[0] = state.weather

    def write(self, kind, data, place=(0,) * 5):
        self.script += [struct.pack("<2q5d", kind, len(data), *place), data]

    def _call(self, sim, kind, data, function, arguments=()):
        """Whatever Python has changed since the last call goes first."""
        for part, now in self._memory(sim).items():
            if now != self._known.get(part):
                self.write(part, now)
        self.write(kind, data, *([arguments] if kind == PLACE else []))
        function(sim, *arguments)
        self._known = self._memory(sim)
        self.results.append((lib.br_checksum(sim.state), self._known[LATEST]))

    @staticmethod
    def _memory(sim):
        return {
            MODEL: ffi.buffer(sim.model)[:],
            STATE: ffi.buffer(sim.state)[:],
            LATEST: ffi.buffer(sim.latest)[:],
        }


def test_the_other_architecture_gives_the_same_checksums(tmp_path, monkeypatch):
    qemu = program(f"qemu-{OTHER}")
    eventful_drive(600).save(tmp_path / "long.drive")
    scribe = Scribe()
    monkeypatch.setattr(simulation, "lib", scribe)
    sim = Replay(read_recording(tmp_path / "long.drive")).run()
    calls, scribe.script = scribe.script, []
    scribe.write(WORLD, sim.world.block.tobytes())

    checker = tmp_path / "checker"
    source = str(Path(__file__).with_name("checker.c"))
    toolchain.compile_core(checker, "-target", f"{OTHER}-linux-musl", "-static", source)
    script = b"".join(scribe.script + calls)
    lines = subprocess.run([qemu, checker], input=script, capture_output=True, check=True, timeout=300).stdout

    assert len(scribe.results) > 600
    for call, (line, (checksum, sample)) in enumerate(zip(lines.splitlines(), scribe.results, strict=True)):
        their_checksum, their_sample = line.decode().split()
        ours, theirs = (np.frombuffer(row, SAMPLE)[0] for row in (sample, bytes.fromhex(their_sample)))
        assert not [name for name in SAMPLE.names if (ours[name] != theirs[name]).any()], f"call {call}"
        assert int(their_checksum) == checksum, f"call {call}"


HASH_MODELS = """
import hashlib, bristle
from bristle.core.library import ffi
from bristle.definitions.events import Reset
from bristle.formats.source import named_files
for kind, option in (("car", "car"), ("tyre", "tyres"), ("track", "track")):
    for name in named_files(kind):
        sim = bristle.Simulation(**{option: name})
        sim.place(90, 70, 1)
        sim.apply(Reset())
        built = ffi.buffer(sim._core.model)[:] + sim.world.block.tobytes()
        print(name, hashlib.sha256(built).hexdigest(), sim.checksum())
"""


def test_models_and_worlds_are_the_same_without_numpys_simd_dispatch():
    features = np.show_config("dicts")["SIMD Extensions"].get("found")
    if not features:
        pytest.skip("numpy has nothing to dispatch to on this processor")
    hashes = [
        subprocess.run(
            [sys.executable, "-c", HASH_MODELS], env=os.environ | extra, capture_output=True, check=True
        ).stdout.splitlines()
        for extra in ({}, {"NPY_DISABLE_CPU_FEATURES": " ".join(features)})
    ]
    assert len(hashes[0]) > 10
    assert hashes[0] == hashes[1]
