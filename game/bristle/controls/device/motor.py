"""A wheel's motor, as one constant-force effect that dies unless it is kept alive."""

from bristle.controls import sdl

LIFE_MS = 200  # so a hung process leaves no force on
RENEW = 0.05  # s. An update neither restarts an effect's timer nor revives it, and a restart each time lags.


class MotorError(Exception):
    pass


class Motor:
    def __init__(self, haptic: int) -> None:
        self._sdl = sdl.load()
        self._haptic = haptic
        self._effect = sdl.HapticEffect()
        self._constant = self._effect.constant
        self._constant.type, self._constant.length = sdl.HAPTIC_CONSTANT, LIFE_MS
        self._constant.direction.dir[0] = 1  # all zero is accepted, and gives no force
        self._id: int | None = None
        self._form = ""
        self._update_due = self._renewal_due = 0.0

    @classmethod
    def of(cls, joystick: int) -> "Motor | None":
        library = sdl.load()
        if library.SDL_JoystickIsHaptic(joystick) != 1:
            return None
        if library.SDL_NumHaptics() <= 0:  # Linux lists them only at the start, and none can be open now
            library.SDL_QuitSubSystem(sdl.INIT_HAPTIC)
            library.SDL_InitSubSystem(sdl.INIT_HAPTIC)
        haptic = library.SDL_HapticOpenFromJoystick(joystick)
        if not haptic:
            raise MotorError(sdl.error())
        if library.SDL_HapticQuery(haptic) & sdl.HAPTIC_CONSTANT:
            return cls(haptic)
        library.SDL_HapticClose(haptic)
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
            self._check(self._sdl.SDL_HapticUpdateEffect(self._haptic, self._id, self._effect))
            self._update_due = max(self._update_due + 1 / rate_hz, now)
        if self._constant.level and now >= self._renewal_due:
            self._check(self._sdl.SDL_HapticRunEffect(self._haptic, self._id, 1))
            self._renewal_due = now + RENEW

    def _create(self, form: str) -> None:
        if self._id is not None:  # DirectInput fixes an effect's axes when it is made
            self._sdl.SDL_HapticDestroyEffect(self._haptic, self._id)
        elif self._sdl.SDL_HapticQuery(self._haptic) & sdl.HAPTIC_AUTOCENTER:
            self._sdl.SDL_HapticSetAutocenter(self._haptic, 0)
        self._constant.direction.type = (
            sdl.HAPTIC_STEERING_AXIS if form == "steering" else sdl.HAPTIC_CARTESIAN
        )
        self._constant.level, self._id, self._renewal_due = 0, None, 0.0
        self._id = self._check(self._sdl.SDL_HapticNewEffect(self._haptic, self._effect))
        self._form = form

    def _check(self, result: int) -> int:
        if result < 0:
            raise MotorError(sdl.error())
        return result

    def close(self) -> None:
        self._sdl.SDL_HapticClose(self._haptic)  # which destroys the effect
