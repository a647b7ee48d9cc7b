// How fast the autopilot may go at each waypoint ahead.
#pragma once

#include "driver/feel.h"

INLINE int32_t waypoint_after(const BrLine *line, int32_t waypoint, int32_t ahead) {
    int32_t next = waypoint + ahead;
    if (next >= 0 && next < line->count)
        return next;
    if (line->closed)
        return (next % line->count + line->count) % line->count;
    return next < 0 ? 0 : line->count - 1;
}

// Fills in the pilot's speeds, from its waypoint on, for the tyres and the weather as they are now.
void plan_speeds(const Sight *sight, const BrLine *line, BrPilot *pilot, float speed, float skill);
