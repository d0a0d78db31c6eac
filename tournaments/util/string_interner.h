/* Numbers strings in the order in which they are first seen. */
#ifndef SPAR_STRING_INTERNER_H
#define SPAR_STRING_INTERNER_H

#include "tournaments/util/containers.h"

/* Start from zeros. */
typedef struct spar_string_interner {
    int count;
    size_t bytes; /* Of all the words, each with its NUL. */
    spar_string_set *set;
    spar_text sought; /* With the NUL that stb_ds needs. */
} spar_string_interner;

/* The word's number, or -1. */
int spar_string_interner_find(spar_string_interner *interner, const char *word, size_t size);
/* The word's number, which is the last if it is new. */
int spar_string_interner_add(spar_string_interner *interner, const char *word, size_t size);
void spar_string_interner_free(spar_string_interner *interner);

static inline const char *spar_string_interner_word(const spar_string_interner *interner,
                                                    int number) {
    return interner->set[number].key;
}

#endif
