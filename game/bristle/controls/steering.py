"""Whichever of the keys, a pad or a wheel was last used is the one that steers."""

from typing import Literal

from bristle.controls.messages import Device

By = Literal["keys", "pad", "wheel"]
TAKES_OVER = 0.01  # of full lock: more than a wheel's jitter


class SteeringSource:
    def __init__(self) -> None:
        self.by: By = "keys"
        self.device = ""
        self._left_at: dict[str, float] = {}  # where each was when it last could not steer, or did

    def choose(self, keys: float, devices: list[Device]) -> tuple[By, float]:
        steers = {device.identity: device for device in devices if device.steer is not None}
        if keys or self.device not in steers:
            self.device = ""
        for identity in self._left_at.keys() - steers.keys():
            del self._left_at[identity]
        for identity, device in steers.items():
            steer = device.steer or 0.0
            # A wheel is first heard of when it moves. A pad may only have been picked up.
            moved = abs(steer - self._left_at.get(identity, 0.0 if device.pad else 9.0)) > TAKES_OVER
            if moved and not keys:
                self.device = identity
            if moved or identity == self.device:
                self._left_at[identity] = steer
        chosen = steers.get(self.device)
        self.by = "keys" if chosen is None else "pad" if chosen.pad else "wheel"
        return self.by, keys if chosen is None else chosen.steer or 0.0
