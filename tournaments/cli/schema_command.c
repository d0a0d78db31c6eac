#include "tournaments/cli/schema.h"

#include <stdio.h>

#include "tournaments/cli/cli.h"
#include "tournaments/command/print.h"
#include "tournaments/util/disk.h"

/* Leaves only the schema of this name. A game's name stands for that of its parameter files. */
static bool keep_only(json_t *schemas, const char *wanted, spar_error *error) {
    char params[SPAR_MAX_PARAM_PATH];
    snprintf(params, sizeof params, "%s.params", wanted);
    const char *kept = json_object_get(schemas, wanted) ? wanted : params;
    spar_nearest nearest = {.wanted = wanted};
    const char *name;
    json_t *schema;
    void *next;
    json_object_foreach_safe(schemas, next, name, schema) {
        char stem[SPAR_MAX_PARAM_PATH];
        snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
        spar_nearest_offer(&nearest, stem);
        if (strcmp(name, kept) != 0) {
            json_object_del(schemas, name);
        }
    }
    return json_object_size(schemas) || SPAR_FAIL_UNKNOWN(error, "schema", &nearest);
}

static bool write_files(json_t *schemas, const char *folder, spar_error *error) {
    if (!spar_folder_make(folder, error)) {
        return false;
    }
    const char *name;
    json_t *schema;
    json_object_foreach(schemas, name, schema) {
        char file[SPAR_MAX_PARAM_PATH];
        snprintf(file, sizeof file, "%s.schema.json", name);
        spar_path path = spar_path_join(folder, file);
        if (!spar_file_replace_json(path.text, schema, error)) {
            return false;
        }
        puts(path.text);
    }
    return true;
}

static spar_exit run(spar_call *call) {
    spar_error *error = &call->error;
    const char *out = spar_call_value(call, "out");
    const char *wanted = call->words[0] || out ? call->words[0] : "tournament";
    json_t *schemas = spar_schemas_new(call->registry, error);
    spar_exit status = SPAR_EXIT_DONE;
    if (!schemas || (wanted && !keep_only(schemas, wanted, error)) || !spar_call_check_out(call)) {
        status = SPAR_EXIT_BAD_INPUT;
    } else if (!out) {
        spar_print_json(json_incref(json_object_iter_value(json_object_iter(schemas))));
    } else if (!write_files(schemas, out, error)) {
        status = SPAR_EXIT_CANNOT_GO_ON;
    }
    json_decref(schemas);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "write files there: every schema, unless one is named"},
    {"json", .help = "changes nothing, since a schema is JSON"},
    {0},
};

const spar_command spar_schema_command = {
    "schema",
    "[tournament | agent | script | GAME]",
    0,
    1,
    "Print a JSON Schema, with which an editor completes and checks a file.\nA game's schema is "
    "for its parameter files.",
    "spar schema --plugin my_game.so --out schema",
    flags,
    run,
};
