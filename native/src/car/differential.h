// An open differential is only a share of the torque. Any other adds friction between its two sides.
#pragma once

#include "bristle.h"
#include "math/lanes.h"

// N m s that it can pass from the faster side to the slower in one step.
INLINE Lanes differential_hold(const BrDifferential *differential, Lanes slip, float torque, bool lockers) {
    Lanes ramp = (torque > 0 ? differential->power_lock : differential->coast_lock) * magnitude1(torque);
    Lanes preload = lockers ? differential->preload + differential->locker : differential->preload;
    return (preload + ramp + differential->viscous * magnitude(slip)) * STEP;
}

// `torque` leaves the gearbox, and is positive when the engine drives. Returns the wheels' new spin.
INLINE Lanes couple_wheels(const BrWheels *wheels, Lanes spin, float torque, bool lockers) {
    if (wheels->all_wheel_drive) {
        Lanes axle = 0.5f * (spin + spin.yxwz), slip = axle - axle.zwxy;
        Lanes matching = slip / (wheels->inverse_inertia + wheels->inverse_inertia.zwxy);
        spin -= within(matching, 0.25f * differential_hold(&wheels->centre, slip, torque, lockers)) *
                wheels->inverse_inertia;
    }
    Lanes slip = spin - spin.yxwz;
    return spin - 0.5f * within(slip, differential_hold(&wheels->axle, slip, torque, lockers) *
                                          wheels->inverse_inertia);
}
