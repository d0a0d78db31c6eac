#include "tournaments/system/lexicon.h"

#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "tournaments/system/system.h"

static size_t size_of(const spar_lexicon *lexicon, int number) {
    return lexicon->starts[number + 1] - lexicon->starts[number] - 1;
}

/* The slot that holds the word, or else the empty one where it belongs. */
static int *slot_of(const spar_lexicon *lexicon, const char *word, size_t size) {
    for (size_t place = spar_hash(word, size, 0);; place++) {
        int *slot = &lexicon->slots[place & (lexicon->capacity - 1)];
        if (!*slot || (size_of(lexicon, *slot - 1) == size &&
                       memcmp(spar_lexicon_word(lexicon, *slot - 1), word, size) == 0)) {
            return slot;
        }
    }
}

static void grow(spar_lexicon *lexicon) {
    lexicon->capacity = lexicon->capacity ? 2 * lexicon->capacity : 16;
    free(lexicon->slots);
    lexicon->slots = spar_new(lexicon->capacity, sizeof(int));
    lexicon->starts =
        spar_need(realloc(lexicon->starts, (lexicon->capacity / 2 + 1) * sizeof(size_t)));
    lexicon->starts[0] = 0;
    for (int i = 0; i < lexicon->count; i++) {
        *slot_of(lexicon, spar_lexicon_word(lexicon, i), size_of(lexicon, i)) = i + 1;
    }
}

int spar_lexicon_find(const spar_lexicon *lexicon, const char *word, size_t size) {
    return lexicon->count ? *slot_of(lexicon, word, size) - 1 : -1;
}

int spar_lexicon_add(spar_lexicon *lexicon, const char *word, size_t size) {
    if ((size_t)lexicon->count == lexicon->capacity / 2) {
        grow(lexicon);
    }
    int *slot = slot_of(lexicon, word, size);
    if (!*slot) {
        spar_text_append(&lexicon->words, word, size);
        spar_text_append(&lexicon->words, "", 1);
        spar_need(lexicon->words.failed ? NULL : lexicon->words.data);
        *slot = ++lexicon->count;
        lexicon->starts[lexicon->count] = lexicon->words.length;
    }
    return *slot - 1;
}

void spar_lexicon_free(spar_lexicon *lexicon) {
    spar_text_free(&lexicon->words);
    free(lexicon->starts);
    free(lexicon->slots);
    *lexicon = (spar_lexicon){0};
}
