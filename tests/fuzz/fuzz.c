#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/util/encoding.h"
#include "core/util/json.h"
#include "tournaments/config/config.h"

static long accepted;

void fuzz_fail(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, what);
    abort();
}

bool fuzz_refused(const spar_error *error) {
    MUST(error->message[0] && spar_is_utf8(error->message, strlen(error->message)));
    MUST(!strpbrk(error->message, "\r\n\x1b"));
    return false;
}

spar_registry *fuzz_registry(void) {
    static spar_registry *registry;
    spar_error error;
    registry = registry ? registry : spar_registry_new(&error);
    MUST(registry);
    return registry;
}

const spar_tournament *fuzz_tournament(void) {
    static spar_tournament tournament;
    spar_error error;
    if (!tournament.game) {
        const char *path = FUZZ_FOLDER "/tournament.json";
        json_t *config = spar_json_load(path, &error);
        MUST(config && spar_config_compile(&tournament, fuzz_registry(), config, path,
                                           (const char *[]){NULL}, &error));
        json_decref(config);
    }
    return &tournament;
}

static void report(void) {
    fprintf(stderr, "accepted %ld\n", accepted);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    /* jansson's hashing would otherwise differ from run to run. */
    json_object_seed(1);
    atexit(report);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    /* Of the exact size, so that the sanitizer sees any read past the end. */
    spar_text input = {calloc(count + 1, 1), count, .capacity = count + 1};
    MUST(input.data);
    memcpy(input.data, bytes, count);
    accepted += fuzz_one(&input);
    free(input.data);
    return 0;
}
