#include "core/util/encoding.h"

#include <jansson.h>
#include <string.h>

#include "core/util/error.h"
#include "core/util/platform.h"
#include "core/util/text.h"

/* iconv lets through code points beyond Unicode's last. jansson does not, but it takes a copy. */
enum { MOST_CHECKED_TWICE = 1 << 20 };

bool spar_is_utf8(const char *bytes, size_t count) {
    json_t *string = json_stringn(count ? bytes : "", count);
    json_decref(string);
    return string != NULL;
}

bool spar_is_control(const char *string) {
    const unsigned char *at = (const unsigned char *)string;
    return at[0] < ' ' || at[0] == 0x7f || (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0);
}

/* A mark gives the order of bytes. Without one, a zero byte gives UTF-16 away. */
static const char *unicode_form(const char *bytes, size_t count) {
    if (count >= 4 && (!memcmp(bytes, "\xff\xfe\0\0", 4) || !memcmp(bytes, "\0\0\xfe\xff", 4))) {
        return "UTF-32";
    }
    if (count >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        return "UTF-16";
    }
    if (count >= 2 && !bytes[0] != !bytes[1]) {
        return bytes[0] ? "UTF-16LE" : "UTF-16BE";
    }
    return "UTF-8";
}

bool spar_text_decode(const char *bytes, size_t count, spar_text *text, spar_error *error) {
    if (count >= 4 && (!memcmp(bytes, "PK\3\4", 4) || !memcmp(bytes, "\xd0\xcf\x11\xe0", 4))) {
        return SPAR_FAIL(error, "this is a workbook or an archive, not text");
    }
    const char *form = unicode_form(bytes, count);
    bool ok = spar_text_convert(form, bytes, count, text) &&
              (count > MOST_CHECKED_TWICE || spar_is_utf8(text->data, text->length));
    if (!ok && strcmp(form, "UTF-8") == 0 && !text->failed) {
        spar_text western = {0};
        spar_text_append(&western, bytes, count);
        spar_mask_foreign_words(western.data, western.length);
        spar_text_clear(text);
        ok = !western.failed && spar_text_convert("WINDOWS-1252", western.data, count, text);
        spar_text_free(&western);
    }
    if (text->failed) {
        return SPAR_FAIL_MEMORY(error);
    }
    if (memchr(text->data, 0, text->length)) {
        return SPAR_FAIL(error, "it holds a zero byte; if it is text, save it as UTF-8");
    }
    if (!ok) {
        return SPAR_FAIL(error, "it is not valid %s; save the file as UTF-8", form);
    }
    const char *mark = "\xef\xbb\xbf";
    const char *start = text->data;
    while (spar_string_starts(start, mark)) {
        start += strlen(mark);
    }
    text->length -= (size_t)(start - text->data);
    memmove(text->data, start, text->length + 1);
    return true;
}
