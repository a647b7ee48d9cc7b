"""A wheel, pad or other device, through SDL."""

from bristle.controls import sdl
from bristle.controls.device import evdev
from bristle.controls.device.motor import Motor, MotorError
from bristle.controls.messages import HAT, Device

RETRY = 2.0  # s after a motor has failed
RUMBLE_PERIOD, RUMBLE_LIFE_MS = 0.04, 150


class Joystick:
    def __init__(self, index: int) -> None:
        self._sdl = library = sdl.load()
        name, path = (
            sdl.text(library.SDL_JoystickNameForIndex(index)),
            library.SDL_JoystickPathForIndex(index),
        )
        self._handle = library.SDL_JoystickOpen(index)
        if not self._handle:
            raise OSError(f"{name}: {sdl.error()}")
        self._axes = range(library.SDL_JoystickNumAxes(self._handle))
        self._buttons = range(library.SDL_JoystickNumButtons(self._handle))
        self._hats = range(min(6, library.SDL_JoystickNumHats(self._handle)))
        vendor, product = (
            library.SDL_JoystickGetDeviceVendor(index),
            library.SDL_JoystickGetDeviceProduct(index),
        )
        identity = f"{vendor:04x}:{product:04x}/{len(self._axes)}/{len(self._buttons)}"
        self.state = state = Device(identity, name, sdl.text(path))
        self._motor: Motor | None = None
        self._retry_at = self._rumble_due = 0.0
        self._rumbling = False
        self._open_motor()
        state.wheel = state.motor or library.SDL_JoystickGetDeviceType(index) == sdl.JOYSTICK_TYPE_WHEEL
        self._pad = None
        if not state.wheel and library.SDL_IsGameController(index):
            self._pad = library.SDL_GameControllerOpen(index)
        if self._pad:
            self._axes, self._buttons = range(sdl.CONTROLLER_AXIS_MAX), range(sdl.CONTROLLER_BUTTON_MAX)
            state.pad, state.problem = True, ""  # it rumbles without a motor of that kind
        self.refresh()

    def refresh(self) -> None:
        """The user may change the range in the driver at any time."""
        self.state.range_deg = evdev.range_deg(self.state.path)

    def read(self) -> bool:
        """False once it is unplugged, when SDL goes back to the false values that it began with."""
        library, handle = self._sdl, self._pad or self._handle
        if not library.SDL_JoystickGetAttached(self._handle):
            return False
        axis = library.SDL_GameControllerGetAxis if self._pad else library.SDL_JoystickGetAxis
        button = library.SDL_GameControllerGetButton if self._pad else library.SDL_JoystickGetButton
        self.state.axes = [max(-1.0, axis(handle, index) / 32767) for index in self._axes]
        self.state.buttons = [index for index in self._buttons if button(handle, index)]
        for hat in () if self._pad else self._hats:
            if ways := library.SDL_JoystickGetHat(handle, hat):
                self.state.buttons += [HAT + 4 * hat + way for way in range(4) if ways >> way & 1]
        return True

    def push(self, now: float, level: float, form: str, rate_hz: float) -> bool:
        """False while the motor is out of order."""
        if self._motor is None:
            if now >= self._retry_at:
                self._retry_at = now + RETRY
                self._open_motor()
            return False
        try:
            self._motor.set(now, level, form, rate_hz)
        except MotorError as error:
            self._motor.close()
            self._motor, self._retry_at, self.state.problem = None, now + RETRY, str(error)
            return False
        if level:
            self.state.problem = ""
        return True

    def _open_motor(self) -> None:
        try:
            self._motor = Motor.of(self._handle)
        except MotorError as error:
            self.state.problem = str(error)
        self.state.motor |= self._motor is not None

    def rumble(self, now: float, heavy: float, light: float) -> None:
        if now >= self._rumble_due and (heavy or light or self._rumbling):
            self._sdl.SDL_JoystickRumble(
                self._handle, int(heavy * 0xFFFF), int(light * 0xFFFF), RUMBLE_LIFE_MS
            )
            self._rumble_due, self._rumbling = now + RUMBLE_PERIOD, bool(heavy or light)

    def close(self) -> None:
        if self._motor:
            self._motor.close()
        if self._pad:
            self._sdl.SDL_GameControllerClose(self._pad)
        self._sdl.SDL_JoystickClose(self._handle)
