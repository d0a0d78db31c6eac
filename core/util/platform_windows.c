#include "core/util/platform.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "core/util/text.h"

typedef struct wide_path {
    wchar_t text[SPAR_PATH_BYTES];
} wide_path;

/* Empty, which names nothing, if it is too long. */
static wide_path widen(const char *path) {
    wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, SPAR_PATH_BYTES)) {
        wide.text[0] = L'\0';
    }
    return wide;
}

FILE *spar_file_open(const char *path) {
    return _wfopen(widen(path).text, L"rbN");
}

bool spar_path_is_file(const char *path) {
    DWORD attributes = GetFileAttributesW(widen(path).text);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool spar_path_resolve(const char *path, char absolute[SPAR_PATH_BYTES]) {
    wide_path full;
    return _wfullpath(full.text, widen(path).text, SPAR_PATH_BYTES) &&
           GetFileAttributesW(full.text) != INVALID_FILE_ATTRIBUTES &&
           WideCharToMultiByte(CP_UTF8, 0, full.text, -1, absolute, SPAR_PATH_BYTES, NULL, NULL);
}

size_t spar_path_drive(const char *path) {
    bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':' &&
                     strspn(path + 2, SPAR_PATH_SEPARATORS) > 0;
    return has_drive ? 2 : 0;
}

void *spar_pages_new(size_t size) {
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

void spar_pages_protect(void *pages, size_t size, bool is_read_only) {
    DWORD before = 0;
    VirtualProtect(pages, size, is_read_only ? PAGE_READONLY : PAGE_READWRITE, &before);
}

void spar_pages_free(void *pages, size_t size) {
    VirtualFree(pages, 0, MEM_RELEASE);
}

/* free() cannot take what _aligned_malloc gives. */
void *spar_alloc_lines(size_t line, size_t size) {
    return malloc(size);
}

/* msvcrt.dll's _strtod_l may round otherwise than Linux does. MinGW's own strtod does not, but
 * wants the host's decimal point. */
const char *spar_strtod(const char *string, double *value) {
    spar_auto_text number = {0};
    spar_text_append(&number, string, strspn(string, "+-.0123456789eE"));
    if (number.failed) {
        return NULL;
    }
    char *end = strchr(number.data, '.');
    if (end) {
        *end = localeconv()->decimal_point[0];
    }
    *value = __mingw_strtod(number.data, &end);
    return string + (end - number.data);
}

/* Returns the number of units, or 0 if the bytes are not in the encoding. UTF-32 never is. */
static int to_utf16(const char *encoding, const char *bytes, int count, wchar_t *wide) {
    if (spar_string_starts(encoding, "UTF-16") && count % 2 == 0) {
        memcpy(wide, bytes, (size_t)count);
        if (strcmp(encoding, "UTF-16BE") == 0 || wide[0] == 0xfffe) {
            _swab((char *)wide, (char *)wide, count);
        }
        return count / 2;
    }
    if (strcmp(encoding, "WINDOWS-1252") == 0) {
        return MultiByteToWideChar(1252, MB_ERR_INVALID_CHARS, bytes, count, wide, count);
    }
    if (strcmp(encoding, "UTF-8") == 0) {
        return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, count, wide, count);
    }
    return 0;
}

bool spar_text_convert(const char *encoding, const char *bytes, size_t count, spar_text *text) {
    char *out = spar_text_reserve(text, 3 * count);
    wchar_t *wide = count <= INT_MAX / 3 ? calloc(count + 1, sizeof *wide) : NULL;
    text->failed |= !wide;
    if (out && wide) {
        int units = to_utf16(encoding, bytes, (int)count, wide);
        text->length = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, units, out,
                                                   3 * (int)count, NULL, NULL);
        out[text->length] = '\0';
    }
    free(wide);
    return text->length > 0 || count == 0;
}
