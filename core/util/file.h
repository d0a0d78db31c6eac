/* Paths, and reading files. */
#ifndef SPAR_CORE_FILE_H
#define SPAR_CORE_FILE_H

#include <limits.h>

#include "core/util/platform.h"

enum { SPAR_MAX_FILE_BYTES = 16 << 20 };

typedef struct spar_path {
    char text[SPAR_PATH_BYTES];
} spar_path;

/* `name` as seen from `folder`. A result too long for the system is cut, and then opens nothing. */
spar_path spar_path_join(const char *folder, const char *name);
spar_path spar_path_folder(const char *path);
/* The last part, without its extension. */
spar_path spar_path_stem(const char *path);
/* The path unchanged if it does not exist. */
spar_path spar_path_absolute(const char *path);
bool spar_path_has_folder(const char *path);
bool spar_path_is_lua(const char *path);

/* Adds a file's bytes as they are. Errors name the file. */
bool spar_file_read_bytes(const char *path, size_t limit, spar_text *bytes, spar_error *error);

#endif
