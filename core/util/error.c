#include "core/util/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/util/encoding.h"

/* Messages quote users' text, which must not break the line or steer the terminal. Cutting it to
 * length can split a character, and what is left of one could not go into JSON. */
static void make_printable(char *text) {
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        length = spar_utf8_length(text, left);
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
