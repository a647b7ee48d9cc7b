// Steering for a wanted turn, which the aid and the autopilot both do.
#pragma once

#include "driver/feel.h"

static const float YAW_DAMPING = 0.4f;          // s of yaw-rate error, over the front's peak slip, ...
static const float FEEL_FROM = 3, FEEL_BY = 10; // m/s over which the tyres come to matter more than geometry
static const float WIDER = 1.3f;                // opposite lock may go this far past the front's peak

INLINE float fade_in(const Feel *feel) {
    return clamp1((feel->velocity.x - FEEL_FROM) / (FEEL_BY - FEEL_FROM), 0, 1);
}

// The front slip angle that gives a share, -1 to 1, of the front's grip.
INLINE float slip_for(const Feel *feel, float share) {
    float linear = lesser1(feel->grip / feel->stiffness, feel->front_peak), squared = share * share;
    return share * (linear + (feel->front_peak - linear) * squared * (0.35f + 0.65f * squared * squared));
}

// The road wheels' angle for a path of some curvature, with the front tyres at `slip`. It is measured from
// the way that the rear axle is going, so the wheels steer into a slide by themselves.
INLINE float steer_for(const Feel *feel, float curvature, float slip) {
    float fade = fade_in(feel), geometric = arctangent(feel->wheelbase * curvature).x;
    float damping = YAW_DAMPING * feel->front_peak * GRAVITY / feel->grip;
    float angle = geometric + feel->rear_slip + slip + damping * (curvature * feel->pace - feel->yaw_rate);
    float asked = angle - feel->front_course;
    float peak = feel->front_peak * (asked * feel->rear_slip > 0 ? WIDER : 1);
    return geometric + (feel->front_course + within1(asked, peak) + feel->give - geometric) * fade;
}
