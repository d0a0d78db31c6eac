#include "core/engine/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/engine/snapshot.h"
#include "core/util/elf_file.h"
#include "core/util/hash.h"
#include "core/util/text.h"

/* Linux 6.3 added it, and may be set to demand it. */
#ifndef MFD_EXEC
#define MFD_EXEC 0x10U
#endif

enum { MAX_LIBRARY_BYTES = INT_MAX };

typedef struct pin {
    spar_library *library;
    struct pin *next;
    char name[];
} pin;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static spar_library *libraries;
static pin *pins;
static bool pins_paths;

typedef struct short_name {
    char text[64];
} short_name;

/* With the process's number, since a debugger or a symbolizer would take "self" to be itself. */
static short_name name_descriptor(int descriptor) {
    char process[24] = "";
    short_name name = {""};
    if (readlink("/proc/self", process, sizeof process - 1) > 0) {
        snprintf(name.text, sizeof name.text, "/proc/%s/fd/%d", process, descriptor);
    }
    return name;
}

/* The environment variable that leads a child, such as a Python bot, to its parent's copy. */
static short_name name_variable(const char *path) {
    short_name name;
    snprintf(name.text, sizeof name.text, "SPAR_PLUGIN_%s",
             spar_hash_format(spar_hash(path, strlen(path), 0)).text);
    return name;
}

static void bequeath(const spar_library *library) {
    char value[128];
    snprintf(value, sizeof value, "%s%s", spar_hash_format(library->hash).text,
             name_descriptor(library->copy).text);
    setenv(name_variable(library->path.text).text, value, 1);
}

/* The hash shows whether the number still means that parent. */
static bool read_inherited(const char *path, spar_text *bytes) {
    const char *value = getenv(name_variable(path).text);
    const char *copy = value ? strchr(value, '/') : NULL;
    if (copy && spar_path_is_file(copy) &&
        spar_file_read_bytes(copy, MAX_LIBRARY_BYTES, bytes, SPAR_IGNORED) &&
        spar_string_starts(value,
                           spar_hash_format(spar_hash(bytes->data, bytes->length, 0)).text)) {
        return true;
    }
    spar_text_free(bytes);
    return false;
}

/* -1 where the system allows no such file, or has no /proc to name it by. */
static int make_copy(const char *path, const spar_text *bytes) {
    char label[128];
    snprintf(label, sizeof label, "%s", spar_path_stem(path).text);
    int copy = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING | MFD_EXEC);
    if (copy < 0 && errno == EINVAL) {
        copy = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    }
    if (copy >= 0 && (write(copy, bytes->data, bytes->length) != (ssize_t)bytes->length ||
                      fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW) != 0 ||
                      !spar_path_is_file(name_descriptor(copy).text))) {
        close(copy);
        return -1;
    }
    return copy;
}

/* The loader takes $ORIGIN from the name that it is given, which for a copy is no use. */
static bool relocate(spar_library *library, spar_text *bytes, spar_error *error) {
    spar_path folder = spar_path_folder(library->path.text);
    if (strpbrk(folder.text, ":$")) {
        library->folder = open(folder.text, O_PATH | O_CLOEXEC);
        folder = spar_path_join(".", name_descriptor(library->folder).text);
    }
    size_t length = bytes->length;
    spar_elf_set_origin(bytes, folder.text);
    if (bytes->failed) {
        return SPAR_FAIL_MEMORY(error);
    }
    if (bytes->length == length) {
        return true;
    }
    library->relocated_copy = make_copy(library->path.text, bytes);
    return library->relocated_copy >= 0 || SPAR_FAIL(error, "cannot copy it: %s", strerror(errno));
}

static spar_path name_to_load(const spar_library *library) {
    if (library->copy < 0) {
        return library->path;
    }
    int loaded = library->relocated_copy >= 0 ? library->relocated_copy : library->copy;
    return spar_path_join(".", name_descriptor(loaded).text);
}

static bool load(spar_library *library, spar_text *bytes, spar_library_diagnosis *diagnose,
                 spar_error *error) {
    if (!spar_snapshot_read(bytes, &library->snapshot, error)) {
        return false;
    }
    library->copy = make_copy(library->path.text, bytes);
    if (library->copy >= 0 && !relocate(library, bytes, error)) {
        return false;
    }
    spar_path name = name_to_load(library);
    library->handle = dlopen(name.text, RTLD_NOW | RTLD_LOCAL);
    if (library->handle) {
        return true;
    }
    const char *why = dlerror();
    if (spar_string_starts(why, name.text)) {
        why += strlen(name.text);
        why += strspn(why, ": ");
    }
    spar_error_set(error, "cannot load it as a plug-in: %s", why);
    library->handle = dlopen(name.text, RTLD_LAZY | RTLD_LOCAL);
    if (library->handle) {
        diagnose(library->handle, error);
    }
    return false;
}

static void unload(spar_library *library) {
    /* Some libraries can never be unloaded. The loader knows such a one by its descriptor's name,
     * so that must stay taken, or the next library to get it would be mistaken for this one. */
    void *remains = NULL;
    if (library->handle) {
        dlclose(library->handle);
        remains = dlopen(name_to_load(library).text, RTLD_LAZY | RTLD_NOLOAD);
    }
    const int descriptors[] = {library->copy, library->relocated_copy, library->folder};
    for (int i = 0; !remains && i < SPAR_COUNT(descriptors); i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
    json_decref(library->snapshot);
    free(library);
}

static spar_library *find_or_load(const char *path, spar_text *bytes,
                                  spar_library_diagnosis *diagnose, spar_error *error) {
    uint64_t hash = spar_hash(bytes->data, bytes->length, 0);
    for (spar_library *library = libraries; library; library = library->next) {
        if (library->hash == hash && strcmp(library->path.text, path) == 0) {
            return library;
        }
    }
    spar_library *library = calloc(1, sizeof *library);
    if (!library) {
        spar_error_set(error, "out of memory");
        return NULL;
    }
    library->path = spar_path_join(".", path);
    library->hash = hash;
    library->copy = library->relocated_copy = library->folder = -1;
    if (!load(library, bytes, diagnose, error)) {
        unload(library);
        return NULL;
    }
    library->next = libraries;
    libraries = library;
    return library;
}

static spar_library *find_pin(const char *name) {
    for (const pin *each = pins; each; each = each->next) {
        if (strcmp(each->name, name) == 0) {
            return each->library;
        }
    }
    return NULL;
}

static void add_pin(const char *name, spar_library *library) {
    size_t size = strlen(name) + 1;
    pin *added = find_pin(name) ? NULL : malloc(sizeof *added + size);
    if (added) {
        *added = (pin){library, pins};
        memcpy(added->name, name, size);
        pins = added;
        library->users++;
    }
}

/* A link may be pointed elsewhere, so a name is pinned both as it was given and as it resolved. */
static spar_library *open_unpinned(const char *given, spar_library_diagnosis *diagnose,
                                   spar_error *error) {
    spar_path path = spar_path_absolute(given);
    spar_library *library = find_pin(path.text);
    spar_auto_text bytes = {0};
    if (!library && (read_inherited(path.text, &bytes) ||
                     spar_file_read_bytes(given, MAX_LIBRARY_BYTES, &bytes, error))) {
        library = find_or_load(path.text, &bytes, diagnose, error);
        if (!library) {
            spar_error_locate(error, "%s", given);
        }
    }
    if (library && pins_paths) {
        add_pin(given, library);
        add_pin(path.text, library);
        bequeath(library);
    }
    return library;
}

spar_library *spar_library_open(const char *path, spar_library_diagnosis *diagnose,
                                spar_error *error) {
    pthread_mutex_lock(&lock);
    spar_library *library = find_pin(path);
    if (!library) {
        library = open_unpinned(path, diagnose, error);
    }
    if (library) {
        library->users++;
    }
    pthread_mutex_unlock(&lock);
    return library;
}

void spar_library_close(spar_library *library) {
    if (!library) {
        return;
    }
    pthread_mutex_lock(&lock);
    if (--library->users == 0) {
        spar_library **place = &libraries;
        while (*place != library) {
            place = &(*place)->next;
        }
        *place = library->next;
        unload(library);
    }
    pthread_mutex_unlock(&lock);
}

const void *spar_library_symbol(void *handle, const char *name) {
    return dlsym(handle, name);
}

bool spar_library_read(const spar_library *library, spar_text *bytes, spar_error *error) {
    short_name copy = name_descriptor(library->copy);
    return spar_file_read_bytes(library->copy >= 0 ? copy.text : library->path.text,
                                MAX_LIBRARY_BYTES, bytes, error);
}

void spar_library_pin_paths(void) {
    pins_paths = true;
}
