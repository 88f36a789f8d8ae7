// Preloaded, this makes the disk misbehave in the way that DISK_FAULT names.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *fault = "", *folder = "";

__attribute__((constructor)) static void read_settings(void) {
    fault = strdup(getenv("DISK_FAULT") ?: "");
    folder = strdup(getenv("HAZARD_FOLDER") ?: ".");
}

int flock(int descriptor, int operation) {
    if (strcmp(fault, "flock always succeeds") == 0) return 0;
    if (strcmp(fault, "flock is refused") == 0) return errno = ENOLCK, -1;
    return ((int (*)(int, int))dlsym(RTLD_NEXT, "flock"))(descriptor, operation);
}

// Only SQLite syncs. It makes the file `syncing`, and stays in its transaction until that is deleted.
static int sync_slowly(const char *name, int descriptor) {
    static int has_stalled;
    if (strcmp(fault, "the first sync stalls") == 0 && !has_stalled++) {
        int directory = open(folder, O_RDONLY);
        close(openat(directory, "syncing", O_CREAT | O_WRONLY, 0600));
        while (faccessat(directory, "syncing", F_OK, 0) == 0) usleep(1000);
        close(directory);
    }
    return ((int (*)(int))dlsym(RTLD_NEXT, name))(descriptor);
}

int fsync(int descriptor) { return sync_slowly("fsync", descriptor); }

int fdatasync(int descriptor) { return sync_slowly("fdatasync", descriptor); }
