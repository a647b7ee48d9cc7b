// Every control is rounded to a whole number here, before the step and the tape see it.
#include "driver/driver.h"

// Adding 1.5 × 2^52 leaves no bits for a fraction, so it rounds to the nearest, and a half to even.
static int32_t quantised(double share, int32_t full_scale) {
    const double shift = 0x1.8p52;
    return (int32_t)((share * full_scale + shift) - shift);
}

BrControls controls_for(const BrDemand *demand) {
    return (BrControls){
        .steer = (int16_t)quantised(demand->steer, BR_FULL_STEER),
        .throttle = (uint16_t)quantised(demand->throttle, BR_FULL_PEDAL),
        .brake = (uint16_t)quantised(demand->brake, BR_FULL_PEDAL),
        .handbrake = (uint16_t)quantised(demand->handbrake, BR_FULL_PEDAL),
        .clutch = (uint16_t)quantised(demand->clutch, BR_FULL_PEDAL),
        .gear = (int8_t)demand->gear,
        .switches = (uint8_t)demand->switches,
    };
}

void br_quantise(const double *shares, int32_t full_scale, int32_t *levels, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        levels[i] = quantised(shares[i], full_scale);
}
