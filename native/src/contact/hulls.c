// One hull's box against another's. Of their six face normals, the one along which they are furthest apart
// is the contact's normal, and its face is the reference. The other box's face that looks most towards it is
// clipped to the reference face's edges, and the corners of what is left are the contact points.
#include "contact/query.h"

enum { MOST_CORNERS = 8 }; // of a rectangle that four edges have clipped

// One hull's box, as seen from the centre of another's, in that one's axes.
typedef struct {
    Vector centre;
    Vector edges[3]; // from the centre to the middle of a face
} Box;

typedef struct {
    int reference, incident; // bodies
    Box box;                 // the incident body's
    int axis;                // of the reference face
    float separation;        // m
} FacePair;

typedef struct {
    Vector corners[MOST_CORNERS];
    int count;
} Polygon;

static Box box_seen_from(const Body *viewer, const Body *body) {
    Vector half = body->hull->half_size;
    Vector centre = between(viewer->state, body->state) + to_world(&body->axes, body->hull->centre);
    return (Box){to_body(&viewer->axes, centre) - viewer->hull->centre,
                 {to_body(&viewer->axes, body->axes.forward * half.x),
                  to_body(&viewer->axes, body->axes.left * half.y),
                  to_body(&viewer->axes, body->axes.up * half.z)}};
}

static FacePair furthest_face(const Island *island, int reference, int incident) {
    const Body *viewer = island->bodies + reference;
    Box box = box_seen_from(viewer, island->bodies + incident);
    Vector extent = magnitude(box.edges[0]) + magnitude(box.edges[1]) + magnitude(box.edges[2]);
    Vector apart = magnitude(box.centre) - viewer->hull->half_size - extent;
    int axis = apart.y > apart.x ? 1 : 0;
    axis = apart.z > apart[axis] ? 2 : axis;
    return (FacePair){reference, incident, box, axis, apart[axis]};
}

static Polygon face_towards(const Box *box, Vector direction) {
    int best = 0;
    float facing[3];
    for (int i = 0; i < 3; i++) {
        facing[i] = dot(box->edges[i], direction) / length(box->edges[i]);
        best = magnitude1(facing[i]) > magnitude1(facing[best]) ? i : best;
    }
    Vector middle = box->centre + (facing[best] < 0 ? -box->edges[best] : box->edges[best]);
    Vector u = box->edges[(best + 1) % 3], v = box->edges[(best + 2) % 3];
    return (Polygon){{middle + u + v, middle + u - v, middle - u - v, middle - u + v}, 4};
}

// What lies no further than `limit` along an axis, one way (Sutherland-Hodgman).
static Polygon clipped(const Polygon *polygon, int axis, float way, float limit) {
    Polygon kept = {.count = 0};
    for (int i = 0; i < polygon->count; i++) {
        Vector from = polygon->corners[i], to = polygon->corners[(i + 1) % polygon->count];
        float from_past = way * from[axis] - limit, to_past = way * to[axis] - limit;
        if (from_past <= 0 && kept.count < MOST_CORNERS)
            kept.corners[kept.count++] = from;
        if ((from_past <= 0) != (to_past <= 0) && kept.count < MOST_CORNERS)
            kept.corners[kept.count++] = mix(from, to, from_past / (from_past - to_past));
    }
    return kept;
}

void find_hull_contacts(Island *island, int one, int other) {
    FacePair pair = furthest_face(island, one, other), reversed = furthest_face(island, other, one);
    if (reversed.separation > pair.separation)
        pair = reversed;
    const Body *reference = island->bodies + pair.reference, *incident = island->bodies + pair.incident;
    float reach = reach_of(reference->hull, reference->state) + reach_of(incident->hull, incident->state);
    if (pair.separation >= reach)
        return;

    Vector half = reference->hull->half_size, normal = 0;
    normal[pair.axis] = pair.box.centre[pair.axis] < 0 ? -1 : 1;
    Polygon face = face_towards(&pair.box, -normal);
    for (int turn = 1; turn < 3; turn++) {
        int side = (pair.axis + turn) % 3;
        face = clipped(&face, side, 1, half[side]);
        face = clipped(&face, side, -1, half[side]);
    }
    for (int i = 0; i < face.count; i++) {
        float gap = dot(face.corners[i], normal) - half[pair.axis];
        if (gap < reach)
            add_point(island, (ContactPoint){.arm = reference->hull->centre + face.corners[i],
                                             .normal = -normal,
                                             .gap = gap,
                                             .friction = OBSTACLE_FRICTION,
                                             .first = pair.reference,
                                             .second = pair.incident});
    }
}
