#include "tournaments/results/manifest.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "tournaments/config/field.h"
#include "tournaments/external/engine.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/json_rows.h"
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

static void describe_scenarios(const spar_variant *variant, json_t *object) {
    if (!variant->scenarios[0].agents) {
        return;
    }
    if (variant->pool.count) {
        json_object_set_new(object, "pool",
                            spar_json_strings(variant->pool.names, variant->pool.count));
    }
    if (variant->sides.count) {
        json_object_set_new(object, "sides",
                            spar_json_strings(variant->sides.names, variant->sides.count));
    }
    json_t *scenarios = json_array();
    for (int i = 0; i < variant->scenario_count; i++) {
        const spar_rules *rules = variant->scenarios[i].rules;
        json_array_append_new(scenarios,
                              json_pack("{sO,so}", "params", spar_rules_inner(rules)->params.values,
                                        "derived", spar_rules_schema_derived(rules)));
    }
    json_object_set_new(object, "venues", scenarios);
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
    describe_scenarios(variant, object);
    json_object_set_new(object, "outline", spar_rules_schema_describe(variant->rules));
    return object;
}

json_t *spar_manifest_new(const spar_tournament *tournament) {
    json_t *agents = json_array();
    json_t *sources = json_array();
    json_t *variants = json_array();
    json_t *plugins = json_array();
    SPAR_AUTO_FREE int *places = spar_new((size_t)tournament->identity_count, sizeof *places);
    for (int v = 0; v < tournament->variant_count; v++) {
        json_array_append_new(variants,
                              describe_variant(&tournament->variants[v], agents, sources, places));
    }
    const spar_registry *registry = spar_rules_inner(tournament->variants[0].rules)->registry;
    for (const spar_plugin *plugin = registry->plugins; plugin; plugin = plugin->next) {
        if (!plugin->source) {
            json_array_insert_new(plugins, 0, path_value(plugin->path.text));
        }
    }
    json_t *manifest = spar_need(
        json_pack("{si,ss,ss,ss,sI,so,s{ssss},so,so,sO*,s{soso}}", "format", SPAR_RESULTS_FORMAT,
                  "spar", SPAR_VERSION, "name", tournament->name, "game",
                  tournament->game->table.name, "first_seed", (json_int_t)tournament->first_seed,
                  "move_timeout", spar_json_from_number(tournament->move_timeout), "fingerprints",
                  "core", spar_core_fingerprint, "game", tournament->game->fingerprint, "agents",
                  agents, "variants", variants, "judging", tournament->judging, "sources",
                  "plugins", plugins, "agents", sources));
    /* A designer edits the file the next morning, and these rows must still replay. */
    const spar_game_entry *game = tournament->game;
    if (game->source) {
        json_t *kept = json_object_get(manifest, "sources");
        json_object_set(kept, "game", game->source->stored);
        json_object_set_new(kept, "game_file", game->plugin ? path_value(game->plugin) : NULL);
    }
    if (game->external) {
        json_object_set_new(json_object_get(manifest, "sources"), "engine",
                            spar_game_spell_out(game));
    }
    json_object_set_new(manifest, "fractional", spar_fractional_params(tournament));
    if (tournament->anchor) {
        json_object_set_new(manifest, "anchor", json_string(tournament->anchor));
    }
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

static bool read_part(const json_t *manifest, const char *key, spar_fields fields, void *part,
                      spar_error *error) {
    return spar_fields_read(fields, json_object_get(manifest, key), part, error) ||
           SPAR_FAIL_AT(error, "%s", key);
}

static bool read_shard(const json_t *stored, spar_shard *shard, spar_error *error) {
    int64_t count = 0;
    int64_t index = 0;
    if (stored &&
        (!spar_json_integer(json_object_get(stored, "count"), 1, SPAR_MAX_SHARDS, &count, error) ||
         !spar_json_integer(json_object_get(stored, "index"), 0, count - 1, &index, error))) {
        return SPAR_FAIL_AT(error, "shard");
    }
    *shard = (spar_shard){(int)index, (int)count, spar_json_get_integer(stored, "of_seeds")};
    return true;
}

bool spar_manifest_read(const json_t *manifest, spar_run_info *info, spar_error *error) {
    const json_t *progress = json_object_get(manifest, "progress");
    *info =
        (spar_run_info){.header = {.format = 1, .name = "", .game = "", .timeline = SPAR_NO_COUNT},
                        .fingerprints = {"", ""},
                        .progress.hash = "",
                        .is_imported = spar_manifest_import(manifest) != NULL,
                        .imported = {.file = "", .has_seeds = true},
                        .judging = json_object_get(manifest, "judging"),
                        .checks = json_object_get(progress, "checks"),
                        .timings = json_object_get(progress, "timings"),
                        .caveats = json_object_get(manifest, "unrepeatable_because")};
    if (!spar_fields_read(spar_run_header_fields(), manifest, &info->header, error)) {
        return false;
    }
    if (info->header.timeline > SPAR_MAX_SEEDS) {
        return SPAR_FAIL(error, "timeline: it has more seeds than a run can");
    }
    return read_part(manifest, "fingerprints", spar_fingerprints_fields(), &info->fingerprints,
                     error) &&
           read_part(manifest, "progress", spar_checkpoint_fields(), &info->progress, error) &&
           read_part(manifest, "imported", spar_import_source_fields(), &info->imported, error) &&
           read_shard(json_object_get(manifest, "shard"), &info->shard, error);
}

spar_run_info spar_manifest_info(const json_t *manifest) {
    spar_run_info info;
    spar_manifest_read(manifest, &info, SPAR_IGNORED);
    return info;
}

static bool check(const json_t *manifest, spar_error *error) {
    if (!spar_json_format(manifest, SPAR_RESULTS_FORMAT, error)) {
        return false;
    }
    if (!json_object_get(manifest, "spar") || !json_object_get(manifest, "variants")) {
        return SPAR_FAIL(error, "spar did not write this file");
    }
    spar_run_info info;
    return spar_manifest_read(manifest, &info, error);
}

json_t *spar_manifest_load(const char *folder, spar_error *error) {
    spar_path path = spar_path_join(folder, SPAR_MANIFEST_FILE);
    spar_auto_text bytes = {0};
    /* Many variants make this file far larger than any that a person writes. */
    bool ok = spar_file_read_bytes(path.text, (size_t)1 << 30, &bytes, error);
    json_t *manifest = ok ? spar_json_parse(bytes.data, bytes.length, error) : NULL;
    if (manifest && check(manifest, error)) {
        return manifest;
    }
    if (ok) {
        spar_error_locate(error, "%s", path.text);
    }
    json_decref(manifest);
    return NULL;
}

void spar_manifest_list_unrepeatable(const json_t *manifest, json_t *caveats) {
    size_t index;
    const json_t *agent;
    json_array_foreach(json_object_get(manifest, "agents"), index, agent) {
        if (json_is_true(json_object_get(agent, "unrepeatable"))) {
            json_array_append_new(caveats, json_sprintf("the agent '%s' is not repeatable",
                                                        spar_json_get_string(agent, "name")));
        }
    }
}
