// Sequential impulses. A contact that has not closed yet only limits the speed of closing, so nothing
// tunnels.
#include "ground/contacts.h"

static const float BOUNCE = 0.12f, BOUNCE_SPEED = 2; // of the speed of impact, above this many m/s
static const float OVERLAP = 0.003f;                 // m that is left alone
static const float SETTLED = 2e-7f;               // m/s: a sweep that changes no more than this is the last
static const float BORDER = 60, TURN_RADIUS = 18; // m

// One direction in which a contact pushes.
typedef struct {
    Vector direction, lever; // what it measures of the body's velocity and spin
    Vector shove, turn;      // the velocity and spin from a unit impulse
    float mass, impulse;
} Row;

typedef struct {
    Vector velocity, spin; // body axes
} Motion;

static Row row_of(const BrHull *hull, Vector arm, Vector direction) {
    Vector lever = cross(arm, direction);
    Vector shove = direction * hull->inverse_mass, turn = lever * hull->inverse_inertia;
    return (Row){direction, lever, shove, turn, 1 / (dot(direction, shove) + dot(lever, turn)), 0};
}

INLINE float speed_along(const Row *row, const Motion *motion) {
    return dot(row->direction, motion->velocity) + dot(row->lever, motion->spin);
}

// Returns the change of speed, in m/s.
INLINE float set_impulse(Row *row, Motion *motion, float impulse) {
    float change = impulse - row->impulse;
    row->impulse = impulse;
    motion->velocity += row->shove * change;
    motion->spin += row->turn * change;
    return magnitude1(change) * dot(row->direction, row->shove);
}

typedef struct {
    Row push, rub[2];
    float least_speed; // m/s apart
    float friction;
} Constraint;

static Constraint constraint_of(const BrHull *hull, const Touch *contact, const Motion *motion) {
    Vector normal = contact->normal;
    Vector tangent = cross(normal, magnitude1(normal.x) < 0.6f ? (Vector){1, 0, 0, 0} : (Vector){0, 1, 0, 0});
    tangent /= greater1(length(tangent), 1e-6f);
    Constraint c = {row_of(hull, contact->arm, normal),
                    {row_of(hull, contact->arm, tangent), row_of(hull, contact->arm, cross(normal, tangent))},
                    -greater1(contact->gap, 0) / STEP,
                    contact->friction};
    // One mass for both, so that friction opposes the sliding.
    c.rub[0].mass = c.rub[1].mass = lesser1(c.rub[0].mass, c.rub[1].mass);
    float speed = speed_along(&c.push, motion);
    if (speed < c.least_speed && speed < -BOUNCE_SPEED)
        c.least_speed = -BOUNCE * speed;
    return c;
}

INLINE float relax(Constraint *c, Motion *motion) {
    float push = c->push.impulse + (c->least_speed - speed_along(&c->push, motion)) * c->push.mass;
    if (push <= 0 && c->push.impulse == 0)
        return 0;
    float change = set_impulse(&c->push, motion, greater1(push, 0));
    float x = c->rub[0].impulse - speed_along(&c->rub[0], motion) * c->rub[0].mass;
    float y = c->rub[1].impulse - speed_along(&c->rub[1], motion) * c->rub[1].mass;
    float held = lesser1(1, c->friction * c->push.impulse / (root1(x * x + y * y) + 1e-12f));
    change += set_impulse(&c->rub[0], motion, x * held);
    return change + set_impulse(&c->rub[1], motion, y * held);
}

// Returns the body's change of velocity, in m/s.
static float apply_impulses(const Contacts *contacts, BrBody *body) {
    Vector before = to_body(&contacts->axes, body->velocity);
    Motion motion = {before, body->spin};
    Constraint constraints[MAX_CONTACTS];
    for (int i = 0; i < contacts->count; i++)
        constraints[i] = constraint_of(contacts->hull, &contacts->list[i], &motion);
    float settled = SETTLED + 1e-5f * length(before), change = FAR;
    for (int sweep = 0; sweep < 100 && change > settled; sweep++) {
        change = 0;
        for (int i = 0; i < contacts->count; i++)
            change = greater1(change, relax(&constraints[i], &motion));
    }
    body->velocity = flushed(body->velocity + to_world(&contacts->axes, motion.velocity - before));
    body->spin = flushed(motion.spin);
    return length(motion.velocity - before);
}

// Eases the body out of its deepest overlap by moving it, which adds no speed.
static void push_out(const Contacts *contacts, BrBody *body) {
    const Touch *deepest = contacts->list;
    for (int i = 1; i < contacts->count; i++)
        deepest = contacts->list[i].gap < deepest->gap ? &contacts->list[i] : deepest;
    float distance = clamp1(0.3f * (-deepest->gap - OVERLAP), 0, 0.1f);
    Vector move = to_world(&contacts->axes, deepest->normal) * distance;
    for (int axis = 0; axis < 3; axis++)
        body->position[axis] += (double)move[axis];
}

// In the map's border, the car and its velocity are swung round together, so that the tyres feel nothing.
// Returns the distance to the border.
static float turn_back(const BrGrid *land, BrBody *body) {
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

void meet_surroundings(const BrWorld *world, BrGroundState *memory, const BrHull *hull, BrBody *body,
                       bool grounded) {
    bool crowded = !is_plane(world) && !(memory->room > 0);
    if (crowded)
        memory->room = turn_back(&world->land, body);

    Contacts contacts; // not initialised whole: the list is long, and mostly stays empty
    contacts.world = world, contacts.hull = hull, contacts.body = body, contacts.count = 0;
    contacts.axes = axes_of(body->orientation);
    float travel = STEP * length(body->velocity);
    contacts.reach = CONTACT_MARGIN + 1.5f * (travel + STEP * length(body->spin) * length(hull->half_size));
    if (crowded)
        memory->room = lesser1(memory->room, find_obstacle_contacts(&contacts)) - travel;
    // A blow can drive the hull at ground that it was clear of.
    if (grounded || contacts.count)
        find_ground_contacts(&contacts,
                             !contacts.count && !memory->near_deck && all(memory->floor_z > 0.95f));
    if (!contacts.count)
        return;
    memory->impact = apply_impulses(&contacts, body);
    push_out(&contacts, body);
    memory->room = 0;
}
