#include "core/util/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/platform.h"

char *spar_text_reserve(spar_text *text, size_t count) {
    if (text->failed) {
        return NULL;
    }
    if (!text->data || count >= text->capacity - text->length) {
        size_t capacity = (text->length + count) * 3 / 2 + 64;
        char *data = realloc(text->data, capacity);
        if (!data) {
            text->failed = true;
            return NULL;
        }
        data[text->length] = '\0';
        text->data = data;
        text->capacity = capacity;
    }
    return text->data + text->length;
}

void spar_text_append(spar_text *text, const void *bytes, size_t count) {
    char *end = spar_text_reserve(text, count);
    if (end && count) {
        memcpy(end, bytes, count);
        end[count] = '\0';
        text->length += count;
    }
}

void spar_text_add_list(spar_text *text, const char *format, va_list arguments) {
    /* The scenes of a long match format millions of short strings, which take one pass this way. */
    char brief[128];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(brief, sizeof brief, format, again);
    va_end(again);
    if (length >= 0 && (size_t)length < sizeof brief) {
        spar_text_append(text, brief, (size_t)length);
        return;
    }
    char *end = length < 0 ? NULL : spar_text_reserve(text, (size_t)length);
    if (end) {
        vsnprintf(end, (size_t)length + 1, format, arguments);
        text->length += (size_t)length;
    }
}

void spar_text_add(spar_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    spar_text_add_list(text, format, arguments);
    va_end(arguments);
}

void spar_text_clear(spar_text *text) {
    text->length = 0;
    if (text->data) {
        text->data[0] = '\0';
    }
}

void spar_text_free(spar_text *text) {
    free(text->data);
    *text = (spar_text){0};
}

const char *spar_text_string(const spar_text *text) {
    return text->data ? text->data : "";
}

bool spar_string_starts(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

bool spar_string_ends(const char *string, const char *end) {
    size_t length = strlen(string);
    return length >= strlen(end) && strcasecmp(string + length - strlen(end), end) == 0;
}

bool spar_is_name_char(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           (unsigned char)c >= 0x80;
}

bool spar_is_name(const char *string) {
    const char *end = string;
    while (spar_is_name_char(*end)) {
        end++;
    }
    return end > string && !*end;
}

const char *spar_number_read(const char *string, double *value) {
    const char *end = spar_strtod(string, value);
    /* strtod also takes spaces, hexadecimal, "inf" and "nan". */
    bool decimal =
        end && end > string && (size_t)(end - string) <= strspn(string, "+-.0123456789eE");
    return decimal && isfinite(*value) ? end : NULL;
}

/* After a mismatch only the latest "*" needs to take one more byte. */
bool spar_wildcard_matches(const char *pattern, const char *string) {
    const char *after_star = NULL;
    const char *taken = NULL;
    while (*string) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = string;
        } else if (*pattern == *string) {
            pattern++;
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
