// Preloaded into a game: prints the process's CPU time, in seconds, at each frame.
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

void glXSwapBuffers(void *display, unsigned long drawable) {
    ((void (*)(void *, unsigned long))dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glXSwapBuffers"))(display,
                                                                                                drawable);
    printf("frame %f\n", (double)clock() / CLOCKS_PER_SEC);
    fflush(stdout);
}
