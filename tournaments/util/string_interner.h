/* Numbers strings in the order in which they are first seen. It takes about 24 bytes beside each,
 * so it serves for millions, where a JSON object would not. */
#ifndef SPAR_STRING_INTERNER_H
#define SPAR_STRING_INTERNER_H

#include "spar/base.h"

/* Start from zeros. */
typedef struct spar_string_interner {
    int count;
    spar_text words; /* Each ended by a NUL. */
    size_t *starts;  /* One more than there are words. */
    int *slots;      /* A word's number plus one, or 0. */
    size_t capacity;
} spar_string_interner;

/* The word's number, or -1. */
int spar_string_interner_find(const spar_string_interner *interner, const char *word, size_t size);
/* The word's number, which is the last if it is new. */
int spar_string_interner_add(spar_string_interner *interner, const char *word, size_t size);
void spar_string_interner_free(spar_string_interner *interner);

/* Good until another word is added. */
static inline const char *spar_string_interner_word(const spar_string_interner *interner,
                                                    int number) {
    return interner->words.data + interner->starts[number];
}

#endif
