#include "tournaments/replay/recording.h"

#include "core/util/json.h"
#include "tournaments/external/engine.h"
#include "tournaments/util/json_rows.h"
#include "tournaments/util/system.h"

#define STAND_IN "spar_recording"

static json_t *list_scores(const spar_record *record) {
    json_t *scores = spar_need(json_array());
    for (int seat = 0; seat < record->seats; seat++) {
        double score = (double)spar_record_seat(record, seat)->result.score / SPAR_ONE;
        json_array_append_new(scores, spar_json_from_number(score));
    }
    return scores;
}

json_t *spar_recording_new(const spar_match_view *match, bool keeps_source) {
    json_t *actions = json_array();
    for (size_t i = 0; i < match->shown->action_count; i++) {
        json_array_append_new(
            actions, json_string(spar_rules_name(match->rules, SPAR_ACTIONS, match->actions[i])));
    }
    const spar_compiled *rules = spar_rules_inner(match->rules);
    json_t *agents = json_array();
    json_t *statuses = json_array();
    for (int seat = 0; seat < match->rules->seats; seat++) {
        json_array_append_new(agents, json_string(match->agents[seat]->name));
        spar_status status = (spar_status)spar_record_seat(match->record, seat)->status;
        json_array_append_new(statuses, json_string(spar_status_name(status)));
    }
    json_t *recording = spar_need(
        json_pack("{si,ss,so*,ss,sO,sI,si,so,so,ss,si,so,ss,so}", "format", SPAR_RECORDING_FORMAT,
                  "game", rules->table.name, "game_file",
                  rules->entry->source ? json_string(rules->entry->plugin) : NULL, "fingerprint",
                  rules->entry->fingerprint, "params", rules->params.values, "seed",
                  (json_int_t)match->seed, "tick_limit", match->tick_limit, "agents", agents,
                  "statuses", statuses, "end", spar_record_ending(match->rules, match->record),
                  "ticks", match->record->ticks, "scores", list_scores(match->record), "state_hash",
                  spar_hash_format(match->record->state_hash).text, "actions", actions));
    if (keeps_source && rules->entry->source) {
        json_object_set(recording, "source", rules->entry->source->stored);
    }
    if (rules->is_external) {
        json_object_set_new(recording, "engine", spar_game_spell_out(rules->entry));
        for (int seat = 0; seat < match->rules->seats; seat++) {
            json_array_append_new(spar_json_list_at(recording, "bots"),
                                  json_pack("s?", match->agents[seat]->bot));
        }
    }
    return recording;
}

static int find_seat(const spar_recording *recording, const char *key, const char *wanted) {
    const json_t *list = json_object_get(recording->json, key);
    for (int seat = 0; seat < recording->rules->seats; seat++) {
        const char *text = json_string_value(json_array_get(list, (size_t)seat));
        if (text && strcmp(text, wanted) == 0) {
            return seat;
        }
    }
    return SPAR_NOBODY;
}

static int find_quitter(const spar_recording *recording) {
    return find_seat(recording, "statuses", spar_status_name(SPAR_QUIT));
}

/* Where the actions run out, the seat forfeited, and does so again in the same way. */
static spar_action repeat(spar_player *player) {
    spar_recording *recording = player->resource;
    const json_t *actions = json_object_get(recording->json, "actions");
    const char *text = json_string_value(json_array_get(actions, recording->next));
    if (!text) {
        const char *was = json_string_value(
            json_array_get(json_object_get(recording->json, "statuses"), (size_t)player->seat));
        int status = spar_choice_find("ok|crash|timeout|illegal", was ? was : "");
        spar_player_fail(player, status > 0 ? (spar_status)status : SPAR_CRASH,
                         "the recording has no more actions");
        /* A stand-in is no person, so it cannot say this for itself. */
        if (find_quitter(recording) != SPAR_NOBODY) {
            spar_player_inner(player)->status = SPAR_QUIT;
        }
        return SPAR_NO_ACTION;
    }
    for (int i = 0; i < player->legal_count; i++) {
        spar_action action = player->legal[i];
        if (action >= 0 && action < player->rules->max_actions &&
            strcmp(spar_rules_name(player->rules, SPAR_ACTIONS, action), text) == 0) {
            recording->next++;
            return action;
        }
    }
    spar_player_fail(player, SPAR_ILLEGAL, "actions[%zu], '%s', is not legal", recording->next,
                     text);
    return SPAR_NO_ACTION;
}

static bool read_integer(const json_t *json, const char *key, int64_t max, int64_t *out,
                         spar_error *error) {
    return spar_json_integer(json_object_get(json, key), 0, max, out, error) ||
           SPAR_FAIL_AT(error, "%s", key);
}

static bool check_texts(const json_t *json, const char *key, spar_error *error) {
    const json_t *list = json_object_get(json, key);
    const char *text = NULL;
    bool ok = json_is_array(list) || SPAR_FAIL_EXPECTED(error, list, "a list");
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        ok = spar_json_string(json_array_get(list, i), &text, error);
    }
    return ok || SPAR_FAIL_AT(error, "%s", key);
}

static bool make_stand_ins(spar_recording *recording, spar_registry *registry, spar_error *error) {
    static const spar_agent_type stand_in = {SPAR_TABLE(spar_agent_type), .name = STAND_IN,
                                             .act = repeat};
    const json_t *names = json_object_get(recording->json, "agents");
    if (json_array_size(names) != (size_t)recording->rules->seats) {
        return SPAR_FAIL(error, "agents: expected %d names", recording->rules->seats);
    }
    bool ok = spar_registry_agent(registry, STAND_IN) ||
              spar_registry_add_agent(registry, &stand_in, error);
    for (int seat = 0; ok && seat < recording->rules->seats; seat++) {
        const char *bot = json_string_value(
            json_array_get(json_object_get(recording->json, "bots"), (size_t)seat));
        json_auto_t *spec = spar_need(json_pack(
            "{sO,ss}", "name", json_array_get(names, (size_t)seat), "type", bot ? bot : STAND_IN));
        recording->agents[seat] = spar_agent_build_unchecked(recording->rules, spec, ".", error);
        ok = recording->agents[seat] || SPAR_FAIL_AT(error, "agents[%d]", seat);
    }
    return ok;
}

static bool is_given(const spar_registry *registry, const char *game) {
    const spar_plugin *given = registry->plugins;
    while (given && !(given->source && strcmp(given->source->table.name, game) == 0)) {
        given = given->next;
    }
    return given != NULL;
}

/* A Lua file that was given comes first, then the recording's own copy, then the file it names. */
static const spar_game_entry *find_game(const json_t *json, spar_registry *registry,
                                        spar_error *error) {
    if (json_object_get(json, "engine")) {
        return spar_game_open(registry, json_object_get(json, "engine"), ".", error);
    }
    const char *name = spar_json_get_string(json, "game");
    const spar_game_entry *game = spar_registry_game(registry, name, error);
    const char *file = spar_json_get_string(json, "game_file");
    json_t *source = json_object_get(json, "source");
    if (source && !is_given(registry, name)) {
        return spar_registry_restore_game(registry, source, *file ? file : NULL, error)
                   ? spar_registry_game(registry, name, error)
                   : NULL;
    }
    if (!spar_path_is_lua(file) || (game && game->plugin)) {
        return game;
    }
    game = spar_registry_open_game(registry, file, ".", error);
    if (!game && !spar_path_is_file(file)) {
        spar_error_set(error, "%s. If it has moved, name it with --plugin", error->message);
    }
    return game;
}

bool spar_recording_open(spar_recording *recording, json_t *json, spar_registry *registry,
                         spar_error *error) {
    *recording = (spar_recording){.json = json};
    if (!json_object_get(json, "actions") || !json_object_get(json, "state_hash")) {
        return SPAR_FAIL(error, "this is not a recording; make one with spar play --record");
    }
    int64_t seed = 0;
    int64_t ticks = 0;
    if (!spar_json_format(json, SPAR_RECORDING_FORMAT, error) ||
        !read_integer(json, "seed", SPAR_MAX_EXACT, &seed, error) ||
        !read_integer(json, "tick_limit", INT32_MAX, &ticks, error) ||
        !check_texts(json, "actions", error) || !check_texts(json, "agents", error)) {
        return false;
    }
    recording->seed = (uint64_t)seed;
    recording->tick_limit = (int32_t)ticks;
    const spar_game_entry *game = find_game(json, registry, error);
    if (!game) {
        return SPAR_FAIL_AT(error, "game");
    }
    recording->rules = spar_rules_restore(registry, game, json_object_get(json, "params"), error);
    return recording->rules ? make_stand_ins(recording, registry, error)
                            : SPAR_FAIL_AT(error, "params");
}

void spar_recording_free(spar_recording *recording) {
    for (int seat = 0; seat < SPAR_MAX_SEATS; seat++) {
        spar_agent_free(recording->agents[seat]);
    }
    spar_rules_free(recording->rules);
    json_decref(recording->json);
}

void spar_recording_cue(spar_recording *recording, spar_match *match) {
    for (int seat = 0; seat < recording->rules->seats; seat++) {
        match->players[seat]->resource = recording;
    }
}

void spar_recording_settle(const spar_recording *recording, spar_record *record) {
    int culprit = spar_record_culprit(record);
    if (culprit != SPAR_NOBODY && spar_record_seat(record, culprit)->status == SPAR_QUIT) {
        spar_record_fault(record, find_quitter(recording), SPAR_QUIT);
    }
}

int spar_recording_left_by(const spar_recording *recording) {
    const json_t *json = recording->json;
    const char *stopped = spar_ending_name(recording->rules, SPAR_END_STOPPED);
    if (strcmp(spar_json_get_string(json, "end"), stopped) == 0) {
        return find_seat(recording, "agents", "human");
    }
    return json_is_true(json_object_get(json, "resigned")) ? SPAR_NOBODY : find_quitter(recording);
}

static bool has_same_trajectory(const json_t *json, const spar_record *record) {
    int64_t decisions = 0;
    for (int seat = 0; seat < record->seats; seat++) {
        decisions += spar_record_seat(record, seat)->decisions;
    }
    json_auto_t *scores = list_scores(record);
    return json_equal(scores, json_object_get(json, "scores")) &&
           record->ticks == spar_json_get_integer(json, "ticks") &&
           decisions == (int64_t)json_array_size(json_object_get(json, "actions"));
}

bool spar_recording_agrees(const spar_recording *recording, const spar_record *record,
                           spar_error *error) {
    const json_t *json = recording->json;
    const char *end = spar_record_ending(recording->rules, record);
    spar_hash_text hash = spar_hash_format(record->state_hash);
    bool changed = strcmp(spar_rules_inner(recording->rules)->entry->fingerprint,
                          spar_json_get_string(json, "fingerprint")) != 0;
    /* Other code may lay the same position out in other bytes, which changes the hash. */
    if (strcmp(end, spar_json_get_string(json, "end")) == 0 &&
        (strcmp(hash.text, spar_json_get_string(json, "state_hash")) == 0 ||
         (changed && has_same_trajectory(json, record)))) {
        return true;
    }
    return SPAR_FAIL(error, "the recording ends in %s at %s, but the replay in %s at %s%s",
                     spar_json_get_string(json, "end"), spar_json_get_string(json, "state_hash"),
                     end, hash.text, changed ? ". The game's code has changed since" : "");
}
