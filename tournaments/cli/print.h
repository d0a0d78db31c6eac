/* Output for people and for scripts. */
#ifndef SPAR_PRINT_H
#define SPAR_PRINT_H

#include <jansson.h>

#include "spar/base.h"

/* Prints the value on standard output and releases it. */
void spar_print_json(json_t *value);

/* Lines up rows whose cells are split by tabs, prints them and frees the text. `alignment` has an
 * 'l' or an 'r' for each column; any further columns go to the right. */
void spar_print_table(spar_text *rows, const char *indent, const char *alignment);

/* Adds a word as a shell needs it typed. */
void spar_shell_word(spar_text *out, const char *word);

/* Prints each string of a list, which may be NULL, on a line of its own. */
void spar_print_lines(const json_t *lines, const char *indent);

#endif
