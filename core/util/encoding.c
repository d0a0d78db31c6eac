#include "core/util/encoding.h"

#include <iconv.h>
#include <string.h>

#include "core/util/error.h"
#include "core/util/text.h"

size_t spar_utf8_length(const char *bytes, size_t left) {
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80) {
        return 1;
    }
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc2 || at[0] > 0xf4 || length > left) {
        return 0;
    }
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3fU);
    }
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= lowest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

bool spar_is_utf8(const char *bytes, size_t count) {
    for (size_t at = 0; at < count;) {
        size_t length = spar_utf8_length(bytes + at, count - at);
        if (!length) {
            return false;
        }
        at += length;
    }
    return true;
}

bool spar_is_control(const char *string) {
    const unsigned char *at = (const unsigned char *)string;
    return at[0] < ' ' || at[0] == 0x7f || (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0);
}

/* The line of the first byte that is not UTF-8, if some other character beyond ASCII is. Else 0. */
static int mixed_line(const char *bytes, size_t count) {
    int line = 1;
    int first_stray = 0;
    bool has_utf8 = false;
    for (size_t at = 0, length; at < count; at += length ? length : 1) {
        length = spar_utf8_length(bytes + at, count - at);
        has_utf8 |= length > 1;
        first_stray = !length && !first_stray ? line : first_stray;
        line += bytes[at] == '\n';
    }
    return has_utf8 ? first_stray : 0;
}

static bool begins(const char *bytes, size_t count, const char *mark, size_t length) {
    return count >= length && memcmp(bytes, mark, length) == 0;
}

static const char *guess_encoding(const char *bytes, size_t count) {
    if (begins(bytes, count, "\xff\xfe\0\0", 4) || begins(bytes, count, "\0\0\xfe\xff", 4)) {
        return "UTF-32";
    }
    if (begins(bytes, count, "\xff\xfe", 2) || begins(bytes, count, "\xfe\xff", 2)) {
        return "UTF-16";
    }
    /* Without a mark, UTF-16 shows in the zero half of its first character. */
    if (count >= 2 && !bytes[0] != !bytes[1]) {
        return bytes[0] ? "UTF-16LE" : "UTF-16BE";
    }
    return spar_is_utf8(bytes, count) ? "UTF-8" : "WINDOWS-1252";
}

static bool convert(const char *encoding, const char *bytes, size_t count, spar_text *text,
                    spar_error *error) {
    size_t room = 3 * count;
    char *out = spar_text_reserve(text, room);
    if (!out) {
        return SPAR_FAIL_MEMORY(error);
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return SPAR_FAIL(error, "this system cannot read %s; save the file as UTF-8", encoding);
    }
    char *in = (char *)bytes;
    size_t left = count;
    bool ok = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *out = '\0';
    text->length = (size_t)(out - text->data);
    return ok || SPAR_FAIL(error, "byte %zu is not valid %s; save the file as UTF-8",
                           count - left + 1, encoding);
}

bool spar_text_decode(const char *bytes, size_t count, spar_text *text, spar_error *error) {
    if (begins(bytes, count, "PK\3\4", 4) || begins(bytes, count, "\xd0\xcf\x11\xe0", 4)) {
        return SPAR_FAIL(error, "this is a workbook or an archive, not text; save it as CSV");
    }
    const char *encoding = guess_encoding(bytes, count);
    bool plain = strcmp(encoding, "UTF-8") == 0;
    int stray = strcmp(encoding, "WINDOWS-1252") == 0 ? mixed_line(bytes, count) : 0;
    if (stray && !memchr(bytes, 0, count)) {
        return SPAR_FAIL(error,
                         "line %d: not UTF-8, though other text in the file is; type it "
                         "again and save the file as UTF-8",
                         stray);
    }
    while (plain && begins(bytes, count, "\xef\xbb\xbf", 3)) {
        bytes += 3;
        count -= 3;
    }
    size_t start = text->length;
    if (plain) {
        spar_text_append(text, bytes, count);
    } else if (!convert(encoding, bytes, count, text, error)) {
        return false;
    }
    if (text->failed) {
        return SPAR_FAIL_MEMORY(error);
    }
    return !memchr(text->data + start, 0, text->length - start) ||
           SPAR_FAIL(error, "this is not text: it holds a zero byte");
}
