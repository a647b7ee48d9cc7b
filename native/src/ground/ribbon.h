// Roads. A point is measured in the axes of the stations behind and ahead of it, and the two answers are
// blended. With the bow between the stations taken off, that is exact for arcs and twists: there are no
// facets.
#pragma once

#include "ground/tables.h"

static const float KERB_WIDTH = 1, KERB_RISE = 0.35f, KERB_FALL = 0.6f; // m across
static const float KERB_HEIGHT = 0.035f, RIPPLE_HEIGHT = 0.005f;        // m
static const float RIPPLE_LENGTH = 0.8f;                                // m
static const float HARD_SHOULDER = 1;                                   // m: a narrower verge is paved

#define GATHER(stations, index, line)                                                                        \
    transposed(four_from(&(stations)[(index).x].line), four_from(&(stations)[(index).y].line),               \
               four_from(&(stations)[(index).z].line), four_from(&(stations)[(index).w].line))

// Four points in a ribbon's own coordinates.
typedef struct {
    Mask found;     // the point lies beside this pass, or off the ribbon's end
    BrInts station; // behind it
    Lanes along, across;
    Lanes height;             // m above the surface, along the normal
    Lanes past_edge;          // m beyond the road's nearer edge
    Lanes past_side;          // m beyond the verge
    Lanes past_end;           // m beyond the nearer end
    Vectors normal;           // of the surface
    Vectors outward, endward; // of that side and that end
    Lanes kerb, verge, pooling;
} OnRibbon;

INLINE Vectors seen_from(const Points *points, Vectors origin) {
    return added(added(spread(points->anchor), scaled(origin, -1)), points->offset);
}

// The surface's height above the plane of the centreline, and its slopes, beyond the road's edge.
typedef struct {
    Lanes height, outward, onward;
} Shoulder;

INLINE Shoulder shoulder_of(const BrRibbon *ribbon, const OnRibbon *on) {
    Lanes out = clamp(on->past_edge, 0, on->verge);
    Lanes rise = saturate(out * (1 / KERB_RISE)), fall = saturate((out - KERB_WIDTH) * (1 / KERB_FALL));
    Lanes shape = on->kerb * (smoothstep(rise) - smoothstep(fall));
    Lanes shape_slope =
        on->kerb * (rise * (1 - rise) * (6 / KERB_RISE) - fall * (1 - fall) * (6 / KERB_FALL));
    Lanes phase = on->along * (2 * PI / RIPPLE_LENGTH);
    Lanes top = KERB_HEIGHT + RIPPLE_HEIGHT * sine(phase);
    return (Shoulder){shape * top - ribbon->droop * out * out, shape_slope * top - 2 * ribbon->droop * out,
                      shape * (RIPPLE_HEIGHT * 2 * PI / RIPPLE_LENGTH) * cosine(phase)};
}

INLINE BrInts held_to(const BrPass *pass, BrInts station) {
    return choose_ints(station < pass->first, pass->first,
                       choose_ints(station > pass->last, pass->last, station));
}

// `hint` is where the search starts, and is left where the next one should.
INLINE OnRibbon locate_on(const BrWorld *world, const BrPass *pass, const Points *points, BrInts *hint) {
    const BrRibbon *ribbon = TABLE(world, BrRibbon, ribbons) + pass->ribbon;
    const BrStation *behind = TABLE(world, BrStation, stations), *ahead = behind + 1;
    OnRibbon on;
    Columns origin0, origin1, forward0, forward1;
    Vectors from0, from1;
    Lanes span, share;
    BrInts next = held_to(pass, *hint);
    int tries = 6;
    do {
        on.station = next;
        origin0 = GATHER(behind, next, position), forward0 = GATHER(behind, next, forward);
        origin1 = GATHER(ahead, next, position), forward1 = GATHER(ahead, next, forward);
        from0 = seen_from(points, origin0.xyz), from1 = seen_from(points, origin1.xyz);
        Lanes past = dots(from0, forward0.xyz);
        span = greater(past - dots(from1, forward1.xyz), 0.1f * ribbon->spacing);
        share = within(past / span, 1e5f);
        next = held_to(pass, next + to_ints(whole_below(share)));
        on.found = magnitude(share - 0.5f) < 0.75f;
    } while (RARELY(!all(on.found | (next == on.station)) && --tries));
    *hint = next;

    BrInts segment = on.station - ribbon->first;
    on.along = (to_floats(segment) + share) * ribbon->spacing;
    on.past_end = -FAR;
    if (!ribbon->closed) {
        Lanes before = -on.along, after = (to_floats(segment - ribbon->segments) + share) * ribbon->spacing;
        on.past_end = greater(before, after);
        on.found |=
            (on.past_end > 0) & ((segment == 0) | (segment == ribbon->segments - 1)) & (next == on.station);
        share = choose(on.past_end > 0, saturate(share), share);
    }
    share = clamp(share, -0.25f, 1.25f);

    Columns left0 = GATHER(behind, on.station, leftward), left1 = GATHER(ahead, on.station, leftward);
    Columns up0 = GATHER(behind, on.station, up), up1 = GATHER(ahead, on.station, up);
    Columns more0 = GATHER(behind, on.station, verge), more1 = GATHER(ahead, on.station, verge);
    Lanes stretch = span / ribbon->spacing, bow = share * (1 - share);
    Lanes height0 = dots(from0, up0.xyz), height1 = dots(from1, up1.xyz);
    on.across = mix(dots(from0, left0.xyz), dots(from1, left1.xyz), share) - more0.xyz.z * stretch * bow;
    BrInts at = on.station;
    Lanes warp = {behind[at.x].warp, behind[at.y].warp, behind[at.z].warp, behind[at.w].warp};
    Lanes sag = more0.w * stretch + warp * on.across;

    Mask leftward = on.across > 0;
    Lanes side = choose(leftward, 1, -1);
    Lanes edge = mix(choose(leftward, origin0.w, forward0.w), choose(leftward, origin1.w, forward1.w), share);
    on.kerb = mix(choose(leftward, left0.w, up0.w), choose(leftward, left1.w, up1.w), share);
    on.verge = mix(more0.xyz.x, more1.xyz.x, share);
    on.past_edge = magnitude(on.across) - edge;
    on.past_side = on.past_edge - on.verge;

    // The crown is a roof, rounded over its middle two metres.
    Lanes roof = root(1 + square(edge + lesser(on.past_edge, on.verge)));
    Lanes height = mix(height0, height1, share) - sag * bow + ribbon->crown * (roof - 1);
    Lanes tilt_outward = ribbon->crown * lesser(magnitude(on.across) / roof, 1);
    Lanes tilt_onward = where(on.past_end <= 0, (height1 - height0 - sag * (1 - 2 * share)) / span);
    if (any(on.found & (on.past_edge > 0) & (on.past_side < 1))) {
        Shoulder shoulder = shoulder_of(ribbon, &on);
        height -= shoulder.height, tilt_outward -= shoulder.outward, tilt_onward -= shoulder.onward;
    }

    Vectors forward = mixed(forward0.xyz, forward1.xyz, share);
    on.outward = scaled(mixed(left0.xyz, left1.xyz, share), side);
    on.endward = scaled(forward, choose(on.along + on.along > ribbon->length, 1, -1));
    // Far above a twisting road, its slope along is not the surface's.
    Vectors tilt = added(scaled(on.outward, tilt_outward), scaled(forward, within(tilt_onward, 1)));
    Vectors gradient = added(mixed(up0.xyz, up1.xyz, share), tilt);
    Lanes unit = 1 / root(dots(gradient, gradient) + 1e-20f);
    on.normal = scaled(gradient, unit);
    on.height = height * unit;

    // In a dip, the puddle is deepest at the edges.
    Lanes pooling = mix(more0.xyz.y, more1.xyz.y, share);
    on.pooling = pooling + positive(pooling - 1) * lesser(square(on.across / edge), 1);
    return on;
}

INLINE Mask is_paved(const OnRibbon *on) {
    return on->found & (on->past_end <= 0) & (on->past_edge <= where(on->kerb > 0.5f, KERB_WIDTH));
}

// The ribbon as if it had no sides or ends.
INLINE Floor ribbon_floor(const BrRibbon *ribbon, const OnRibbon *on) {
    Mask road = (on->past_edge <= 0) | (on->verge < HARD_SHOULDER);
    Mask kerb = (on->kerb > 0.5f) & (on->past_edge > 0) & (on->past_edge <= KERB_WIDTH);
    BrInts surface = choose_ints(road, ribbon->surface, ribbon->verge_surface);
    return (Floor){on->normal,
                   on->height,
                   choose_ints(kerb, ribbon->kerb_surface, surface),
                   on->pooling,
                   where(road, ribbon->water_mm),
                   ribbon->soil_depth};
}
