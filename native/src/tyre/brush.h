// The brush: bristles under a parabolic pressure, stuck at the front of the patch and sliding behind.
#pragma once

#include "tyre/contact.h"
#include "tyre/file_law.h"

static const float CAMBER_GRIP = 10;   // gain in cornering grip for each radian of lean, over camber_thrust
static const float USEFUL_LEAN = 0.1f; // rad

// Force over load. Stuck bristles pull along their deflection, and sliding ones against the slip.
INLINE Force brush_law(const BrBrush *brush, const Bristle *bristle, Lanes friction, Lanes camber) {
    Lanes usage = bristle->usage, stuck = friction * square(1 - usage);
    Lanes sliding =
        (friction * brush->sliding_share * bristle->per_length) * (square(usage) * (3 - 2 * usage));
    Lanes fy = stuck * (3 * bristle->used_y) + sliding * bristle->y;
    Lanes lean = within(camber, USEFUL_LEAN) * (CAMBER_GRIP * brush->camber_thrust);
    return (Force){
        .fx = stuck * (3 * bristle->used_x) + sliding * bristle->x,
        .fy = fy - lean * magnitude(fy),
        .mz = stuck * (bristle->half_length * bristle->used_y) * ((4 - 3 * brush->sliding_share) * usage - 1),
    };
}
