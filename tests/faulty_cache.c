/* Preloaded into endlab by test_cache.py.
 *
 * LOCKS    "nfs": an exclusive lock needs a file that is open for writing. "none": every lock fails.
 * CUT_AT   N: just before the Nth read of a pack, that pack is cut to nothing.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static atomic_int reads;

int flock(int file, int operation) {
    const char *locks = getenv("LOCKS") ?: "";
    int is_read_only = (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY;

    if (strcmp(locks, "none") == 0) {
        errno = ENOLCK;
        return -1;
    }
    if (strcmp(locks, "nfs") == 0 && operation & LOCK_EX && is_read_only) {
        errno = EBADF;
        return -1;
    }
    return REAL(flock)(file, operation);
}

ssize_t pread64(int file, void *bytes, size_t count, off64_t offset) {
    char link[64], path[PATH_MAX] = "";
    sprintf(link, "/proc/self/fd/%d", file);
    int is_pack = readlink(link, path, sizeof path - 1) > 0 && strstr(path, ".pack");

    if (is_pack && ++reads == atoi(getenv("CUT_AT") ?: "0") && truncate(path, 0) != 0) abort();
    return REAL(pread64)(file, bytes, count, offset);
}
