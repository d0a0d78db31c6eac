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

/* The same, indented under a title. An empty table gets no title. */
void spar_print_section(const char *title, spar_text *table, const char *alignment);

/* These add a word or the command, as a shell needs it typed. */
void spar_shell_word(spar_text *out, const char *word);
void spar_shell_replay(spar_text *out, const char *folder, int64_t match_id);

/* Ends a line on standard error with the command that compares two folders. */
void spar_print_compare_hint(const char *before, const char *after);

/* Prints each string of a list, which may be NULL, on a line of its own. */
void spar_print_lines(const json_t *lines, const char *indent);

/* Adds "<before> to <after>" for a parameter's two values, with "(none)" for NULL. */
void spar_add_change(spar_text *out, const json_t *before, const json_t *after);
/* Adds " (low to high)", unless either is not finite or they are equal. */
void spar_add_bounds(spar_text *out, double low, double high);

/* Says where a folder's report is, in `json` if that is given, or else warns that it has none. */
void spar_print_report_path(const char *folder, bool is_written, const spar_error *error,
                            json_t *json);

#endif
