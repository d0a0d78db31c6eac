#include "tournaments/util/string_interner.h"

#include "core/util/text.h"

int spar_string_interner_find(spar_string_interner *interner, const char *word, size_t size) {
    spar_text_clear(&interner->sought);
    spar_text_append(&interner->sought, word, size);
    spar_need(interner->sought.failed ? NULL : interner->sought.data);
    return interner->count ? (int)shgeti(interner->set, interner->sought.data) : -1;
}

int spar_string_interner_add(spar_string_interner *interner, const char *word, size_t size) {
    int number = spar_string_interner_find(interner, word, size);
    if (number >= 0) {
        return number;
    }
    spar_string_set_add(&interner->set, interner->sought.data);
    interner->bytes += size + 1;
    return interner->count++;
}

void spar_string_interner_free(spar_string_interner *interner) {
    shfree(interner->set);
    spar_text_free(&interner->sought);
    *interner = (spar_string_interner){0};
}
