/* Preloaded into endlab by test_changes.py. It counts the calls that take room on a disk, and spoils the Nth.
 *
 * FAULT_AT     N
 * FAULT        "once": that call fails. "full": so does every later one but a rename, as on a disk that stays full.
 *              "kill": the process dies before it.
 * FAULT_MARK   a file that is made when the Nth call is reached
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static atomic_int calls;

static int fails(int is_rename) {
    const char *fault = getenv("FAULT");
    int at = atoi(getenv("FAULT_AT"));
    int call = ++calls;

    if (call == at) {
        close(REAL(open64)(getenv("FAULT_MARK"), O_CREAT | O_WRONLY, 0600));
        if (strcmp(fault, "kill") == 0) kill(getpid(), SIGKILL);
    }

    int is_failing = call == at || (call > at && !is_rename && strcmp(fault, "full") == 0);
    if (is_failing) errno = ENOSPC;
    return is_failing;
}

static int is_new(const char *path) { return access(path, F_OK) != 0; }

ssize_t write(int file, const void *bytes, size_t count) {
    return file > 2 && fails(0) ? -1 : REAL(write)(file, bytes, count);
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);

    return flags & O_CREAT && is_new(path) && fails(0) ? -1 : REAL(open64)(path, flags, mode);
}

/* Thousands of runs would wait for the disk. test_power_cut.py checks the syncing. */
int fsync(int file) { return file < 0 ? -1 : 0; }

int mkdir(const char *path, mode_t mode) { return is_new(path) && fails(0) ? -1 : REAL(mkdir)(path, mode); }

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return fails(0) ? -1 : REAL(linkat)(from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to) { return !is_new(from) && fails(1) ? -1 : REAL(rename)(from, to); }
