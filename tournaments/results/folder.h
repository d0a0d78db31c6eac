/* Decides whether a results folder is continued, moved aside or refused. Nothing is deleted. */
#ifndef SPAR_FOLDER_H
#define SPAR_FOLDER_H

#include <jansson.h>

#include "core/util/file.h"
#include "tournaments/util/lock.h"
#include "tournaments/util/system.h"

#define SPAR_JOURNAL_FILE "journal.bin"

typedef struct spar_folder {
    spar_path path;
    spar_lock *lock;    /* Or NULL. */
    json_t *previous;   /* The manifest of the run to continue, or NULL. */
    spar_path moved_to; /* Where an earlier run went, or "". */
    spar_error why_moved;
} spar_folder;

/* Makes the folder if need be, and locks it against other runs. Release it even if this fails. */
spar_exit spar_folder_claim(spar_folder *folder, const char *path, const json_t *manifest,
                            bool fresh, spar_error *error);
/* For a claimed folder whose run has turned out to differ, as `why_moved` says: moves it aside if
 * it is finished, and otherwise refuses it. */
spar_exit spar_folder_disown(spar_folder *folder, spar_error *error);
/* The same as claiming, without looking at what it holds. */
spar_exit spar_folder_lock(spar_folder *folder, const char *path, spar_error *error);
/* These are for a locked folder, and leave an empty one locked in its place. The second knows its
 * command's earlier folder by a JSON `file` in it that has `key`, and refuses any other. */
spar_exit spar_folder_move_aside(spar_folder *folder, spar_error *error);
spar_exit spar_folder_vacate(spar_folder *folder, const char *file, const char *key,
                             spar_error *error);
void spar_folder_release(spar_folder *folder);

#endif
