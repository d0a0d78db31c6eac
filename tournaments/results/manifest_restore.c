/* From a manifest back to a tournament. */
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/config/field.h"
#include "tournaments/config/scenarios.h"
#include "tournaments/external/engine.h"
#include "tournaments/results/manifest.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/system.h"

static bool restore_labels(spar_labels *labels, const json_t *names, size_t most, spar_arena *arena,
                           spar_error *error) {
    size_t count = json_array_size(names);
    if (count > most) {
        return SPAR_FAIL(error, "more than the limit of %zu names", most);
    }
    *labels = (spar_labels){spar_take(arena, count, sizeof(char *)), (int)count};
    for (size_t i = 0; i < count; i++) {
        if (!spar_json_string(json_array_get(names, i), &labels->names[i], error)) {
            return false;
        }
        labels->names[i] = spar_need(spar_arena_copy(arena, labels->names[i]));
    }
    return true;
}

static spar_rules *restore_rules(const spar_compiled *own, json_t *outline, const json_t *stored,
                                 spar_error *error) {
    json_t *params = json_object_get(stored, "params");
    if (!json_is_object(params)) {
        spar_json_mismatch(params, "parameters", error);
        return NULL;
    }
    if (own->registry) {
        return spar_rules_restore(own->registry, own->entry, params, error);
    }
    outline = spar_need(json_copy(outline));
    json_object_set(outline, "derived", json_object_get(stored, "derived"));
    spar_rules *rules = spar_rules_schema_restore(own->entry, outline, params, error);
    json_decref(outline);
    return rules;
}

/* Their rules are outlines if the variant's own are. */
static bool restore_scenarios(spar_variant *variant, const json_t *stored, spar_arena *arena,
                              spar_error *error) {
    if (!restore_labels(&variant->pool, json_object_get(stored, "pool"), SPAR_MAX_VARIANTS, arena,
                        error) ||
        !restore_labels(&variant->sides, json_object_get(stored, "sides"), SPAR_MAX_AGENTS, arena,
                        error) ||
        !spar_variant_lay_out(variant, arena, error)) {
        return false;
    }
    for (int i = 0; variant->scenarios[0].agents && i < variant->scenario_count; i++) {
        spar_scenario *scenario = &variant->scenarios[i];
        scenario->rules =
            restore_rules(spar_rules_inner(variant->rules), json_object_get(stored, "outline"),
                          json_array_get(json_object_get(stored, "venues"), (size_t)i), error);
        if (!scenario->rules || !spar_scenario_join(variant, scenario, error)) {
            return SPAR_FAIL_AT(error, "venues[%d]", i);
        }
    }
    return true;
}

static bool restore_variant(const json_t *manifest, const spar_run_info *info, const json_t *stored,
                            const spar_registry *registry, spar_tournament *tournament,
                            spar_error *error) {
    spar_arena *arena = &tournament->arena;
    spar_variant *variant = &tournament->variants[tournament->variant_count++];
    const json_t *agents = json_object_get(manifest, "agents");
    const json_t *places = json_object_get(stored, "agents");
    size_t count = json_array_size(places);
    variant->name = spar_need(spar_arena_copy(arena, spar_json_get_string(stored, "name")));
    variant->rules =
        registry ? spar_rules_restore(registry, tournament->game, json_object_get(stored, "params"),
                                      error)
                 : spar_rules_schema_restore(tournament->game, json_object_get(stored, "outline"),
                                             json_object_get(stored, "params"), error);
    if (!variant->rules) {
        return false;
    }
    if (!info->is_imported && variant->rules->seats > SPAR_MAX_SEATS) {
        return SPAR_FAIL(error, "outline: a game has at most %d seats", SPAR_MAX_SEATS);
    }
    if (count < 1 || count > (info->is_imported ? SPAR_MAX_LISTED_AGENTS : SPAR_MAX_AGENTS)) {
        return SPAR_FAIL_EXPECTED(error, places, "a list of agents");
    }
    variant->entrants = spar_take(arena, count, sizeof *variant->entrants);
    variant->schedule.agents = (int)count;
    for (size_t i = 0; i < count; i++) {
        int64_t place = 0;
        if (!spar_json_integer(json_array_get(places, i), 0, (int64_t)json_array_size(agents) - 1,
                               &place, error)) {
            return false;
        }
        const char *name = spar_json_get_string(json_array_get(agents, (size_t)place), "name");
        variant->entrants[i].name = spar_need(spar_arena_copy(arena, name));
        variant->entrants[i].identity = (int)place;
    }
    if (info->is_imported) {
        variant->schedule = (spar_schedule){SPAR_LISTED, (int)count, variant->rules->seats, 1, 1};
        variant->has_no_seats = !info->imported.has_seats;
        variant->has_teams = info->imported.has_teams;
    }
    return (info->is_imported || spar_field_schedule(variant, stored, arena, error)) &&
           restore_scenarios(variant, stored, arena, error);
}

static const spar_game_entry *restore_game(const json_t *manifest, spar_registry *registry,
                                           spar_error *error) {
    const json_t *sources = json_object_get(manifest, "sources");
    const char *name = spar_manifest_info(manifest).header.game;
    bool has_libraries = false;
    bool has_game = false;
    for (const spar_plugin *given = registry->plugins; given; given = given->next) {
        has_libraries |= !given->source;
        has_game |= given->source && strcmp(given->source->table.name, name) == 0;
    }
    json_t *stored = has_game ? NULL : json_object_get(sources, "game");
    const char *file = json_string_value(json_object_get(sources, "game_file"));
    if (stored && !spar_registry_restore_game(registry, stored, file, error)) {
        return NULL;
    }
    const json_t *plugins = has_libraries ? NULL : json_object_get(sources, "plugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const char *path = NULL;
        if (!spar_json_string(json_array_get(plugins, i), &path, error) ||
            !spar_registry_load(registry, path, error)) {
            spar_error_set(error, "%s. If it has moved, name each plug-in with --plugin",
                           error->message);
            return NULL;
        }
    }
    json_t *engine = json_object_get(sources, "engine");
    return engine ? spar_game_open(registry, engine, ".", error)
                  : spar_registry_game(registry, name, error);
}

bool spar_manifest_restore(const json_t *manifest, spar_registry *registry,
                           spar_tournament *tournament, spar_error *error) {
    spar_run_info info;
    bool is_sound = spar_manifest_read(manifest, &info, error);
    *tournament = (spar_tournament){.first_seed = (uint64_t)info.header.first_seed,
                                    .move_timeout = info.header.move_timeout,
                                    .timeline_seeds = info.header.timeline,
                                    .stored_format = (int)info.header.format,
                                    .shard = info.shard};
    if (!is_sound) {
        return false;
    }
    if (info.is_imported && registry) {
        return SPAR_FAIL(error, "these matches were imported, so spar cannot play them");
    }
    if (!restore_labels(&tournament->fractional, json_object_get(manifest, "fractional"), INT_MAX,
                        &tournament->arena, error)) {
        return SPAR_FAIL_AT(error, "fractional");
    }
    tournament->game = registry ? restore_game(manifest, registry, error)
                                : spar_rules_schema_game(info.header.game, &tournament->arena);
    if (!tournament->game) {
        return false;
    }
    const json_t *variants = json_object_get(manifest, "variants");
    size_t count = json_array_size(variants);
    if (!count) {
        return SPAR_FAIL_EXPECTED(error, variants, "variants");
    }
    tournament->variants = spar_take(&tournament->arena, count, sizeof(spar_variant));
    for (size_t i = 0; i < count; i++) {
        if (!restore_variant(manifest, &info, json_array_get(variants, i), registry, tournament,
                             error)) {
            return SPAR_FAIL_AT(error, "variants[%zu]", i);
        }
    }
    const char *anchor = json_string_value(json_object_get(manifest, "anchor"));
    if (!spar_tournament_finish(tournament, error) ||
        !spar_tournament_set_anchor(tournament, anchor, error)) {
        return false;
    }
    const json_t *most = json_object_get(spar_manifest_import(manifest), "most_on_a_seed");
    if (info.is_imported &&
        !spar_json_integer(most, 1, SPAR_MAX_LINEUPS, &tournament->per_seed, error)) {
        return SPAR_FAIL_AT(error, "imported.most_on_a_seed");
    }
    return true;
}

static bool restore_agent(const json_t *manifest, const spar_rules *rules,
                          const spar_entrant *entrant, spar_agent **agent, spar_error *error) {
    size_t place = (size_t)entrant->identity;
    json_t *stored = json_array_get(json_object_get(manifest, "agents"), place);
    const json_t *source =
        json_array_get(json_object_get(json_object_get(manifest, "sources"), "agents"), place);
    json_t *library = json_object_get(source, "library");
    json_auto_t *spec = json_pack("{ss,sO?,sO*}", "name", entrant->name, "type",
                                  library ? library : json_object_get(stored, "type"), "options",
                                  json_object_get(stored, "options"));
    *agent = spar_agent_build_unchecked(rules, spar_need(spec),
                                        spar_json_get_string(source, "folder"), error);
    return *agent || SPAR_FAIL_AT(error, "the agent '%s'", entrant->name);
}

bool spar_manifest_restore_agents(const json_t *manifest, const spar_fixture *fixture,
                                  spar_error *error) {
    const spar_variant *variant = fixture->variant;
    for (int seat = 0; seat < variant->schedule.seats; seat++) {
        spar_agent **agent = spar_fixture_agent(fixture, seat);
        if (!*agent && !restore_agent(manifest, fixture->scenario->rules,
                                      spar_fixture_entrant(fixture, seat), agent, error)) {
            return false;
        }
    }
    return true;
}

static void add_change(spar_text *changes, const spar_error *change) {
    if (!strstr(spar_text_string(changes), change->message)) {
        spar_text_add(changes, "%s%s", changes->length ? "; " : "", change->message);
    }
}

void spar_manifest_list_changes(const json_t *manifest, const spar_fixture *fixture,
                                spar_text *changes) {
    spar_error change;
    for (int seat = 0; seat < fixture->variant->schedule.seats; seat++) {
        json_t *stored = json_array_get(json_object_get(manifest, "agents"),
                                        (size_t)spar_fixture_entrant(fixture, seat)->identity);
        json_auto_t *now = spar_need(spar_agent_describe(*spar_fixture_agent(fixture, seat)));
        if (spar_manifest_agent_differs(stored, now, &change)) {
            add_change(changes, &change);
        }
    }
    /* Each is asked about alone, since only the first difference is named. */
    spar_fingerprints was = spar_manifest_info(manifest).fingerprints;
    const char *game = spar_rules_inner(fixture->scenario->rules)->entry->fingerprint;
    if (spar_manifest_code_differs(manifest, was.core, game, &change)) {
        add_change(changes, &change);
    }
    if (spar_manifest_code_differs(manifest, spar_core_fingerprint, was.game, &change)) {
        add_change(changes, &change);
    }
}

bool spar_manifest_names_libraries(const json_t *manifest, const spar_fixture *fixture) {
    const json_t *sources = json_object_get(manifest, "sources");
    bool names_one = json_array_size(json_object_get(sources, "plugins")) > 0 ||
                     json_object_get(sources, "engine");
    for (int seat = 0; seat < fixture->variant->schedule.seats; seat++) {
        size_t place = (size_t)spar_fixture_entrant(fixture, seat)->identity;
        const json_t *source = json_array_get(json_object_get(sources, "agents"), place);
        const json_t *agent = json_array_get(json_object_get(manifest, "agents"), place);
        names_one |= json_object_get(source, "library") ||
                     spar_string_ends(spar_json_get_string(agent, "type"), ".so");
    }
    return names_one;
}
