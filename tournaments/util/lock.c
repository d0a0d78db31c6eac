#include "tournaments/util/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/error.h"
#include "core/util/file.h"
#include "tournaments/util/system.h"

struct spar_lock {
    spar_path path;
    int folder; /* Descriptors. The second is -1 where no file could be made. */
    int file;
    spar_lock *next;
};

/* Any code that writes by a path has to be able to ask about it. */
static spar_lock *held;

bool spar_is_open_at(int descriptor, int folder, const char *path) {
    struct stat open;
    struct stat named;
    return fstat(descriptor, &open) == 0 && fstatat(folder, path, &named, 0) == 0 &&
           open.st_dev == named.st_dev && open.st_ino == named.st_ino;
}

static bool has_own_file(const spar_lock *lock) {
    return lock->file >= 0 && spar_is_open_at(lock->file, lock->folder, SPAR_LOCK_FILE);
}

static bool is_in_place(const spar_lock *lock) {
    return spar_is_open_at(lock->folder, AT_FDCWD, lock->path.text) &&
           (lock->file < 0 || has_own_file(lock));
}

static void close_lock(spar_lock *lock) {
    if (lock->file >= 0) {
        close(lock->file);
    }
    if (lock->folder >= 0) {
        close(lock->folder);
    }
    lock->file = lock->folder = -1;
}

spar_lock *spar_lock_take(const char *folder) {
    spar_lock lock = {spar_path_join(".", folder), open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                      .next = held};
    if (lock.folder < 0) {
        return NULL;
    }
    lock.file = openat(lock.folder, SPAR_LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool is_taken = lock.file >= 0 && fcntl(lock.file, F_OFD_SETLK, &whole) != 0 &&
                    (errno == EAGAIN || errno == EACCES);
    /* The last holder removes the file as it leaves, and a lock on that one would be no lock. */
    if (is_taken || !is_in_place(&lock)) {
        close_lock(&lock);
        errno = EWOULDBLOCK;
        return NULL;
    }
    held = memcpy(spar_new(1, sizeof lock), &lock, sizeof lock);
    return held;
}

void spar_lock_release(spar_lock *lock) {
    if (!lock) {
        return;
    }
    spar_lock **link = &held;
    while (*link != lock) {
        link = &(*link)->next;
    }
    *link = lock->next;
    if (has_own_file(lock)) {
        unlinkat(lock->folder, SPAR_LOCK_FILE, 0);
    }
    close_lock(lock);
    free(lock);
}

bool spar_lock_check(const char *path, spar_error *error) {
    for (const spar_lock *lock = held; lock; lock = lock->next) {
        size_t length = strlen(lock->path.text);
        bool is_inside = strncmp(path, lock->path.text, length) == 0 &&
                         (path[length] == '/' || path[length] == '\0');
        if (is_inside && !is_in_place(lock)) {
            return SPAR_FAIL(error, "%s: it was removed or moved while spar was writing to it",
                             lock->path.text);
        }
    }
    return true;
}

void spar_lock_forget_all(void) {
    for (; held; held = held->next) {
        close_lock(held);
    }
}
