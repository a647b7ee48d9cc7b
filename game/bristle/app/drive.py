"""The drive under way, as the drawing thread sees it and changes it."""

import math
from functools import partial
from statistics import fmean

from bristle.app.physics import Physics
from bristle.app.shell import Shell
from bristle.app.start import Start, arrival_at, simulation_of, taken_over
from bristle.app.watcher import Watcher
from bristle.core.world import Course
from bristle.definitions import events, settings
from bristle.definitions.base import InputError
from bristle.definitions.track import Place
from bristle.formats.cars import load_warning, suitable_mass
from bristle.recording import library
from bristle.sim.session import Session
from bristle.sim.simulation import Simulation
from bristle.ui.widgets import clock_time

RAINS = {0.0: "Dry", 2.0: "Drizzle", 10.0: "Rain", 30.0: "Heavy rain", 80.0: "Cloudburst"}
_PUMP_STEP, _PUMP_RANGE = 10.0, (40.0, 450.0)  # kPa


class Drive:
    def __init__(self, shell: Shell, start: Start) -> None:
        self.garage, self.track_source = start.garage, start.track_source
        self.physics: Physics
        self.session: Session
        self._outgauge: settings.OutGauge  # as the session has it
        self._shell, self.place = shell, start.place
        self._suited: tuple[float, float] | None = None
        self._typos: list[str] = []
        self._watch()
        self._report(start.problems)
        self._record = shell.launch.record
        self._begin(start.sim, shell.launch.seconds or math.inf)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.world.track.places or (self.world.track.start,)

    @property
    def finished(self) -> bool:
        return self.physics.seconds_left <= 0

    def course_at(self, place: Place) -> Course | None:
        return next((course for course in self.world.courses if course.route.name == place.route), None)

    def advance(self, elapsed: float, paused: bool, autopilot: bool) -> None:
        shell, physics = self._shell, self.physics
        physics.paused, physics.autopilot = paused, autopilot
        rewinding = not paused and shell.inputs.held("rewind")
        if physics.rewinding and not rewinding:
            shell.inputs.restart()
            self._fit_garage_car()  # whoever edits a tyre and rewinds to try again means the new one
        physics.rewinding = rewinding
        if rewinding:
            shell.messages.say("Rewinding", "rewind", seconds=elapsed + 0.3)
        self._follow_session()
        physics.keep_up(shell.now, elapsed, threaded=not shell.launch.frames)
        while not physics.refusals.empty():
            shell.messages.say(physics.refusals.get(), "refused", bad=True)
        frame = physics.frame
        self.sample = frame.sample_at(shell.now)
        shell.show(frame.setup, self.world, lambda x, y: physics.ruts)
        if not paused:
            self.rain_mm_h = frame.setup.rain_mm_h
        if self._watcher.saved(elapsed):
            self._reload()

    def close(self) -> None:
        self.physics.stop()
        self.session.close()

    def resume(self) -> None:
        """After `physics.stop`, from wherever the simulation now is."""
        self.garage.borrow(self.session.sim.setup)
        self._watch()
        self._run(self.physics.seconds_left)

    def take_over(self, sim: Simulation) -> None:
        """Goes on with another simulation in this one's place."""
        start = taken_over(sim, self.garage, self.track_source, [])
        self.close()
        self.track_source, self.place = start.track_source, start.place
        self._watch()
        self._begin(sim, self.physics.seconds_left)

    def reset(self) -> None:
        self._jump(events.Reset())

    def go_to(self, place: Place) -> None:
        self.place = place
        self._jump(arrival_at(place))
        self._shell.messages.say(place.name + self._advice(place), "place")
        self._shell.settings.set("drive.track", self.track_source)
        self._shell.settings.set("drive.place", place.name)

    def next_place(self) -> None:
        self.go_to(self.places[(self.places.index(self.place) + 1) % len(self.places)])

    def change_track(self, source: str) -> None:
        self._shell.draw_loading("Loading")
        sim = simulation_of(self.garage, source, self.rain_mm_h)
        self.close()
        self.track_source, self.place = source, sim.setup.track.start
        self._shell.settings.set("drive.track", source)
        self._shell.settings.set("drive.place", None)
        self._begin(sim, self.physics.seconds_left)

    def change_car(self, source: str) -> None:
        problems: list[str] = []
        self.garage.change_car(source, problems)
        self.refit()
        self._report(problems)

    def refit(self) -> None:
        self._fit_garage_car()
        self._watch()

    def set_rain(self, mm_h: float) -> None:
        self.rain_mm_h = mm_h
        self._apply(events.Rain(mm_h))
        self._shell.settings.set("drive.rain_mm_h", mm_h)

    def next_rain(self) -> None:
        self.set_rain(next((rain for rain in RAINS if rain > self.rain_mm_h), 0.0))
        self._shell.messages.say(RAINS[self.rain_mm_h], "rain")

    def pump(self, direction: int) -> None:
        def inflate(sim: Simulation) -> None:
            kpa = (round(fmean(sim.cold_kpa) / _PUMP_STEP) + direction) * _PUMP_STEP
            kpa = min(max(kpa, _PUMP_RANGE[0]), _PUMP_RANGE[1])
            sim.apply(events.Inflate(kpa))
            self._shell.inputs.notices.append(f"Tyres at {kpa:.0f} kPa, cold")

        self.physics.submit(inflate)

    def _advice(self, place: Place) -> str:
        """Off the tarmac, the wrong car may not get through at all."""
        course = self.course_at(place)
        if not course or course.route.car in ("", self.garage.car_source):
            return ""
        kinds = {surface.name: surface.kind for surface in self.session.sim.setup.surfaces}
        loose = kinds[course.ribbon.road.surface] != "hard"
        return f": best in the {course.route.car.capitalize()}, under Car in the menu" * loose

    def _begin(self, sim: Simulation, seconds: float) -> None:
        self.session = Session(sim, self._record)
        named = self._shell.launch.record
        self._record = named and library.free_path(named)  # for the next track
        self._outgauge = settings.OutGauge()
        self._run(seconds)

    def _follow_session(self) -> None:
        shell, session = self._shell, self.session
        if (outgauge := shell.launch.outgauge or shell.settings.value.outgauge) != self._outgauge:
            self._outgauge = outgauge
            self.physics.submit(lambda _: session.send_to(outgauge))
        while not session.problems.empty():
            shell.messages.say(session.problems.get(), "recording", bad=True)
        while not session.laps.empty():
            lap, best = session.laps.get()
            remark = ", your best" if best and not lap.autopilot else ", rewound" * lap.rewound
            shell.messages.say(f"{lap.route} in {clock_time(lap.seconds)}{remark}", "lap")

    def _run(self, seconds: float) -> None:
        sim = self.session.sim
        self.world, self.sample = sim.world, sim.sample
        self.rain_mm_h = sim.setup.rain_mm_h
        self._shell.show(sim.setup, sim.world, lambda x, y: None)
        self._shell.inputs.restart()
        self.physics = Physics(self.session, self._shell.inputs, seconds)

    def _apply(self, event: events.Event) -> None:
        self.physics.submit(partial(Simulation.apply, event=event))

    def _jump(self, event: events.Event) -> None:
        self._apply(event)
        self._shell.inputs.restart()

    def _fit_garage_car(self) -> None:
        fitted = self.garage.fitted

        def refit(sim: Simulation) -> None:
            if not fitted.matches(sim.setup):
                sim.apply(events.Refit(fitted.car, fitted.tyres, fitted.assists))

        self.physics.submit(refit)

    def _watch(self) -> None:
        fitted, messages = self.garage.fitted, self._shell.messages
        self._watcher = Watcher(fitted.files)
        messages.withdraw("reload")
        if fitted.typos != self._typos:
            self._typos = fitted.typos
            messages.withdraw("typos")
            if fitted.typos:
                messages.say("\n".join(fitted.typos[:3]), "typos", bad=True)
        if (masses := (fitted.car.body.mass, suitable_mass(fitted.tyres))) != self._suited:
            self._suited = masses
            messages.withdraw("suits")
            if warning := load_warning(fitted.car, fitted.tyres):
                messages.say(warning, "suits")

    def _reload(self) -> None:
        try:
            self.garage.reload()
        except InputError as error:
            self._shell.messages.say(str(error), "reload", bad=True, seconds=math.inf)
        else:
            self.refit()
            self._shell.messages.say("Reloaded the car and its tyres", "reload")

    def _report(self, problems: list[str]) -> None:
        for problem in problems:
            self._shell.messages.say(problem, bad=True)
