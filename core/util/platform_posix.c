#include "core/util/platform.h"

#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "core/util/text.h"

_Static_assert(SPAR_PATH_BYTES >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

FILE *spar_file_open(const char *path) {
    return fopen(path, "rbe");
}

bool spar_path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool spar_path_resolve(const char *path, char absolute[SPAR_PATH_BYTES]) {
    return realpath(path, absolute) != NULL;
}

size_t spar_path_drive(const char *path) {
    return 0;
}

void *spar_pages_new(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return (intptr_t)pages == -1 ? NULL : pages;
}

void spar_pages_protect(void *pages, size_t size, bool is_read_only) {
    mprotect(pages, size, is_read_only ? PROT_READ : PROT_READ | PROT_WRITE);
}

void spar_pages_free(void *pages, size_t size) {
    munmap(pages, size);
}

void *spar_alloc_lines(size_t line, size_t size) {
    return aligned_alloc(line, size);
}

const char *spar_strtod(const char *string, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return NULL;
    }
    char *end = NULL;
    *value = strtod_l(string, &end, plain);
    freelocale(plain);
    return end;
}

bool spar_text_convert(const char *encoding, const char *bytes, size_t count, spar_text *text) {
    size_t room = 3 * count;
    char *out = spar_text_reserve(text, room);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (out && (intptr_t)converter != -1) {
        iconv(converter, (char **)&bytes, &count, &out, &room);
        *out = '\0';
        text->length = (size_t)(out - text->data);
    }
    if ((intptr_t)converter != -1) {
        iconv_close(converter);
    }
    return count == 0;
}
