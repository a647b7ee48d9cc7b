// Ruts, in a fixed pool of tiles for each car. Each tile of ground has one slot, and takes it from whichever
// had it.
#pragma once

#include "bristle.h"
#include "math/hash.h"

// Tiles that share a slot are then at least 31 tiles, or 124 m, apart.
enum { SLOTS_A_ROW = 33 };

typedef struct {
    int32_t x, y;
} Cell;

INLINE int32_t cell_along(double metres) {
    double cells = metres * BR_RUT_CELLS_A_METRE;
    return magnitude1((float)cells) < 1e9f ? (int32_t)__builtin_floor(cells) : 0;
}

INLINE Cell cell_at(const double *origin, float east, float north) {
    return (Cell){cell_along(origin[0] + (double)east), cell_along(origin[1] + (double)north)};
}

INLINE Cell tile_of(Cell cell) { return (Cell){cell.x & -BR_RUT_CELLS, cell.y & -BR_RUT_CELLS}; }

INLINE uint32_t slot_of(Cell cell) {
    return ((uint32_t)cell.x / BR_RUT_CELLS + (uint32_t)cell.y / BR_RUT_CELLS * SLOTS_A_ROW) % BR_RUT_TILES;
}

INLINE float depth_in(const BrRuts *ruts, Cell cell) {
    const BrRutTile *tile = &ruts->tiles[slot_of(cell)];
    Cell corner = tile_of(cell);
    if (tile->x != corner.x || tile->y != corner.y)
        return 0;
    return tile->depth[cell.y - corner.y][cell.x - corner.x] * (1.0f / BR_RUT_STEPS_A_METRE);
}

// m: the deepest that any car has left.
INLINE float rut_depth(const BrSimulation *sim, Cell cell) {
    float depth = depth_in(sim->cars[0].ruts, cell);
    for (int i = 1; RARELY(i < sim->count); i++)
        depth = greater1(depth, depth_in(sim->cars[i].ruts, cell));
    return depth;
}

INLINE void press_rut(BrRuts *ruts, Cell cell, float sinkage) {
    uint8_t depth = (uint8_t)clamp1(sinkage * BR_RUT_STEPS_A_METRE, 0, 255);
    if (depth * (1.0f / BR_RUT_STEPS_A_METRE) <= depth_in(ruts, cell))
        return;
    BrRutTile *tile = &ruts->tiles[slot_of(cell)];
    Cell corner = tile_of(cell);
    if (tile->x != corner.x || tile->y != corner.y)
        *tile = (BrRutTile){.x = corner.x, .y = corner.y};
    tile->depth[cell.y - corner.y][cell.x - corner.x] = depth;
    ruts->hash = hash_word(ruts->hash + depth, (uint64_t)(uint32_t)cell.x << 32 | (uint32_t)cell.y);
}
