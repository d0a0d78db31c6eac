#include "tournaments/config/config.h"

#include <stdio.h>

#include "core/util/encoding.h"
#include "core/util/json.h"
#include "tournaments/config/field.h"
#include "tournaments/config/param_files.h"
#include "tournaments/config/scenarios.h"
#include "tournaments/config/stop_rule.h"
#include "tournaments/external/engine.h"
#include "tournaments/util/system.h"

typedef struct reading {
    spar_tournament *tournament;
    spar_registry *registry;
    const char *path;
    spar_path folder;
    json_t *config;
    spar_params base;
    spar_alternatives alternatives;
    json_t *pinned; /* Its keys are the paths that the sweep and --set name. */
    spar_error *error;
} reading;

static bool read_settings(const reading *job) {
    spar_tournament *tournament = job->tournament;
    spar_error *error = job->error;
    spar_path stem = spar_path_stem(job->path);
    const char *name = spar_is_utf8(stem.text, strlen(stem.text)) ? stem.text : "tournament";
    const json_t *named = json_object_get(job->config, "name");
    if ((named && !spar_json_string(named, &name, error)) || !spar_label_check(name, error)) {
        return SPAR_FAIL_AT(error, "name");
    }
    tournament->name = spar_need(spar_arena_copy(&tournament->arena, name));

    tournament->move_timeout = SPAR_DEFAULT_MOVE_TIMEOUT;
    int64_t first_seed = 1;
    tournament->timeline_seeds = -1;
    bool ok =
        spar_json_number_at(job->config, "move_timeout", SPAR_MIN_MOVE_TIMEOUT,
                            SPAR_MAX_MOVE_TIMEOUT, &tournament->move_timeout, error) &&
        spar_json_integer_at(job->config, "seeds", 1, SPAR_MAX_SEEDS, &tournament->seeds, error) &&
        spar_json_integer_at(job->config, "timeline", 0, SPAR_MAX_SEEDS,
                             &tournament->timeline_seeds, error) &&
        spar_json_integer_at(job->config, "first_seed", 0, SPAR_MAX_EXACT - SPAR_MAX_SEEDS,
                             &first_seed, error);
    tournament->first_seed = (uint64_t)first_seed;
    return ok;
}

static bool load_plugins(const reading *job) {
    const json_t *plugins = json_object_get(job->config, "plugins");
    if (plugins && !json_is_array(plugins)) {
        return SPAR_FAIL_KEY(job->error, "plugins", plugins, "a list of paths");
    }
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const char *name = NULL;
        bool ok = spar_json_string(json_array_get(plugins, i), &name, job->error);
        spar_path path = spar_path_join(job->folder.text, ok ? name : "");
        if (!ok || !spar_registry_load(job->registry, path.text, job->error)) {
            return SPAR_FAIL_AT(job->error, "plugins[%zu]", i);
        }
    }
    return true;
}

static bool read_game(reading *job) {
    spar_tournament *tournament = job->tournament;
    tournament->game = spar_game_open(job->registry, json_object_get(job->config, "game"),
                                      job->folder.text, job->error);
    if (!tournament->game) {
        return SPAR_FAIL_AT(job->error, "game");
    }
    if (tournament->game->external && tournament->timeline_seeds > 0) {
        return SPAR_FAIL(job->error, "timeline: an engine gives its metrics only at the end");
    }
    if (tournament->game->external) {
        tournament->timeline_seeds = 0;
    }
    return spar_game_defaults(job->tournament->game, &job->base, job->error) &&
           spar_params_read(&job->base, json_object_get(job->config, "params"), job->folder.text,
                            job->error);
}

/* The command line has the last word, in every variant. */
static bool apply_assignments(const reading *job, const char *const *assignments) {
    json_object_update(job->pinned, json_object_get(job->config, "sweep"));
    for (; *assignments; assignments++) {
        int length = (int)strcspn(*assignments, "=");
        char path[SPAR_MAX_PARAM_PATH];
        snprintf(path, sizeof path, "%.*s", length, *assignments);
        json_object_set(job->pinned, path, json_true());
        if (json_object_get(json_object_get(job->config, "sweep"), path)) {
            return SPAR_FAIL(job->error, "--set: %s sweeps %s, so it cannot also be set", job->path,
                             path);
        }
        for (int i = 0; i < job->alternatives.count; i++) {
            if (!spar_params_assign(&job->alternatives.items[i].params, *assignments, job->error)) {
                return SPAR_FAIL_AT(job->error, "--set");
            }
        }
    }
    return true;
}

static bool compile_scenarios(const reading *job, spar_scenario_source source,
                              spar_variant *variant) {
    json_auto_t *pinned = spar_need(json_copy(job->pinned));
    SPAR_EACH_MEMBER(source.variant->params.values, path, value) {
        /* A value that was never set again is the base's very own. */
        if (value != json_object_get(job->base.values, path)) {
            json_object_set(pinned, path, value);
        }
    }
    source.pinned = pinned;
    return spar_scenarios_read(variant, &source, &job->tournament->arena, job->error);
}

static bool compile_variant(const reading *job, const spar_alternative *from, int first_identity,
                            spar_variant *variant) {
    spar_arena *arena = &job->tournament->arena;
    const json_t *agents = json_object_get(from->source, "agents");
    bool schedules =
        json_object_get(from->source, "schedule") || json_object_get(from->source, "lineups");
    variant->name = spar_need(spar_arena_copy(arena, from->name));
    variant->rules =
        spar_params_compile(job->registry, job->tournament->game, &from->params, job->error);
    if (!variant->rules) {
        return SPAR_FAIL_AT(job->error, "params");
    }
    spar_scenario_source source = {job->config, from,
                                   agents ? agents : json_object_get(job->config, "agents"),
                                   agents ? first_identity : 0, .folder = job->folder.text};
    /* To test an agent against itself is the usual check of a test. */
    bool is_test = json_object_get(json_object_get(job->config, "stop"), "sprt");
    return spar_field_read(variant, source.agents, source.folder, source.first_identity, is_test,
                           arena, job->error) &&
           spar_field_schedule(variant, schedules ? from->source : job->config, arena,
                               job->error) &&
           compile_scenarios(job, source, variant);
}

static bool compile_variants(const reading *job) {
    spar_tournament *tournament = job->tournament;
    const spar_alternatives *list = &job->alternatives;
    tournament->variants = spar_take(&tournament->arena, (size_t)list->count, sizeof(spar_variant));
    bool named = json_object_get(job->config, "variants") || json_object_get(job->config, "sweep");
    int64_t shared = (int64_t)json_array_size(json_object_get(job->config, "agents"));
    int identity = shared <= SPAR_MAX_AGENTS ? (int)shared : 0;
    int64_t pairings = 0;
    int64_t lineups = 0;
    int scenarios = 0;
    spar_auto_set *taken = NULL;
    bool ok = true;
    /* It stops early past a limit, which spar_tournament_finish then reports. */
    for (int i = 0;
         ok && i < list->count && pairings <= SPAR_MAX_PAIRINGS && lineups <= SPAR_MAX_LINEUPS;
         i++) {
        const spar_alternative *from = &list->items[i];
        if (i > 0 && from->source != from[-1].source) {
            identity += (int)json_array_size(json_object_get(from[-1].source, "agents"));
        }
        spar_variant *variant = &tournament->variants[tournament->variant_count++];
        ok = spar_name_claim(&taken, from->name, job->error) &&
             compile_variant(job, from, identity, variant);
        if (!ok && named) {
            spar_error_locate(job->error, "variant '%s'", from->name);
        }
        pairings += (int64_t)variant->schedule.agents * variant->schedule.agents;
        lineups += spar_schedule_size(&variant->schedule) * variant->scenario_count;
        scenarios += variant->scenario_count;
        ok = ok &&
             (scenarios <= SPAR_MAX_VARIANTS ||
              SPAR_FAIL(
                  job->error,
                  "variants times the pool times the seatings of the sides is over the limit of %d",
                  SPAR_MAX_VARIANTS));
    }
    return ok && spar_tournament_finish(tournament, job->error) &&
           spar_field_check_absent(tournament, named, job->error) &&
           spar_judging_read(tournament, job->config, job->error);
}

static bool read_head(reading *job) {
    return spar_json_format(job->config, SPAR_CONFIG_FORMAT, job->error) &&
           spar_json_object(job->config, SPAR_CONFIG_KEYS, job->error) && read_settings(job) &&
           load_plugins(job) && read_game(job);
}

const spar_game_entry *spar_config_params(spar_params *params, spar_registry *registry,
                                          json_t *config, const char *path, spar_error *error) {
    SPAR_AUTO(spar_tournament_free) spar_tournament tournament = {0};
    reading job = {&tournament, registry, path, spar_path_folder(path), config, .error = error};
    bool ok = read_head(&job) || SPAR_FAIL_AT(error, "%s", path);
    *params = job.base;
    json_object_del(config, "plugins");
    return ok ? tournament.game : NULL;
}

void spar_config_add_params(json_t *config, json_t *source) {
    json_t *sources = json_object_get(config, "params");
    if (!json_is_array(sources)) {
        sources = spar_need(json_pack("[O*]", sources));
        json_object_set_new(config, "params", sources);
    }
    json_array_append_new(sources, spar_need(source));
}

bool spar_config_compile(spar_tournament *tournament, spar_registry *registry, json_t *config,
                         const char *path, const char *const *assignments, spar_error *error) {
    *tournament = (spar_tournament){0};
    reading job = {tournament,    registry,
                   path,          spar_path_folder(path),
                   config,        .pinned = spar_need(json_object()),
                   .error = error};
    bool ok = (read_head(&job) && spar_alternatives_read(&job.alternatives, job.config, &job.base,
                                                         job.folder.text, error)) ||
              SPAR_FAIL_AT(error, "%s", path);
    ok = ok && apply_assignments(&job, assignments) &&
         (compile_variants(&job) || SPAR_FAIL_AT(error, "%s", path));
    spar_alternatives_free(&job.alternatives);
    spar_params_free(&job.base);
    json_decref(job.pinned);
    return ok;
}
