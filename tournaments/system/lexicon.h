/* Numbers strings in the order in which they are first seen. It takes about 24 bytes beside each,
 * so it serves for millions, where a JSON object would not. */
#ifndef SPAR_LEXICON_H
#define SPAR_LEXICON_H

#include "spar/base.h"

/* Start from zeros. */
typedef struct spar_lexicon {
    int count;
    spar_text words; /* Each ended by a NUL. */
    size_t *starts;  /* One more than there are words. */
    int *slots;      /* A word's number plus one, or 0. */
    size_t capacity;
} spar_lexicon;

/* The word's number, or -1. */
int spar_lexicon_find(const spar_lexicon *lexicon, const char *word, size_t size);
/* The word's number, which is the last if it is new. */
int spar_lexicon_add(spar_lexicon *lexicon, const char *word, size_t size);
void spar_lexicon_free(spar_lexicon *lexicon);

/* Good until another word is added. */
static inline const char *spar_lexicon_word(const spar_lexicon *lexicon, int number) {
    return lexicon->words.data + lexicon->starts[number];
}

#endif
