"""One pass of the device process: read the devices, drive the motors, report."""

from collections import deque

from bristle.controls.device.force import STALE, ForceShaper
from bristle.controls.device.hub import Hub, Source
from bristle.controls.device.joystick import Joystick
from bristle.controls.device.mapping import Mapping, travel
from bristle.controls.device.probe import Probe
from bristle.controls.device.recognise import recognise
from bristle.controls.layouts import profile_of
from bristle.controls.messages import DeviceReport, Feel, Link
from bristle.definitions.settings import Profile

FORCE_TICK, INPUT_TICK, IDLE_TICK = 0.002, 0.008, 0.05  # s
PROFILE_PERIOD = 0.5


class Loop:
    def __init__(self, link: Link, hub: Hub, now: float) -> None:
        self._link, self._hub = link, hub
        self._attached: dict[Source, tuple[Mapping, ForceShaper]] = {}
        self._presses: deque[tuple[int, list[str]]] = deque(maxlen=16)
        self._probe: tuple[int, Probe] | None = None
        self._report = DeviceReport()
        self._runaways = 0
        self._last = now
        self._felt_at = self._profiles_due = now - STALE
        link.feel.read()  # whatever is there already is of unknown age

    def tick(self, now: float) -> float:
        """Returns how soon to come back."""
        link = self._link
        dt, self._last = max(now - self._last, 1e-6), now
        if link.feel.read() and dt < STALE:
            self._felt_at = now
        self._hub.update(now)
        if link.orders.read() or now >= self._profiles_due or list(self._attached) != self._hub.sources:
            self._profiles_due = now + PROFILE_PERIOD
            self._take_profiles()
        orders, meter, pause = link.orders.latest, None, INPUT_TICK if self._attached else IDLE_TICK
        for source, (mapping, shaper) in self._attached.items():
            if pressed := mapping.update(source.state, orders.lock_deg):
                self._presses.append((self._presses[-1][0] + 1 if self._presses else 1, pressed))
            steers = link.feel.latest.device == source.state.identity
            feel = link.feel.latest if steers and now - self._felt_at < STALE else None
            if mapping.angle_deg is not None and orders.live:
                pause = FORCE_TICK
            if isinstance(source, Joystick) and source.state.motor:
                self._push(source, now, dt, feel)
                driven = None not in (mapping.profile.strength_nm, mapping.profile.invert)
                meter = shaper.meter if steers and driven else meter
            elif isinstance(source, Joystick) and source.state.pad:
                heavy, light = feel.rumble if feel and orders.live else (0.0, 0.0)
                source.rumble(now, heavy * orders.force.rumble, light * orders.force.rumble)
        serial, probe = self._probe or (0, None)
        self._report = DeviceReport(
            self._report.serial + 1,
            [source.state for source in self._attached],
            list(self._presses),
            meter,
            self._runaways,
            (serial, probe.form, probe.invert) if probe and probe.done else None,
            self._hub.problem,
        )
        link.report.write(self._report)
        return pause

    def _take_profiles(self) -> None:
        known, sources, saved = self._attached, self._hub.sources, self._link.orders.latest.profiles
        for source in sources:
            taken = [other.state.identity for other in sources]
            if isinstance(source, Joystick) and recognise(source.state, source.mapped, saved, taken):
                known.pop(source, None)
                source.read()
        self._attached = {s: known.get(s) or (Mapping(Profile()), ForceShaper()) for s in sources}
        for source, (mapping, _) in self._attached.items():
            mapping.profile = profile_of(source.state, saved)

    def _push(self, wheel: Joystick, now: float, dt: float, feel: Feel | None) -> None:
        orders = self._link.orders.latest
        mapping, shaper = self._attached[wheel]
        runaways = shaper.runaways
        level = shaper.step(dt, mapping.angle_deg, feel, orders, mapping.profile)
        self._runaways += shaper.runaways - runaways
        form = mapping.profile.direction or "steering"
        if (check := orders.probe) and check.device == wheel.state.identity:
            if self._probe is None or self._probe[0] != check.serial:
                self._probe = (check.serial, Probe(check.strength_nm, check.limit_nm))
            probe, axis = self._probe[1], check.steer
            angle_deg = travel(axis, wheel.state.axes[axis.index]) * check.range_deg / 2
            level, form = probe.step(dt, angle_deg), probe.form
        if not wheel.push(now, level, form, orders.force.rate_hz):
            shaper.silence()
