/* Preloaded into endlab by test_power_cut.py. It notes in the file SYNC_LOG what each fsync makes safe:
 *
 * file INODE BYTES PATH
 * name FOLDER_INODE INODE NAME      for each entry of a folder
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

int fsync(int file) {
    int log = open(getenv("SYNC_LOG"), O_WRONLY | O_CREAT | O_APPEND, 0600);
    char link[64], path[PATH_MAX] = "";
    struct stat about, about_entry;
    sprintf(link, "/proc/self/fd/%d", file);
    if (fstat(file, &about) != 0 || readlink(link, path, sizeof path - 1) < 0) abort();

    if (S_ISDIR(about.st_mode)) {
        DIR *folder = opendir(link);
        for (struct dirent *entry; (entry = readdir(folder));) {
            if (fstatat(file, entry->d_name, &about_entry, 0) != 0) continue;
            dprintf(log, "name %lu %lu %s\n", about.st_ino, about_entry.st_ino, entry->d_name);
        }
        closedir(folder);
    } else {
        dprintf(log, "file %lu %ld %s\n", about.st_ino, about.st_size, path);
    }

    close(log);
    return REAL(fsync)(file);
}
