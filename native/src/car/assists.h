// ABS, traction control and stability control. Each aims at the tyre's own peak, wherever that is for now.
#pragma once

#include "car/controls.h"
#include "tyre/contact.h"

static const Lanes ABS_AIM = {1, 1, 0.6f, 0.6f}; // of the peak slip: the rear keeps some grip for cornering
static const float ABS_LOCK_SPEED = 0.15f;       // m/s of slip always allowed, so that the car can stop
static const float TC_AIM = 0.8f, TC_FREE_SLIP = 0.5f; // of the peak slip, and m/s to pull away with
static const float TC_CUT = 0.35f, TC_MEMORY = 2.5f;   // for each m/s too much, and for each metre
static const float ESC_SPEED = 5;                      // m/s under which it rests
static const float ESC_AIM = 0.55f, ESC_SPAN = 0.6f;   // of the rear's peak slip angle
static const float ESC_FORESIGHT = 0.2f;               // s

// The slowest that each wheel may turn under its brake, rad/s. A cornering tyre is allowed less slip.
INLINE Lanes abs_floor(const BrCondition *condition, const BrFootprint *patch, const Contact *contact) {
    Lanes cornering = lesser(square(patch->bristle_y * condition->per_reach_y), 0.6f);
    Lanes slip = ABS_AIM * condition->peak_x * (1 - cornering);
    return positive(magnitude(contact->vx) - ABS_LOCK_SPEED) / ((1 + slip) * condition->rolling_radius);
}

// The share of the throttle to take away. `way` is 1 forwards and -1 in reverse.
INLINE float traction_cut(const BrWheels *wheels, BrAssistState *state, const BrCondition *condition,
                          const Contact *contact, Lanes spin, float way) {
    Lanes slip = (spin * condition->rolling_radius - contact->vx) * way;
    Lanes allowed = magnitude(contact->vx) * lesser(TC_AIM * condition->peak_x, 0.5f) + TC_FREE_SLIP;
    float excess = total((slip - allowed) * wheels->drive_share);
    state->traction_cut = clamp1(state->traction_cut + excess * (TC_MEMORY * STEP), 0, 1);
    return clamp1(state->traction_cut + excess * TC_CUT, 0, 1);
}

// When the rear heads for its peak, brakes the outer front wheel and eases the throttle.
INLINE void watch_stability(BrAssistState *state, const BrCondition *condition, const Contact *contact,
                            const Controls *controls, float dt) {
    float forwards = 0.5f * (contact->vx.z + contact->vx.w);
    float slip = 0.5f * (contact->vy.z + contact->vy.w) / greater1(forwards, ESC_SPEED);
    float coming = slip + (slip - state->rear_slip) * (ESC_FORESIGHT / dt);
    float peak = lesser1(0.5f * (condition->peak_y.z + condition->peak_y.w), 0.25f);
    float urge = clamp1((magnitude1(coming) / peak - ESC_AIM) / ESC_SPAN, 0, 1);
    if (forwards < ESC_SPEED || controls->handbrake > 0 || coming * slip < 0)
        urge = 0;
    float cut = state->stability_cut + 0.5f * (urge - state->stability_cut);
    state->rear_slip = slip;
    state->stability_cut = cut < 0.01f ? 0 : cut;
    Lanes outer_front = slip > 0 ? (Lanes){1, 0, 0, 0} : (Lanes){0, 1, 0, 0};
    state->stability_brake =
        outer_front * state->stability_cut * contact->load * condition->friction * condition->rolling_radius;
}
