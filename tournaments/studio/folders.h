/* The folders that the studio was given, and what it finds in them. */
#ifndef SPAR_STUDIO_FOLDERS_H
#define SPAR_STUDIO_FOLDERS_H

#include <jansson.h>

#include "core/util/file.h"

typedef struct spar_studio_folders {
    spar_path home;   /* The designer's own. */
    spar_path out;    /* Where the studio's runs and games go. It need not exist yet. */
    spar_path shelf;  /* One more that holds results, or "". */
    bool is_checkout; /* Then its tests and sources are not the designer's files. */
    json_t *sources;  /* The games, sheets and JSON files that the last survey found. */
} spar_studio_folders;

/* Fails unless the path exists and, with every link followed, lies in one of them. The message is
 * the same for one that is missing, so that it tells nothing of what lies outside. */
bool spar_studio_holds(const spar_studio_folders *folders, const char *path, spar_error *error);

/* An object of lists: `games` in Lua, `tournaments`, `agents`, `runs`, `reports` and `recordings`.
 * Each item has a `path` and the `time` of its last change. */
json_t *spar_studio_survey(spar_studio_folders *folders);

/* A number that changes when one of the sources is saved, or one of these further files. */
uint64_t spar_studio_stamp(const spar_studio_folders *folders, const char *const *more);

/* Makes the folder NAME-N in `out`, with the next number that is free. */
bool spar_studio_new_folder(const spar_studio_folders *folders, const char *name, spar_path *path,
                            spar_error *error);

#endif
