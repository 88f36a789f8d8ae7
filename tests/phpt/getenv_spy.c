/* Names each variable that is read off the main thread. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

char *getenv(const char *name) {
    if (gettid() != getpid()) dprintf(1, "read %s\n", name);
    return ((char *(*)(const char *))dlsym(RTLD_NEXT, "getenv"))(name);
}

/* The resolver's own getenv is inside the C library, out of reach: the first lookup stands for it. */
int getaddrinfo(const char *host, const char *service, const void *hints, void *found) {
    static int is_warm;
    if (!is_warm && gettid() != getpid()) dprintf(1, "first lookup\n");
    is_warm = 1;
    return ((int (*)(const char *, const char *, const void *, void *))dlsym(RTLD_NEXT, "getaddrinfo"))(host, service, hints, found);
}
