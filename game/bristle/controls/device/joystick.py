"""A wheel, pad or other device, through SDL."""

import sdl2

from bristle.controls.device import evdev
from bristle.controls.device.motor import Motor, MotorError
from bristle.controls.messages import HAT, Device, text

RETRY = 2.0  # s after a motor has failed
RUMBLE_PERIOD, RUMBLE_LIFE_MS = 0.04, 150
PAD_AXES, PAD_BUTTONS = range(sdl2.SDL_CONTROLLER_AXIS_MAX), range(sdl2.SDL_CONTROLLER_BUTTON_MAX)


class Joystick:
    def __init__(self, index: int) -> None:
        name = text(sdl2.SDL_JoystickNameForIndex(index))
        self._handle = sdl2.SDL_JoystickOpen(index)
        if not self._handle:
            raise OSError(f"{name}: {text(sdl2.SDL_GetError())}")
        self._axes = range(sdl2.SDL_JoystickNumAxes(self._handle))
        self._buttons = range(sdl2.SDL_JoystickNumButtons(self._handle))
        self._hats = range(min(6, sdl2.SDL_JoystickNumHats(self._handle)))
        vendor, product = sdl2.SDL_JoystickGetVendor(self._handle), sdl2.SDL_JoystickGetProduct(self._handle)
        identity = f"{vendor:04x}:{product:04x}/{len(self._axes)}/{len(self._buttons)}"
        self.state = state = Device(identity, name, text(sdl2.SDL_JoystickPathForIndex(index)))
        self._motor: Motor | None = None
        self._retry_at = self._rumble_due = 0.0
        self._rumbling = False
        self._open_motor()
        state.wheel = state.motor or sdl2.SDL_JoystickGetDeviceType(index) == sdl2.SDL_JOYSTICK_TYPE_WHEEL
        self._pad = None if state.motor else sdl2.SDL_GameControllerOpen(index)
        self.mapped = bool(self._pad)  # SDL can put its axes and buttons in a pad's standard order
        if self.mapped and not state.wheel:
            state.pad, state.problem = True, ""  # it rumbles without a motor of that kind
        self.refresh()

    def refresh(self) -> None:
        """The user may change the range in the driver at any time."""
        self.state.range_deg = evdev.range_deg(self.state.path)

    def read(self) -> bool:
        """False once it is unplugged, when SDL goes back to the false values that it began with."""
        if not sdl2.SDL_JoystickGetAttached(self._handle):
            return False
        if self.state.pad:
            axes = [sdl2.SDL_GameControllerGetAxis(self._pad, axis) for axis in PAD_AXES]
            held = [button for button in PAD_BUTTONS if sdl2.SDL_GameControllerGetButton(self._pad, button)]
        else:
            axes = [sdl2.SDL_JoystickGetAxis(self._handle, axis) for axis in self._axes]
            held = [button for button in self._buttons if sdl2.SDL_JoystickGetButton(self._handle, button)]
            for hat in self._hats:
                ways = sdl2.SDL_JoystickGetHat(self._handle, hat)
                held += [HAT + 4 * hat + way for way in range(4) if ways >> way & 1]
        self.state.axes, self.state.buttons = [max(-1.0, value / 32767) for value in axes], held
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
            sdl2.SDL_JoystickRumble(self._handle, int(heavy * 0xFFFF), int(light * 0xFFFF), RUMBLE_LIFE_MS)
            self._rumble_due, self._rumbling = now + RUMBLE_PERIOD, bool(heavy or light)

    def close(self) -> None:
        if self._motor:
            self._motor.close()
        if self._pad:
            sdl2.SDL_GameControllerClose(self._pad)
        sdl2.SDL_JoystickClose(self._handle)
