// Preloaded into a test's process, it shows emulated evdev devices to an unmodified SDL, and hides real ones.
//
// EMULATED_DEVICES names a folder that stands in for /dev/input (input/) and /sys/class/input (sys/).
// A device is a FIFO of input events, input/eventN. The answer to each ioctl is the file answers/eventN/NN.
// What is sent to its motor is appended to answers/eventN/log. With answers/eventN/broken, the motor fails.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define MOVED(path) moved(path, (char[PATH_MAX]){0})
enum { MAX_FILES = 4096 };
int ioctl(int file, unsigned long request, ...);

static char node_of[MAX_FILES][16]; // empty for files that are not ours
static int effects;

static const char *moved(const char *path, char *buffer) {
    static const char *const places[][2] = {
        {"/dev/input", "input"}, {"/sys/class/input", "sys"}, {"/dev/hidraw", "hidden"}};
    for (int i = 0; i < 3; i++) {
        size_t length = strlen(places[i][0]);
        if (strncmp(path, places[i][0], length))
            continue;
        snprintf(buffer, PATH_MAX, "%s/%s%s", getenv("EMULATED_DEVICES"), places[i][1], path + length);
        return buffer;
    }
    return path;
}

static int ours(int file) { return file >= 0 && file < MAX_FILES && node_of[file][0]; }

static int open_answer(int file, const char *name, int flags) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/answers/%s/%s", getenv("EMULATED_DEVICES"), node_of[file], name);
    return REAL(open)(path, flags, 0644);
}

static int fail(int error) {
    errno = error;
    return -1;
}

static int unplugged(int file) {
    struct stat status;
    return fstat(file, &status) || !status.st_nlink;
}

static int to_motor(int file, const char *what, int a, int b, int c) {
    if (unplugged(file))
        return fail(ENODEV);
    int broken = open_answer(file, "broken", O_RDONLY);
    if (broken >= 0)
        return close(broken), fail(EIO);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int log = open_answer(file, "log", O_WRONLY | O_APPEND | O_CREAT);
    dprintf(log, "%ld.%09ld %s %d %d %d\n", now.tv_sec, now.tv_nsec, what, a, b, c);
    return close(log);
}

#define OPEN(name)                                                                                           \
    int name(const char *path, int flags, ...) {                                                             \
        va_list rest;                                                                                        \
        va_start(rest, flags);                                                                               \
        int mode = va_arg(rest, int), is_node = !strncmp(path, "/dev/input/event", 16);                      \
        va_end(rest);                                                                                        \
        int file = REAL(name)(MOVED(path), is_node ? (flags & ~O_ACCMODE) | O_RDWR : flags, mode);           \
        if (file >= 0 && file < MAX_FILES)                                                                   \
            snprintf(node_of[file], 16, "%s", is_node ? path + 11 : "");                                     \
        return file;                                                                                         \
    }

// SDL tells devices apart by their numbers, which FIFOs lack. Old builds call the __x entry points.
#define STAT(name, old_name)                                                                                 \
    int name(const char *path, struct name *status) {                                                        \
        int result = REAL(name)(MOVED(path), status);                                                        \
        if (!result && S_ISFIFO(status->st_mode))                                                            \
            status->st_rdev = status->st_ino;                                                                \
        return result;                                                                                       \
    }                                                                                                        \
    int old_name(int version, const char *path, struct name *status) {                                       \
        (void)version;                                                                                       \
        return name(path, status);                                                                           \
    }

#define SCANDIR(name, entry)                                                                                 \
    int name(const char *path, struct entry ***list, int (*filter)(const struct entry *),                    \
             int (*order)(const struct entry **, const struct entry **)) {                                   \
        return REAL(name)(MOVED(path), list, filter, order);                                                 \
    }

OPEN(open)
OPEN(open64)
STAT(stat, __xstat)
STAT(stat64, __xstat64)
SCANDIR(scandir, dirent)
SCANDIR(scandir64, dirent64)

DIR *opendir(const char *path) { return REAL(opendir)(MOVED(path)); }
int access(const char *path, int mode) { return REAL(access)(MOVED(path), mode); }
int inotify_add_watch(int file, const char *path, uint32_t mask) {
    return REAL(inotify_add_watch)(file, MOVED(path), mask);
}

int close(int file) {
    if (ours(file))
        node_of[file][0] = 0;
    return REAL(close)(file);
}

ssize_t read(int file, void *data, size_t size) {
    return ours(file) && unplugged(file) ? fail(ENODEV) : REAL(read)(file, data, size);
}

ssize_t write(int file, const void *data, size_t size) {
    if (!ours(file))
        return REAL(write)(file, data, size);
    const struct input_event *event = data;
    const char *what = event->code == FF_GAIN ? "gain" : event->code == FF_AUTOCENTER ? "autocentre" : "play";
    return to_motor(file, what, event->value, 0, 0) ? -1 : (ssize_t)size;
}

static int upload(int file, struct ff_effect *effect) {
    if (effect->id < 0)
        effect->id = effects++ % 16;
    if (effect->type == FF_RUMBLE)
        return to_motor(file, "rumble", effect->u.rumble.strong_magnitude, effect->u.rumble.weak_magnitude,
                        0);
    return to_motor(file, "level", effect->u.constant.level, effect->direction, effect->replay.length);
}

int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *data = va_arg(rest, void *);
    va_end(rest);
    if (!ours(file))
        return REAL(ioctl)(file, request, data);
    if (unplugged(file))
        return fail(ENODEV);
    if (_IOC_TYPE(request) != 'E')
        return fail(EINVAL);
    if ((unsigned)request == EVIOCSFF)
        return upload(file, data);
    if ((unsigned)request == EVIOCRMFF)
        return to_motor(file, "erase", 0, 0, 0);
    if (!(_IOC_DIR(request) & _IOC_READ))
        return 0;
    char name[3];
    snprintf(name, sizeof name, "%02x", (unsigned)_IOC_NR(request));
    memset(data, 0, _IOC_SIZE(request));
    int answer = open_answer(file, name, O_RDONLY);
    if (answer < 0)
        return 0;
    int size = (int)read(answer, data, _IOC_SIZE(request));
    close(answer);
    return size;
}
