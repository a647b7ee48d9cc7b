"""A wheel's motor, as one constant-force effect that dies unless it is kept alive."""

from typing import Any

import sdl2

from bristle.controls.messages import text

LIFE_MS = 200  # so a hung process leaves no force on
RENEW = 0.05  # s. An update neither restarts an effect's timer nor revives it, and a restart each time lags.


class MotorError(Exception):
    pass


class Motor:
    def __init__(self, haptic: Any) -> None:
        self._haptic = haptic
        self._effect = sdl2.SDL_HapticEffect()
        self._constant = self._effect.constant
        self._constant.type, self._constant.length = sdl2.SDL_HAPTIC_CONSTANT, LIFE_MS
        self._constant.direction.dir[0] = 1  # all zero is accepted, and gives no force
        self._id: int | None = None
        self._form = ""
        self._update_due = self._renewal_due = 0.0

    @classmethod
    def of(cls, joystick: Any) -> "Motor | None":
        if sdl2.SDL_JoystickIsHaptic(joystick) != 1:
            return None
        if sdl2.SDL_NumHaptics() <= 0:  # Linux lists them only at the start, and none can be open now
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_HAPTIC)
            sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_HAPTIC)
        haptic = sdl2.SDL_HapticOpenFromJoystick(joystick)
        if not haptic:
            raise MotorError(text(sdl2.SDL_GetError()))
        if sdl2.SDL_HapticQuery(haptic) & sdl2.SDL_HAPTIC_CONSTANT:
            return cls(haptic)
        sdl2.SDL_HapticClose(haptic)
        return None

    def set(self, now: float, level: float, form: str, rate_hz: float) -> None:
        """`level` is -1 to 1. The device's own gain is never touched, as it would outlive the game."""
        units = round(level * 32767)
        if form != self._form:
            if not units:
                return
            self._create(form)
        if units != self._constant.level and (now >= self._update_due or not units):
            self._constant.level = units
            self._check(sdl2.SDL_HapticUpdateEffect(self._haptic, self._id, self._effect))
            self._update_due = max(self._update_due + 1 / rate_hz, now)
        if self._constant.level and now >= self._renewal_due:
            self._check(sdl2.SDL_HapticRunEffect(self._haptic, self._id, 1))
            self._renewal_due = now + RENEW

    def _create(self, form: str) -> None:
        if self._id is not None:  # DirectInput fixes an effect's axes when it is made
            sdl2.SDL_HapticDestroyEffect(self._haptic, self._id)
        else:
            self._stop_centring()
        self._constant.direction.type = (
            sdl2.SDL_HAPTIC_STEERING_AXIS if form == "steering" else sdl2.SDL_HAPTIC_CARTESIAN
        )
        self._constant.level, self._id, self._renewal_due = 0, None, 0.0
        self._id = self._check(sdl2.SDL_HapticNewEffect(self._haptic, self._effect))
        self._form = form

    def _stop_centring(self) -> None:
        if sdl2.SDL_HapticQuery(self._haptic) & sdl2.SDL_HAPTIC_AUTOCENTER:
            sdl2.SDL_HapticSetAutocenter(self._haptic, 0)
        # On Windows SDL turns the spring on as it opens a wheel, and DirectInput may refuse to turn it off
        # while the wheel is in use. Stopping every effect stops that one too.
        sdl2.SDL_HapticStopAll(self._haptic)

    def _check(self, result: int) -> int:
        if result < 0:
            raise MotorError(text(sdl2.SDL_GetError()))
        return result

    def close(self) -> None:
        sdl2.SDL_HapticClose(self._haptic)  # which destroys the effect
