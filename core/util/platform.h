/* All that libspar asks of the system beyond C17. platform_posix.c and platform_windows.c have it.
 */
#ifndef SPAR_CORE_PLATFORM_H
#define SPAR_CORE_PLATFORM_H

#include <stdio.h>

#include "spar/base.h"

#ifdef _WIN32
#define SPAR_PATH_SEPARATORS "/\\"
#else
#define SPAR_PATH_SEPARATORS "/"
#endif

enum { SPAR_PATH_BYTES = 4096 };

/* Paths are UTF-8. This opens one to read its bytes, or sets errno. */
FILE *spar_file_open(const char *path);
bool spar_path_is_file(const char *path);
/* False if nothing is there. */
bool spar_path_resolve(const char *path, char absolute[SPAR_PATH_BYTES]);
/* The length of the "C:" that it starts with, or 0. */
size_t spar_path_drive(const char *path);

/* Zeroed pages, or NULL. */
void *spar_pages_new(size_t size);
void spar_pages_protect(void *pages, size_t size, bool is_read_only);
void spar_pages_free(void *pages, size_t size);
/* Memory for free(), of a multiple of `line` bytes. It starts on one where the system can do that.
 */
void *spar_alloc_lines(size_t line, size_t size);

/* strtod as in the C locale, whichever the host has set. It returns the end, or NULL. */
const char *spar_strtod(const char *string, double *value);

/* Fills an empty text with UTF-8, and returns whether all of the bytes became that. The encodings
 * are "UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252", and with a mark "UTF-16" and "UTF-32". */
bool spar_text_convert(const char *encoding, const char *bytes, size_t count, spar_text *text);

#endif
