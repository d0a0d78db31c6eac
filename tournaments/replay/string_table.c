#include "tournaments/replay/string_table.h"

#include <string.h>

/* -1 unless the text is a natural number as it would be printed. */
static int64_t read_natural(const char *bytes, size_t count) {
    if (count > 15 || (count > 1 && bytes[0] == '0')) {
        return -1;
    }
    int64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] < '0' || bytes[i] > '9') {
            return -1;
        }
        value = value * 10 + bytes[i] - '0';
    }
    return value;
}

int64_t spar_string_table_code(spar_string_interner *strings, const char *bytes, size_t count) {
    count = count ? strnlen(bytes, count) : 0;
    if (count == 0) {
        return 0;
    }
    int64_t natural = read_natural(bytes, count);
    return natural >= 0 ? natural + 1 : -1 - spar_string_interner_add(strings, bytes, count);
}

void spar_string_table_write(const spar_string_interner *strings, spar_text *out) {
    for (int i = 0; i < strings->count; i++) {
        spar_text_append(out, "", 1);
        spar_text_add(out, "%s", spar_string_interner_word(strings, i));
    }
}
