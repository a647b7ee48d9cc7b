// The edge of the map.
#pragma once

#include "ground/tables.h"

static const float BORDER = 60, TURN_RADIUS = 18; // m

// In the map's border, the car and its velocity are swung round together, so that the tyres feel nothing.
// Returns the distance to the border.
INLINE float turn_back(const BrGrid *land, BrBody *body) {
    Vector half = 0.5f * land->cell * (Vector){(float)(land->columns - 1), (float)(land->rows - 1), 0, 0};
    Vector from_middle = rounded(body->position) - (Vector){land->x, land->y, 0, 0} - half;
    Vector to_edge = half - magnitude(from_middle), side = with_sign((Vector){1, 1, 0, 0}, from_middle);
    float border = lesser1(BORDER, 0.25f * lesser1(half.x, half.y)),
          inside = lesser1(to_edge.x, to_edge.y) - border;
    if (inside > 0)
        return inside;

    Vector v = body->velocity, outward = side * saturate(1 - to_edge / border);
    float speed = root1(v.x * v.x + v.y * v.y) + 1e-6f, depth = length(outward) + 1e-6f;
    float leaving = dot(v, outward) / (speed * depth);
    float rate = speed / TURN_RADIUS * lesser1(4 * depth, 1) * clamp1(2 * leaving + 1, 0, 1);
    float tangent = 0.5f * STEP * (cross(outward, v).z < 0 ? -rate : rate); // of half the turn
    float c = 1 / root1(1 + tangent * tangent), s = tangent * c;
    Lanes q = body->orientation;
    body->orientation = c * q + s * (Lanes){-q.y, q.x, q.w, -q.z};
    v += (Vector){v.x, v.y, 0, 0} * (-2 * s * s) + (Vector){-v.y, v.x, 0, 0} * (2 * s * c);
    // Whatever else, it stops short of the edge.
    body->velocity = v - side * positive(v * side - 4 * positive(to_edge - 3));
    return 0;
}
