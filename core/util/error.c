#include "core/util/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/util/encoding.h"

/* The bytes of the character that a string starts with, or 0 if it is not UTF-8. */
static size_t character_length(const char *text, size_t left) {
    if ((unsigned char)*text < 0x80) {
        return 1;
    }
    for (size_t length = 2; length <= 4 && length <= left; length++) {
        if (spar_is_utf8(text, length)) {
            return length;
        }
    }
    return 0;
}

/* Messages quote users' text, which must not break the line or steer the terminal. Cutting it to
 * length can split a character, and what is left of one could not go into JSON. */
static void make_printable(char *text) {
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        length = character_length(text, left);
        if (!length) {
            *text = '?';
            length = 1;
        } else if (spar_is_control(text)) {
            memset(text, ' ', length);
        }
    }
}

void spar_error_set(spar_error *error, const char *format, ...) {
    spar_error next;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    make_printable(next.message);
    *error = next;
}

void spar_error_locate(spar_error *error, const char *format, ...) {
    char location[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(location, sizeof location, format, arguments);
    va_end(arguments);
    spar_error_set(error, "%s: %s", location, error->message);
}
