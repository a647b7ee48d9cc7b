// Water under the tyre: a film costs grip at any speed, and depth beyond the tread's lifts the patch.
#pragma once

#include "bristle/tyre.h"
#include "math/lanes.h"

static const float FILM_MM = 0.2f;            // standing water this deep wets the road fully
static const float WORN_CLEARANCE = 0.2f;     // of a new tread's
static const float HORNE = 6.34f / 3.6f;      // m/s for each √kPa
static const float ONSET = 0.7f, SPAN = 0.6f; // lift grows over this range of speed, over Horne's
static const float FLOODED_MM = 2.5f;         // beyond the tread's depth, where lift is complete
static const float AFLOAT_GRIP = 0.1f;        // of dry
static const float WATER_DRAG = 0.35f;        // kg/m² for each mm: density times a drag coefficient of 0.35
static const float GROOVE_DRAG = 0.1f;        // water that the tread clears drags this much less

// `speed` is over the ground: a spinning wheel builds no wedge.
INLINE void meet_water(const BrTyres *tyres, BrCondition *condition, Lanes wear, Lanes film, Lanes depth_mm,
                       Lanes speed) {
    Lanes beyond = positive(depth_mm - tyres->tread.clears_mm * mix(1, WORN_CLEARANCE, wear));
    Lanes pace = speed / (HORNE * root(greater(condition->pressure_kpa, 20)));
    Lanes pushed_mm = lesser(mix(beyond, depth_mm, GROOVE_DRAG), 500 * tyres->radius);
    condition->water_mm = depth_mm;
    condition->wetness = greater(film, lesser(depth_mm * (1 / FILM_MM), 1));
    condition->aquaplaning = smoothstep(beyond * (1 / FLOODED_MM)) * smoothstep((pace - ONSET) * (1 / SPAN));
    condition->water_drag = WATER_DRAG * tyres->width * pushed_mm;
}

// Against dry, where a full film leaves `wet_grip`.
INLINE Lanes grip_in_water(const BrCondition *condition, Lanes wet_grip) {
    Lanes on_film = mix(1, wet_grip, condition->wetness);
    return mix(on_film, lesser(on_film, AFLOAT_GRIP), condition->aquaplaning);
}
