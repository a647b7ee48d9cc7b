// Where the hull touches, or could within this step.
#pragma once

#include "ground/collide.h"

enum { MAX_CONTACTS = 64 };

typedef struct {
    Vector arm, normal; // body axes: from the centre of mass, and out of what is touched
    float gap;          // m; negative is overlap
    float friction;
} Touch;

typedef struct {
    const BrWorld *world;
    const BrHull *hull;
    const BrBody *body;
    Axes axes;
    float reach; // m: the most that a point of the hull can move in this step, whatever it hits
    int count;
    Touch list[MAX_CONTACTS];
} Contacts;

void find_ground_contacts(Contacts *contacts, bool underside_only);

// Returns how far the body can move before it might touch an obstacle.
float find_obstacle_contacts(Contacts *contacts);
