// The carcass: a spring beside two damped (Maxwell) arms along and across, and an air spring upwards.
#pragma once

#include "bristle/tyre.h"
#include "math/lanes.h"

static const float ARM_STIFFNESS[2] = {1.5f, 1.0f}; // over the spring's
static const float ARM_TIME[2] = {0.030f, 0.008f};  // s

INLINE float arm_kept(int arm, float dt) { return ARM_TIME[arm] / (ARM_TIME[arm] + dt); }

// Stiffness within one backward Euler step, over the spring's.
INLINE float carcass_stiffening(float dt) {
    return 1 + ARM_STIFFNESS[0] * arm_kept(0, dt) + ARM_STIFFNESS[1] * arm_kept(1, dt);
}

// N that the arms would shed in this step if the carcass stood still.
INLINE Lanes arms_shed(const BrLanes arms[2], float dt) {
    return arms[0] * (1 - arm_kept(0, dt)) + arms[1] * (1 - arm_kept(1, dt));
}

INLINE void carcass_take(BrLanes arms[2], Lanes force_change, float dt) {
    Lanes strain = force_change + arms_shed(arms, dt);
    for (int arm = 0; arm < 2; arm++) {
        float share = arm_kept(arm, dt) * ARM_STIFFNESS[arm] / carcass_stiffening(dt);
        arms[arm] = arms[arm] * arm_kept(arm, dt) + strain * share;
    }
}

// m, from the force that the spring itself carries.
INLINE Lanes carcass_deflection(Lanes force, const BrLanes arms[2], Lanes compliance) {
    return (force - arms[0] - arms[1]) * compliance * carcass_stiffening(STEP);
}

// m under a steady load.
INLINE Lanes standing_deflection(const BrCarcass *carcass, const BrCondition *condition, Lanes load) {
    return lesser(load / condition->spring, (load + carcass->rim_spring * carcass->rim_gap) /
                                                (condition->spring + carcass->rim_spring));
}

// N. The damper never more than doubles the spring's force, so that touching down is smooth.
INLINE Lanes vertical_load(const BrCarcass *carcass, const BrCondition *condition, Lanes deflection,
                           Lanes rate) {
    Lanes spring = condition->spring * deflection, damper = carcass->damper;
    Lanes on_rim = deflection - carcass->rim_gap;
    if (RARELY(any(on_rim > 0))) {
        spring += carcass->rim_spring * positive(on_rim);
        damper = choose(on_rim > 0, carcass->rim_damper, damper);
    }
    return positive(spring + lesser(damper * rate, spring));
}
