#include "ground/lap.h"

#include "ground/route.h"

static const float SETTLED = 30;      // m past a short cut, from where the lap goes on with it
static const float OVERHEAD = -0.95f; // the z of the road's up axis at the top of a loop

// What the car did in one step.
typedef struct {
    float from, to; // m from the start line
    float driven;   // m, the part of it that counts
    bool reset;
    int64_t step;
} Move;

// s at which the move passed a line.
static double time_at(const Move *move, float line) {
    float left = clamp1((move->to - line) / greater1(move->to - move->from, 1e-6f), 0, 1);
    return ((double)move->step - (double)left) / BR_STEP_RATE;
}

static bool is_driven(const Move *move) { return !move->reset && move->to - move->from <= LONGEST_STEP; }

static bool can_count(BrTally tally, const BrRoute *route) {
    return tally.skipped < MOST_SKIPPED * route->length;
}

static bool has_loop(const BrWorld *world, const BrRoute *route, float from, float to) {
    const BrRibbon *ribbon = TABLE(world, BrRibbon, ribbons) + route->ribbon;
    const BrStation *stations = TABLE(world, BrStation, stations) + ribbon->first;
    int32_t last = (int32_t)lesser1((route->start + to) / ribbon->spacing, (float)ribbon->segments);
    for (int32_t i = (int32_t)((route->start + from) / ribbon->spacing) + 1; i <= last; i++)
        if (stations[i].up[2] < OVERHEAD)
            return true;
    return false;
}

// A loop may be a small share of its route, but no lap drives round it. Resets in old recordings do pass it.
INLINE BrTally extended(const BrWorld *world, const BrRoute *route, BrTally tally, const Move *move) {
    if (move->to <= tally.reached)
        return tally;
    float skipped = greater1(move->to - tally.reached - move->driven, 0);
    BrTally next = {move->to, tally.skipped + skipped};
    if (RARELY(skipped > 0) && !move->reset && can_count(next, route) &&
        has_loop(world, route, tally.reached, move->to))
        next.skipped = route->length;
    return next;
}

static void update_tallies(const BrWorld *world, const BrRoute *route, BrLapTimer *timer, const Move *move) {
    BrTally tally = extended(world, route, timer->tally, move);
    if (RARELY(tally.skipped > timer->before_cut.skipped)) {
        BrTally mended = extended(world, route, timer->before_cut, move);
        if (mended.skipped < tally.skipped)
            tally = mended;
        if (tally.skipped != timer->tally.skipped)
            timer->cut_end = tally.reached;
        if (can_count(tally, route) && tally.reached > timer->cut_end + SETTLED)
            timer->before_cut = tally;
        while (timer->sector > 1 && tally.reached < route->splits[timer->sector - 2])
            timer->sector--;
    } else {
        timer->before_cut = tally;
    }
    timer->tally = tally;
}

static void continue_lap(const BrWorld *world, BrGroundState *memory, const Move *move) {
    const BrRoute *route = route_of(world, memory->route);
    BrLapTimer *timer = &memory->timer;
    update_tallies(world, route, timer, move);
    while (RARELY(timer->tally.reached >= route->splits[timer->sector - 1]) &&
           can_count(timer->tally, route)) {
        timer->split_time = lap_time(timer, time_at(move, route->splits[timer->sector - 1]));
        timer->splits[timer->sector++ - 1] = timer->split_time;
    }
    if (RARELY(move->to >= route->length) && move->from < route->length && is_driven(move)) {
        if (can_count(timer->tally, route)) {
            timer->split_time = lap_time(timer, time_at(move, route->length));
            timer->splits[timer->sector - 1] = timer->split_time;
            memory->last_lap = (BrLap){.step = move->step, .route = memory->route, .sectors = timer->sector};
            __builtin_memcpy(memory->last_lap.ends, timer->splits, sizeof timer->splits);
            memory->lap++;
        } else {
            memory->void_laps++;
        }
        timer->sector = 0;
    }
}

// A reset in an old recording may have stood the car just past the line, and its lap was timed from there.
static bool begins_lap(const Move *move) {
    return move->from <= 0 && move->to > 0 && (move->reset ? move->to <= LONGEST_STEP : is_driven(move));
}

static void begin_lap(BrLapTimer *timer, const Move *move) {
    timer->began = time_at(move, 0);
    timer->sector = 1;
    timer->tally = timer->before_cut = (BrTally){move->to, move->reset ? move->to : 0};
}

// Nearly every step drives on from the furthest point, with no line to cross and no short cut to settle.
static float clear_until(const BrRoute *route, const BrLapTimer *timer) {
    bool plain = timer->sector && timer->progress == timer->tally.reached &&
                 timer->tally.skipped == timer->before_cut.skipped;
    return plain ? lesser1(route->splits[timer->sector - 1], route->length) : -route->start;
}

void time_any_move(const BrWorld *world, BrGroundState *memory, int64_t step, float most_driven) {
    BrLapTimer *timer = &memory->timer;
    if (RARELY(timer->route != memory->route + 1)) {
        timer->route = (int16_t)(memory->route + 1);
        timer->progress = memory->progress;
        timer->sector = 0;
    }
    Move move = {.from = timer->progress, .to = memory->progress, .reset = timer->reset, .step = step};
    timer->progress = memory->progress;
    timer->reset = false;

    // Over a closed route's line, one move both ends a lap and starts the next.
    Move ending = move, starting = move;
    float length = route_of(world, memory->route)->length;
    if (RARELY(magnitude1(move.to - move.from) > 0.5f * length) &&
        route_ribbon(world, memory->route)->closed) {
        if (move.to > move.from) { // backwards
            ending.from = starting.from = move.from + length;
        } else {
            starting.from = lesser1(move.from - length, 0);
            ending.to += is_driven(&starting) ? length : 0;
        }
    }
    ending.driven = move.reset ? 0 : clamp1(ending.to - ending.from, 0, most_driven);
    if (timer->sector)
        continue_lap(world, memory, &ending);
    if (RARELY(begins_lap(&starting)))
        begin_lap(timer, &starting);
    timer->clear_until = clear_until(route_of(world, memory->route), timer);
}
