#include "tournaments/results/manifest.h"

#include <stdlib.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/config/field.h"
#include "tournaments/results/stored_scenarios.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/system.h"

static json_t *path_value(const char *path) {
    spar_path absolute = spar_path_absolute(path);
    json_t *value = json_string(absolute.text);
    /* JSON cannot hold a path that is not UTF-8. */
    return value ? value : json_string(".");
}

static json_t *describe_source(const spar_agent *agent) {
    json_t *source = json_pack("{so}", "folder", path_value(agent->folder));
    if (agent->library) {
        json_object_set_new(source, "library", path_value(agent->library->path.text));
    }
    return source;
}

/* Each agent is stored once, and variants give its position. Where it lay on this machine is kept
 * apart, since moving a checkout changes no match. */
static json_t *describe_variant(const spar_variant *variant, json_t *agents, json_t *sources,
                                int *places) {
    json_t *own = json_array();
    for (int i = 0; i < variant->schedule.agents; i++) {
        const spar_entrant *entrant = &variant->entrants[i];
        if (!places[entrant->identity]) {
            json_t *agent = spar_need(spar_agent_describe(entrant->agent));
            if (entrant->agent->is_unrepeatable) {
                json_object_set(agent, "unrepeatable", json_true());
            }
            json_array_append_new(agents, agent);
            json_array_append_new(sources, describe_source(entrant->agent));
            places[entrant->identity] = (int)json_array_size(agents);
        }
        json_array_append_new(own, json_integer(places[entrant->identity] - 1));
    }
    json_t *object =
        spar_need(json_pack("{ss,sO,so}", "name", variant->name, "params",
                            spar_rules_inner(variant->rules)->params.values, "agents", own));
    spar_field_describe(variant, object);
    spar_scenarios_describe(variant, object);
    json_object_set_new(object, "outline", spar_rules_schema_describe(variant->rules));
    return object;
}

json_t *spar_manifest_new(const spar_tournament *tournament) {
    json_t *agents = json_array();
    json_t *sources = json_array();
    json_t *variants = json_array();
    json_t *plugins = json_array();
    int *places = spar_new((size_t)tournament->identity_count, sizeof *places);
    for (int v = 0; v < tournament->variant_count; v++) {
        json_array_append_new(variants,
                              describe_variant(&tournament->variants[v], agents, sources, places));
    }
    free(places);
    const spar_registry *registry = spar_rules_inner(tournament->variants[0].rules)->registry;
    for (const spar_plugin *plugin = registry->plugins; plugin; plugin = plugin->next) {
        json_array_insert_new(plugins, 0, path_value(plugin->path.text));
    }
    json_t *manifest = spar_need(
        json_pack("{si,ss,ss,ss,sI,so,s{ssss},so,so,sO*,s{soso}}", "format", SPAR_RESULTS_FORMAT,
                  "spar", SPAR_VERSION, "name", tournament->name, "game",
                  tournament->game->table.name, "first_seed", (json_int_t)tournament->first_seed,
                  "move_timeout", spar_json_from_number(tournament->move_timeout), "fingerprints",
                  "core", spar_core_fingerprint, "game", tournament->game->fingerprint, "agents",
                  agents, "variants", variants, "judging", tournament->judging, "sources",
                  "plugins", plugins, "agents", sources));
    json_object_set_new(manifest, "fractional", spar_fractional_params(tournament));
    if (tournament->timeline_seeds >= 0) {
        json_object_set_new(manifest, "timeline", json_integer(tournament->timeline_seeds));
    }
    const spar_shard *shard = &tournament->shard;
    if (shard->count) {
        json_object_set_new(manifest, "shard",
                            json_pack("{si,si,sI}", "index", shard->index, "count", shard->count,
                                      "of_seeds", (json_int_t)shard->of_seeds));
    }
    return manifest;
}

json_t *spar_manifest_load(const char *folder, spar_error *error) {
    spar_path path = spar_path_join(folder, SPAR_MANIFEST_FILE);
    spar_text bytes = {0};
    /* Many variants make this file far larger than any that a person writes. */
    bool ok = spar_file_read_bytes(path.text, (size_t)1 << 30, &bytes, error);
    json_t *manifest = ok ? spar_json_parse(bytes.data, bytes.length, error) : NULL;
    spar_text_free(&bytes);
    bool ours = manifest && spar_json_format(manifest, SPAR_RESULTS_FORMAT, error) &&
                ((json_object_get(manifest, "spar") && json_object_get(manifest, "variants")) ||
                 SPAR_FAIL(error, "spar did not write this file"));
    if (ours) {
        return manifest;
    }
    if (ok) {
        spar_error_locate(error, "%s", path.text);
    }
    json_decref(manifest);
    return NULL;
}

int spar_manifest_format(const json_t *manifest) {
    const json_t *format = json_object_get(manifest, "format");
    return format ? (int)json_number_value(format) : 1;
}

void spar_manifest_restore_format(const json_t *manifest, spar_tournament *tournament) {
    const json_t *columns = json_object_get(manifest, "fractional");
    spar_labels *kept = &tournament->fractional;
    tournament->stored_format = spar_manifest_format(manifest);
    kept->names = spar_take(&tournament->arena, json_array_size(columns) + 1, sizeof *kept->names);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *name = json_string_value(json_array_get(columns, i));
        if (name) {
            kept->names[kept->count++] = spar_need(spar_arena_copy(&tournament->arena, name));
        }
    }
}
