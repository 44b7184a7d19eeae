// Preloaded, it spoils one of the writes, syncs and renames that all processes together make
// beneath the folder FAULT_FOLDER. The file FAULT_COUNT grows by a byte for each, and at number
// FAULT_AT comes the FAULT: "kill", "full" for that write and all later ones, or "sync".
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum operation { writing, syncing, renaming };

static long next_number(void) {
    const int counter = open(getenv("FAULT_COUNT"), O_WRONLY | O_APPEND | O_CREAT, 0600);
    syscall(SYS_write, counter, ".", 1);
    const long number = lseek(counter, 0, SEEK_CUR);
    close(counter);
    return number;
}

static bool fails(enum operation operation, const char* path) {
    const char* folder = getenv("FAULT_FOLDER");
    const char* fault = getenv("FAULT");
    const bool kills = strcmp(fault, "kill") == 0;
    const bool fills = strcmp(fault, "full") == 0;
    if (strncmp(path, folder, strlen(folder)) != 0 || (!kills && fills == (operation == syncing))) {
        return false;
    }
    const long past = next_number() - strtol(getenv("FAULT_AT"), NULL, 10);
    if (kills && past == 0) {
        raise(SIGKILL);
    }
    errno = fills ? ENOSPC : EIO;
    return past == 0 || (fills && past > 0);
}

static bool fails_on(enum operation operation, int fd) {
    char link[32];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && fails(operation, path);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names
ssize_t write(int fd, const void* bytes, size_t size) {
    return fails_on(writing, fd) ? -1 : syscall(SYS_write, fd, bytes, size);
}

ssize_t pwrite64(int fd, const void* bytes, size_t size, off64_t offset) {
    return fails_on(writing, fd) ? -1 : syscall(SYS_pwrite64, fd, bytes, size, offset);
}

int fsync(int fd) {
    return fails_on(syncing, fd) ? -1 : 0;
}

int fdatasync(int fd) {
    return fsync(fd);
}

int rename(const char* from, const char* to) {
    char path[PATH_MAX];
    return realpath(from, path) != NULL && fails(renaming, path)
               ? -1
               : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
