#include "tournaments/replay/string_table.h"

#include <string.h>

#include "core/util/text.h"

/* -1 unless the text is a natural number as it would be printed. */
static int64_t read_natural(const char *bytes, size_t count) {
    int64_t value = count > 15 || (count > 1 && bytes[0] == '0') ? -1 : 0;
    for (size_t i = 0; i < count && value >= 0; i++) {
        value = bytes[i] >= '0' && bytes[i] <= '9' ? value * 10 + bytes[i] - '0' : -1;
    }
    return value;
}

int64_t spar_string_table_code(spar_string_interner *words, const char *bytes, size_t count) {
    count = count ? strnlen(bytes, count) : 0;
    if (count == 0) {
        return 0;
    }
    int64_t natural = read_natural(bytes, count);
    return natural >= 0 ? natural + 1 : -1 - spar_string_interner_add(words, bytes, count);
}

void spar_string_table_write(const spar_string_interner *words, spar_text *out) {
    if (words->count) {
        spar_text_append(out, "", 1);
        spar_text_append(out, words->words.data, words->words.length - 1);
    }
}
