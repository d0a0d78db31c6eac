#include "core/util/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/error.h"
#include "core/util/text.h"

static void add_to_path(spar_path *path, const char *text, size_t count) {
    size_t used = strlen(path->text);
    snprintf(path->text + used, sizeof path->text - used, "%.*s", (int)count, text);
}

static const char *last_separator(const char *path) {
    const char *last = NULL;
    for (const char *at = path; (at = strpbrk(at, SPAR_PATH_SEPARATORS)); at++) {
        last = at;
    }
    return last;
}

bool spar_path_has_folder(const char *path) {
    return last_separator(path) != NULL;
}

spar_path spar_path_join(const char *folder, const char *name) {
    spar_path path = {""};
    bool is_absolute = strspn(name + spar_path_drive(name), SPAR_PATH_SEPARATORS) > 0;
    if (!is_absolute && strcmp(folder, ".") != 0) {
        add_to_path(&path, folder, strlen(folder));
        add_to_path(&path, "/", !spar_string_ends(folder, "/"));
    }
    add_to_path(&path, name, strlen(name));
    return path;
}

spar_path spar_path_folder(const char *path) {
    const char *slash = last_separator(path);
    if (!slash) {
        return (spar_path){"."};
    }
    spar_path folder = {""};
    add_to_path(&folder, path, slash == path ? 1 : (size_t)(slash - path));
    return folder;
}

spar_path spar_path_stem(const char *path) {
    const char *slash = last_separator(path);
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    spar_path stem = {""};
    add_to_path(&stem, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
    return stem;
}

spar_path spar_path_absolute(const char *path) {
    spar_path absolute;
    return spar_path_resolve(path, absolute.text) ? absolute : spar_path_join(".", path);
}

bool spar_path_is_lua(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".lua") == 0;
}

bool spar_file_read_bytes(const char *path, size_t limit, spar_text *bytes, spar_error *error) {
    FILE *file = spar_file_open(path);
    if (!file) {
        return SPAR_FAIL(error, "%s: cannot open: %s", path, strerror(errno));
    }
    char block[16384];
    for (size_t count = 1; count > 0 && bytes->length <= limit && !bytes->failed;) {
        count = fread(block, 1, sizeof block, file);
        spar_text_append(bytes, block, count);
    }
    bool ok = !ferror(file) || SPAR_FAIL(error, "%s: cannot read: %s", path, strerror(errno));
    fclose(file);
    if (bytes->length > limit) {
        return SPAR_FAIL(error, "%s: larger than the limit of %zu MiB", path, limit >> 20);
    }
    return ok && (!bytes->failed || SPAR_FAIL_MEMORY(error));
}
