#include "core/snapshot.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/json.h"

enum { SNAPSHOT_FORMAT = 1 };

/* The file's last bytes. `length` bytes of JSON come before them. */
typedef struct footer {
    uint64_t length;
    char magic[8];
} footer;

static const footer blank = {.magic = {'s', 'p', 'a', 'r', 's', 'n', 'a', 'p'}};

static bool inline_scripts(json_t *defaults, const spar_game_entry *game, const spar_param *options,
                           spar_error *error) {
    for (const spar_param *option = options; option && option->path; option++) {
        const char *name = json_string_value(json_object_get(defaults, option->path));
        bool names_one = name && (option->type == SPAR_SCRIPT || option->type == SPAR_PERSONALITY);
        const spar_script_entry *script = names_one ? spar_game_script(game, name) : NULL;
        if (script &&
            json_object_set_new(defaults, option->path, spar_script_entry_load(script, error))) {
            return false;
        }
    }
    return true;
}

bool spar_snapshot_add(const spar_registry *registry, const spar_agent_entry *agent,
                       spar_text *library, spar_error *error) {
    json_t *snapshot = json_pack("{si,s{}}", "format", SNAPSHOT_FORMAT, "game_defaults");
    json_t *by_game = json_object_get(snapshot, "game_defaults");
    bool ok = true;
    spar_error_set(error, "out of memory");
    for (const spar_game_entry *game = registry->games; ok && game; game = game->next) {
        json_t *defaults = spar_game_agent_defaults(&game->table, agent->table.name, error);
        ok = (json_object_set_new(by_game, game->table.name, defaults) == 0 &&
              inline_scripts(defaults, game, agent->table.options, error)) ||
             SPAR_FAIL_AT(error, "the agent defaults of %s", game->table.name);
    }
    if (ok) {
        size_t start = library->length;
        spar_json_write(snapshot, JSON_COMPACT, library);
        footer end = blank;
        end.length = library->length - start;
        spar_text_append(library, &end, sizeof end);
    }
    json_decref(snapshot);
    return ok && (!library->failed || SPAR_FAIL_MEMORY(error));
}

static json_t *read_json(FILE *file, uint64_t length, spar_error *error) {
    char *text = length <= SPAR_MAX_FILE_BYTES ? malloc(length + 1) : NULL;
    bool is_read = text && fseek(file, -(long)(length + sizeof(footer)), SEEK_END) == 0 &&
                   fread(text, 1, length, file) == length;
    spar_error_set(error, "they are damaged");
    json_t *json = is_read ? spar_json_parse(text, length, error) : NULL;
    free(text);
    return json;
}

/* Asked of a file without a footer. A library ends with its table of sections, so it has been cut
 * if that is not whole, or if the start of the JSON follows. It would then load without its
 * defaults, or kill the process that maps it. */
static bool is_cut_short(FILE *file) {
    static const char opening[] = "{\"format\":";
    ElfW(Ehdr) head;
    rewind(file);
    if (fread(&head, sizeof head, 1, file) != 1 || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0 ||
        head.e_ehsize != sizeof head || !head.e_shoff) {
        return false;
    }
    uint64_t last_byte = head.e_shoff + (uint64_t)head.e_shnum * head.e_shentsize - 1;
    if (fseek(file, (long)last_byte, SEEK_SET) != 0 || fgetc(file) == EOF) {
        return true;
    }
    char rest[sizeof opening - 1];
    size_t count = fread(rest, 1, sizeof rest, file);
    return count > 0 && memcmp(rest, opening, count) == 0;
}

bool spar_snapshot_read(const char *path, json_t **snapshot, spar_error *error) {
    FILE *file = fopen(path, "rbe");
    footer end;
    bool has_end = file && fseek(file, -(long)sizeof end, SEEK_END) == 0 &&
                   fread(&end, sizeof end, 1, file) == 1 &&
                   memcmp(end.magic, blank.magic, sizeof end.magic) == 0;
    *snapshot = has_end ? read_json(file, end.length, error) : NULL;
    bool is_cut = file && !has_end && is_cut_short(file);
    if (file) {
        fclose(file);
    }
    if (is_cut) {
        return SPAR_FAIL(error, "the file is cut short, or its end is damaged");
    }
    return !has_end || (*snapshot && spar_json_format(*snapshot, SNAPSHOT_FORMAT, error)) ||
           SPAR_FAIL_AT(error, "the snapshot's defaults");
}
