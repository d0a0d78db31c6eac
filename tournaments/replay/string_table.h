/* Every string of a replay, once. */
#ifndef SPAR_STRING_TABLE_H
#define SPAR_STRING_TABLE_H

#include "tournaments/util/string_interner.h"

/* The number that stands for a string: 0 if it is empty, n + 1 if it spells the natural number n
 * (so that a count that rises is a small change), and otherwise minus its place from 1. */
int64_t spar_string_table_code(spar_string_interner *strings, const char *bytes, size_t count);
/* Adds each string after a NUL. */
void spar_string_table_write(const spar_string_interner *strings, spar_text *out);

#endif
