/* Every string of a film, once. */
#ifndef SPAR_WORDS_H
#define SPAR_WORDS_H

#include "tournaments/system/lexicon.h"

/* The number that stands for a string: 0 if it is empty, n + 1 if it spells the natural number n
 * (so that a count that rises is a small change), and otherwise minus its place from 1. */
int64_t spar_words_code(spar_lexicon *words, const char *bytes, size_t count);
/* Adds each word after a NUL. */
void spar_words_write(const spar_lexicon *words, spar_text *out);

#endif
