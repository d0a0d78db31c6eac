#include "tournaments/results/manifest.h"

#include <stdlib.h>

#include "core/json.h"
#include "core/text.h"
#include "tournaments/config/field.h"
#include "tournaments/results/outline.h"
#include "tournaments/results/stored_venues.h"
#include "tournaments/system/system.h"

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
    spar_venues_describe(variant, object);
    json_object_set_new(object, "outline", spar_outline_describe(variant->rules));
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

static void add_short(spar_text *text, const json_t *value) {
    spar_text whole = {0};
    if (value) {
        spar_json_write(value, JSON_COMPACT, &whole);
    }
    spar_text_add(text, "%.80s%s", value ? spar_text_string(&whole) : "absent",
                  whole.length > 80 ? "..." : "");
    spar_text_free(&whole);
}

/* Descends to the first place where two values differ, and says "<path> was X and is now Y". */
static bool value_differs(const char *path, json_t *old, json_t *now, spar_error *difference) {
    if (old == now || (old && now && spar_json_same(old, now))) {
        return false;
    }
    char inner[512];
    json_t *sides[] = {now, old};
    for (int side = 0; json_is_object(old) && json_is_object(now) && side < 2; side++) {
        const char *key;
        json_t *unused;
        json_object_foreach(sides[side], key, unused) {
            snprintf(inner, sizeof inner, "%s%s%s", path, *path ? "." : "", key);
            if (value_differs(inner, json_object_get(old, key), json_object_get(now, key),
                              difference)) {
                return true;
            }
        }
    }
    for (size_t i = 0; json_array_size(old) == json_array_size(now) && i < json_array_size(old);
         i++) {
        snprintf(inner, sizeof inner, "%s[%zu]", path, i);
        if (value_differs(inner, json_array_get(old, i), json_array_get(now, i), difference)) {
            return true;
        }
    }
    spar_text text = {0};
    spar_text_add(&text, "%s was ", path);
    add_short(&text, old);
    spar_text_add(&text, " and is now ");
    add_short(&text, now);
    spar_error_set(difference, json_equal(old, now) ? "the order of %s changed" : "%s",
                   json_equal(old, now) ? path : spar_text_string(&text));
    spar_text_free(&text);
    return true;
}

static bool member_differs(const char *key, const json_t *old, const json_t *now,
                           spar_error *difference) {
    return value_differs(key, json_object_get(old, key), json_object_get(now, key), difference);
}

static bool code_differs(const json_t *old, const char *core, const char *game,
                         spar_error *difference) {
    const json_t *fingerprints = json_object_get(old, "fingerprints");
    bool core_changed = strcmp(spar_json_get_string(fingerprints, "core"), core) != 0;
    spar_error_set(difference, "the code of %s%s has changed", core_changed ? "" : "the game ",
                   core_changed ? "spar's core" : spar_json_get_string(old, "game"));
    return core_changed || strcmp(spar_json_get_string(fingerprints, "game"), game) != 0;
}

static bool agent_differs(json_t *old, json_t *now, spar_error *difference) {
    const char *name = spar_json_get_string(old, "name");
    if (member_differs("type", old, now, difference) ||
        member_differs("options", old, now, difference) ||
        member_differs("files", old, now, difference)) {
        spar_error_locate(difference, "the agent '%s'", name);
        return true;
    }
    bool changed = member_differs("fingerprint", old, now, difference);
    spar_error_set(difference, "the code of the agent '%s' has changed", name);
    return changed;
}

static bool names_differ(const char *key, const json_t *old, const json_t *now,
                         spar_error *difference) {
    const json_t *lists[] = {json_object_get(old, key), json_object_get(now, key)};
    json_t *names[] = {json_array(), json_array()};
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < json_array_size(lists[side]); i++) {
            json_array_append(names[side], json_object_get(json_array_get(lists[side], i), "name"));
        }
    }
    bool differ = value_differs(key, names[0], names[1], difference);
    json_decref(names[0]);
    json_decref(names[1]);
    return differ;
}

bool spar_manifest_shard_differs(const json_t *old, const json_t *now, spar_error *difference) {
    const json_t *shards[] = {json_object_get(old, "shard"), json_object_get(now, "shard")};
    bool differs = member_differs("count", shards[0], shards[1], difference) ||
                   member_differs("index", shards[0], shards[1], difference);
    return differs && !SPAR_FAIL_AT(difference, "the shard");
}

bool spar_manifest_differs(const json_t *old, const json_t *now, spar_error *difference) {
    /* The time limit is part of the rules once it has decided a match. */
    bool timed_out = spar_json_get_integer(json_object_get(old, "progress"), "timeouts") > 0;
    if (member_differs("game", old, now, difference) ||
        (timed_out && member_differs("move_timeout", old, now, difference)) ||
        member_differs("first_seed", old, now, difference) ||
        names_differ("agents", old, now, difference) ||
        names_differ("variants", old, now, difference)) {
        return true;
    }
    const json_t *variants = json_object_get(now, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        json_t *variant = json_array_get(variants, i);
        if (value_differs("", json_array_get(json_object_get(old, "variants"), i), variant,
                          difference)) {
            if (json_array_size(variants) > 1) {
                spar_error_locate(difference, "the variant '%s'",
                                  spar_json_get_string(variant, "name"));
            }
            return true;
        }
    }
    const json_t *agents = json_object_get(now, "agents");
    for (size_t i = 0; i < json_array_size(agents); i++) {
        if (agent_differs(json_array_get(json_object_get(old, "agents"), i),
                          json_array_get(agents, i), difference)) {
            return true;
        }
    }
    const json_t *fingerprints = json_object_get(now, "fingerprints");
    return code_differs(old, spar_json_get_string(fingerprints, "core"),
                        spar_json_get_string(fingerprints, "game"), difference);
}

static bool restore_variant(const json_t *manifest, const json_t *stored,
                            const spar_registry *registry, spar_tournament *tournament,
                            spar_error *error) {
    spar_pool *pool = &tournament->pool;
    spar_variant *variant = &tournament->variants[tournament->variant_count++];
    const json_t *agents = json_object_get(manifest, "agents");
    const json_t *places = json_object_get(stored, "agents");
    size_t count = json_array_size(places);
    variant->name = spar_need(spar_pool_copy(pool, spar_json_get_string(stored, "name")));
    variant->rules =
        registry ? spar_rules_restore(registry, tournament->game, json_object_get(stored, "params"),
                                      error)
                 : spar_outline_restore(tournament->game, json_object_get(stored, "outline"),
                                        json_object_get(stored, "params"), error);
    if (!variant->rules) {
        return false;
    }
    if (count < 1 || count > SPAR_MAX_AGENTS) {
        return SPAR_FAIL_EXPECTED(error, places, "a list of agents");
    }
    variant->entrants = spar_take(pool, count, sizeof *variant->entrants);
    variant->schedule.agents = (int)count;
    for (size_t i = 0; i < count; i++) {
        int64_t place = 0;
        if (!spar_json_integer(json_array_get(places, i), 0, (int64_t)json_array_size(agents) - 1,
                               &place, error)) {
            return false;
        }
        const char *name = spar_json_get_string(json_array_get(agents, (size_t)place), "name");
        variant->entrants[i].name = spar_need(spar_pool_copy(pool, name));
        variant->entrants[i].identity = (int)place;
    }
    const json_t *imported = spar_manifest_import(manifest);
    if (imported) {
        variant->schedule = (spar_schedule){SPAR_LISTED, (int)count, variant->rules->seats, 1, 1};
        variant->has_no_seats = !json_is_true(json_object_get(imported, "has_seats"));
    }
    return (imported || spar_field_schedule(variant, stored, pool, error)) &&
           spar_venues_restore(variant, stored, pool, error);
}

static const spar_game_entry *restore_game(const json_t *manifest, spar_registry *registry,
                                           spar_error *error) {
    const json_t *plugins =
        registry->plugins ? NULL : json_object_get(json_object_get(manifest, "sources"), "plugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const char *path = NULL;
        if (!spar_json_string(json_array_get(plugins, i), &path, error) ||
            !spar_registry_load(registry, path, error)) {
            spar_error_set(error, "%s. If it has moved, name each plug-in with --plugin",
                           error->message);
            return NULL;
        }
    }
    return spar_registry_game(registry, spar_json_get_string(manifest, "game"), error);
}

static bool restore_extent(const json_t *manifest, spar_tournament *tournament, spar_error *error) {
    const json_t *shard = json_object_get(manifest, "shard");
    const json_t *timeline = json_object_get(manifest, "timeline");
    int64_t count = 0;
    int64_t index = 0;
    tournament->timeline_seeds = -1;
    bool ok =
        (!timeline ||
         spar_json_integer(timeline, 0, SPAR_MAX_SEEDS, &tournament->timeline_seeds, error) ||
         SPAR_FAIL_AT(error, "timeline")) &&
        (!shard ||
         (spar_json_integer(json_object_get(shard, "count"), 1, SPAR_MAX_SHARDS, &count, error) &&
          spar_json_integer(json_object_get(shard, "index"), 0, count - 1, &index, error)) ||
         SPAR_FAIL_AT(error, "shard"));
    tournament->shard =
        (spar_shard){(int)index, (int)count, spar_json_get_integer(shard, "of_seeds")};
    return ok;
}

bool spar_manifest_restore(const json_t *manifest, spar_registry *registry,
                           spar_tournament *tournament, spar_error *error) {
    *tournament = (spar_tournament){
        .first_seed = (uint64_t)spar_json_get_integer(manifest, "first_seed"),
        .move_timeout = json_number_value(json_object_get(manifest, "move_timeout"))};
    const json_t *imported = spar_manifest_import(manifest);
    if (imported && registry) {
        return SPAR_FAIL(error, "these matches were imported, so spar cannot play them");
    }
    if (!restore_extent(manifest, tournament, error)) {
        return false;
    }
    tournament->game =
        registry ? restore_game(manifest, registry, error)
                 : spar_outline_game(spar_json_get_string(manifest, "game"), &tournament->pool);
    const json_t *variants = json_object_get(manifest, "variants");
    size_t count = json_array_size(variants);
    if (!tournament->game || !(count || SPAR_FAIL_EXPECTED(error, variants, "variants"))) {
        return false;
    }
    tournament->variants = spar_take(&tournament->pool, count, sizeof(spar_variant));
    for (size_t i = 0; i < count; i++) {
        if (!restore_variant(manifest, json_array_get(variants, i), registry, tournament, error)) {
            return SPAR_FAIL_AT(error, "variants[%zu]", i);
        }
    }
    return spar_tournament_finish(tournament, error) &&
           (!imported ||
            spar_json_integer(json_object_get(imported, "most_on_a_seed"), 1, SPAR_MAX_LINEUPS,
                              &tournament->per_seed, error) ||
            SPAR_FAIL_AT(error, "imported.most_on_a_seed"));
}

static bool restore_agent(const json_t *manifest, const spar_rules *rules,
                          const spar_entrant *entrant, spar_agent **agent, spar_error *error) {
    size_t place = (size_t)entrant->identity;
    json_t *stored = json_array_get(json_object_get(manifest, "agents"), place);
    const json_t *source =
        json_array_get(json_object_get(json_object_get(manifest, "sources"), "agents"), place);
    json_t *library = json_object_get(source, "library");
    json_t *spec = json_pack("{ss,sO?,sO*}", "name", entrant->name, "type",
                             library ? library : json_object_get(stored, "type"), "options",
                             json_object_get(stored, "options"));
    *agent =
        spar_agent_build(rules, spar_need(spec), spar_json_get_string(source, "folder"), error);
    json_decref(spec);
    if (!*agent) {
        return SPAR_FAIL_AT(error, "the agent '%s'", entrant->name);
    }
    json_t *now = spar_need(spar_agent_describe(*agent));
    bool same = !agent_differs(stored, now, error);
    json_decref(now);
    return same;
}

bool spar_manifest_restore_agents(const json_t *manifest, const spar_tournament *tournament,
                                  const spar_fixture *fixture, spar_error *error) {
    if (code_differs(manifest, spar_core_fingerprint, tournament->game->fingerprint, error)) {
        return false;
    }
    const spar_variant *variant = fixture->variant;
    for (int seat = 0; seat < variant->schedule.seats; seat++) {
        spar_agent **agent = spar_fixture_agent(fixture, seat);
        if (!*agent && !restore_agent(manifest, fixture->venue->rules,
                                      spar_fixture_entrant(fixture, seat), agent, error)) {
            return false;
        }
    }
    return true;
}
