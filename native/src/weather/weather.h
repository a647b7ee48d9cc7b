// Rain against drainage. The film and the depth are separate, and each builds and dries at its own pace.
#pragma once

#include "bristle.h"
#include "math/functions.h"

static const float SOAKING_RAIN = 1;                      // mm/h that keeps the road fully wet
static const float WETTING_TIME = 20, DRYING_TIME = 180;  // s, from dry to fully wet and back
static const float FILLING_TIME = 30, DRAINING_TIME = 45; // s
static const float DEEPEST_MM = 8;

INLINE float settled_wetness(float rain_mm_h) { return lesser1(rain_mm_h / SOAKING_RAIN, 1); }

// Sheet flow runs as deep as the rain to the power 0.6: 4 mm at 50 mm/h.
INLINE float settled_level_mm(float rain_mm_h) {
    return lesser1(4 * power(rain_mm_h / 50, 0.6f).x, DEEPEST_MM);
}

INLINE void weather_step(BrWeather *weather, float dt) {
    if (weather->rain_mm_h == 0 && weather->wetness == 0 && weather->level_mm == 0)
        return;
    float wetter = settled_wetness(weather->rain_mm_h) - weather->wetness;
    weather->wetness += clamp1(wetter, -dt / DRYING_TIME, dt / WETTING_TIME);
    float settled = settled_level_mm(weather->rain_mm_h), deeper = settled - weather->level_mm;
    weather->level_mm += deeper * (deeper > 0 ? dt / FILLING_TIME : dt / DRAINING_TIME);
    if (magnitude1(deeper) < 1e-3f)
        weather->level_mm = settled;
}

INLINE Lanes rain_depth_mm(const BrWeather *weather, Lanes pooling) {
    return lesser(weather->level_mm * pooling, DEEPEST_MM);
}
