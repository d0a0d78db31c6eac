/* One writer for each folder. The lock is a record lock on a file in the folder, since that is the
 * kind that NFS keeps across hosts. The system drops it when its holder dies, so none is stale. */
#ifndef SPAR_LOCK_H
#define SPAR_LOCK_H

#include "spar/base.h"

#define SPAR_LOCK_FILE ".lock"

typedef struct spar_lock spar_lock;

/* NULL, with errno set, if it is no folder, or EWOULDBLOCK if another has the lock. A folder that
 * is read-only, or on a file system without locks, is no reason to refuse. */
spar_lock *spar_lock_take(const char *folder);

/* Takes NULL too. */
void spar_lock_release(spar_lock *lock);

/* Fails if the path lies in a folder that this process locked, and that has since been removed or
 * replaced. What is at the path now is somebody else's. */
bool spar_lock_check(const char *path, spar_error *error);

/* Whether a path, from the open `folder` or AT_FDCWD, still names what a descriptor has open. */
bool spar_is_open_at(int descriptor, int folder, const char *path);

/* For a forked child, which must not keep its parent's locks alive. */
void spar_lock_forget_all(void);

#endif
