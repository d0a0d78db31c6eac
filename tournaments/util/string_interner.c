#include "tournaments/util/string_interner.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/hash.h"
#include "tournaments/util/system.h"

static size_t size_of(const spar_string_interner *interner, int number) {
    return interner->starts[number + 1] - interner->starts[number] - 1;
}

/* The slot that holds the word, or else the empty one where it belongs. */
static int *slot_of(const spar_string_interner *interner, const char *word, size_t size) {
    for (size_t place = spar_hash(word, size, 0);; place++) {
        int *slot = &interner->slots[place & (interner->capacity - 1)];
        if (!*slot || (size_of(interner, *slot - 1) == size &&
                       memcmp(spar_string_interner_word(interner, *slot - 1), word, size) == 0)) {
            return slot;
        }
    }
}

static void grow(spar_string_interner *interner) {
    interner->capacity = interner->capacity ? 2 * interner->capacity : 16;
    free(interner->slots);
    interner->slots = spar_new(interner->capacity, sizeof(int));
    interner->starts =
        spar_need(realloc(interner->starts, (interner->capacity / 2 + 1) * sizeof(size_t)));
    interner->starts[0] = 0;
    for (int i = 0; i < interner->count; i++) {
        *slot_of(interner, spar_string_interner_word(interner, i), size_of(interner, i)) = i + 1;
    }
}

int spar_string_interner_find(const spar_string_interner *interner, const char *word, size_t size) {
    return interner->count ? *slot_of(interner, word, size) - 1 : -1;
}

int spar_string_interner_add(spar_string_interner *interner, const char *word, size_t size) {
    if ((size_t)interner->count == interner->capacity / 2) {
        grow(interner);
    }
    int *slot = slot_of(interner, word, size);
    if (!*slot) {
        spar_text_append(&interner->words, word, size);
        spar_text_append(&interner->words, "", 1);
        spar_need(interner->words.failed ? NULL : interner->words.data);
        *slot = ++interner->count;
        interner->starts[interner->count] = interner->words.length;
    }
    return *slot - 1;
}

void spar_string_interner_free(spar_string_interner *interner) {
    spar_text_free(&interner->words);
    free(interner->starts);
    free(interner->slots);
    *interner = (spar_string_interner){0};
}
