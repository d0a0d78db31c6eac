#include "tournaments/cli/schema.h"

#include <stdio.h>

#include "tournaments/cli/schema_words.h"

static bool define_game(json_t *definitions, const spar_game_entry *game, spar_error *error) {
    char name[SPAR_MAX_PARAM_PATH];
    snprintf(name, sizeof name, "params:%s", game->table.name);
    spar_params defaults;
    bool ok = spar_game_defaults(game, &defaults, error);
    if (ok) {
        spar_schema_define_table(definitions, name, &defaults);
        json_object_set_new(json_object_get(json_object_get(definitions, name), "properties"),
                            SPAR_PARAMS_FORMAT_KEY, ranged("integer", 1, SPAR_PARAMS_FORMAT));
    }
    spar_params_free(&defaults);
    return ok;
}

/* Copies the definitions that a schema refers to, and those that they do. */
static void gather(json_t *schema, const json_t *definitions, json_t *used) {
    const char *name = strrchr(spar_json_get_string(schema, "$ref"), '/');
    if (name && !json_object_get(used, name + 1)) {
        json_object_set(used, name + 1, json_object_get(definitions, name + 1));
        gather(json_object_get(used, name + 1), definitions, used);
    }
    for (size_t i = 0; i < json_array_size(schema); i++) {
        gather(json_array_get(schema, i), definitions, used);
    }
    const char *key;
    json_t *member;
    json_object_foreach(schema, key, member) {
        gather(member, definitions, used);
    }
}

/* Each schema stands alone, so that it works wherever it is copied. */
static void publish(json_t *all, const json_t *definitions, const char *name,
                    const char *definition) {
    json_t *body = spar_need(json_object_get(definitions, definition));
    json_t *used = spar_need(json_object());
    gather(body, definitions, used);
    json_t *schema = spar_need(json_pack(
        "{ss,ss+}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "spar ", name));
    json_object_update(schema, body);
    json_object_set_new(all, name, with(schema, "definitions", used));
}

json_t *spar_schemas_new(const spar_registry *registry, spar_error *error) {
    json_t *definitions = spar_need(json_object());
    bool ok = spar_schema_define_agents(definitions, registry, error);
    for (const spar_game_entry *game = registry->games; ok && game; game = game->next) {
        ok = define_game(definitions, game, error);
    }
    json_t *all = ok ? spar_need(json_object()) : NULL;
    if (ok) {
        json_object_set_new(definitions, "tournament",
                            spar_schema_tournament(definitions, registry));
        publish(all, definitions, "tournament", "tournament");
        publish(all, definitions, "agent", "agent");
        publish(all, definitions, "script", "script");
        publish(all, definitions, "personality", "personality");
    }
    for (const spar_game_entry *game = registry->games; ok && game; game = game->next) {
        char name[SPAR_MAX_PARAM_PATH];
        char definition[SPAR_MAX_PARAM_PATH];
        snprintf(name, sizeof name, "%s.params", game->table.name);
        snprintf(definition, sizeof definition, "params:%s", game->table.name);
        publish(all, definitions, name, definition);
    }
    json_decref(definitions);
    return all;
}
