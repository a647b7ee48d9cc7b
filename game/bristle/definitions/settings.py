"""What the player has chosen. These names are the keys of settings files: add to them, never rename."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from bristle.definitions.base import Name, Share

Gain = Annotated[float, Meta(ge=0, le=2)]
Position = Annotated[float, Meta(ge=-1, le=1)]
Index = Annotated[int, Meta(ge=0, le=1023)]


class Section(msgspec.Struct, frozen=True):
    """Passes over keys that it does not know, which may be a later release's."""


class Driving(Section, frozen=True):
    gearbox: Literal["automatic", "sequential", "h"] = "automatic"
    auto_clutch: bool = True  # without it, the engine can stall
    steering_aid: Share = 1.0  # for keys and pads; 0 is off


class Force(Section, frozen=True):
    gain: Gain = 1.0
    car_gain: dict[Name, Gain] = {}  # in place of gain, by the car's name
    minimum: Annotated[float, Meta(ge=0, le=0.2)] = 0.0  # of full force, to cross a geared wheel's slack
    smoothing_ms: Annotated[float, Meta(ge=0, le=50)] = 0.0
    damping: Share = 0.0  # on top of what keeps the wheel steady
    rate_hz: Literal[60, 120, 240] = 120
    soft_lock: bool = True
    rumble: Share = 0.7  # for pads


class Axis(Section, frozen=True):
    """Reads 0 at `rest` and 1 at `full`. For steering these are the centre and the left end."""

    index: Index
    rest: Position = 0.0
    full: Position = 1.0
    dead_zone: Annotated[float, Meta(ge=0, le=0.5)] = 0.02
    maximum: Annotated[float, Meta(ge=0.1, le=1)] = 1.0  # the travel or load that counts as full
    curve: Annotated[float, Meta(ge=0.25, le=4)] = 1.0  # a power: over 1 is gentler at first

    def __post_init__(self) -> None:
        if abs(self.full - self.rest) < 0.05:
            raise ValueError("rest and full must differ")


class Profile(Section, frozen=True):
    """How one device is used. It has no force until both `strength_nm` and `invert` are known."""

    name: Name = ""
    kind: Literal["wheel", "pad"] = "wheel"  # pedals, shifters and handbrakes go with wheels
    axes: dict[Name, Axis] = {}  # by action, and "steer"
    buttons: dict[Name, Index] = {}  # by action
    range_deg: Annotated[float, Meta(ge=40, le=3600)] | None = None  # end to end; None asks the driver
    strength_nm: Annotated[float, Meta(ge=1, le=40)] | None = None  # the most that the motor can give
    limit_nm: Annotated[float, Meta(ge=0.5, le=20)] = 3.0  # the most that the game may ask of it
    invert: bool | None = None
    direction: Literal["steering", "cartesian"] = "steering"  # how the force is put to the driver


class Sound(Section, frozen=True):
    volume: Share = 0.7
    mute: bool = False


class Settings(Section, frozen=True):
    driving: Driving = Driving()
    keys: dict[Name, tuple[Name, ...]] = {}  # by action, where they differ from the defaults
    force: Force = Force()
    devices: dict[Name, Profile] = {}  # by identity
    sound: Sound = Sound()
