/* A command line as a POSIX shell splits it, with quotes and backslashes but no expansion. */
#ifndef SPAR_CORE_SHELL_WORDS_H
#define SPAR_CORE_SHELL_WORDS_H

#include <jansson.h>

#include "spar/base.h"

/* A list of strings, or NULL. `line` is UTF-8. */
json_t *spar_shell_split(const char *line, spar_error *error);

/* What follows the character, the escape or the whole quotation that starts at `at`. */
const char *spar_shell_skip(const char *at);

#endif
