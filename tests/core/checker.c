// Makes a script's calls on the core, with no Python, and prints the checksums after each.
// The script comes on standard input: each Call is followed by `size` bytes.
#include "bristle.h"
#include <stdio.h>
#include <stdlib.h>

typedef enum { WORLD, MODEL, STATE, LATEST, RUN, PLACE, FIT_TYRES, REFIT, SETTLE_WEATHER } Kind;

typedef struct {
    int64_t kind, size;
    double x, y, z, heading, speed;
} Call;

static BrState state;
static BrSample latest;
static BrPage page;

int main(void) {
    BrSimulation sim = {.state = &state, .latest = &latest, .page = &page};
    for (Call call; fread(&call, sizeof call, 1, stdin) == 1;) {
        void *data = malloc((size_t)call.size + 1);
        if (fread(data, 1, (size_t)call.size, stdin) != (size_t)call.size)
            return 1;
        switch ((Kind)call.kind) {
        case WORLD:
            sim.world = data;
            continue;
        case MODEL:
            sim.model = data;
            continue;
        case STATE:
            state = *(BrState *)data;
            continue;
        case LATEST:
            latest = *(BrSample *)data;
            continue;
        case RUN:
            page.steps = 0;
            br_run(&sim, data, 1, call.size / (int64_t)sizeof(BrControls), NULL);
            break;
        case PLACE:
            br_place(&sim, call.x, call.y, call.z, (float)call.heading, (float)call.speed);
            break;
        case FIT_TYRES:
            br_fit_tyres(&sim);
            break;
        case REFIT:
            br_refit(&sim);
            break;
        case SETTLE_WEATHER:
            br_settle_weather(&state.weather);
            break;
        }
        free(data);
        printf("%llu ", (unsigned long long)br_checksum(&state));
        for (size_t i = 0; i < sizeof latest; i++)
            printf("%02x", ((unsigned char *)&latest)[i]);
        putchar('\n');
    }
    return 0;
}
