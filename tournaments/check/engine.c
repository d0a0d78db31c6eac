/* The suite for an engine. It plays each seed twice, with other matches in between, and sets what
 * the engine said side by side. */
#include <inttypes.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/check/check.h"
#include "tournaments/external/declaration.h"
#include "tournaments/external/tape.h"
#include "tournaments/runner/child.h"
#include "tournaments/util/format.h"
#include "tournaments/util/system.h"

enum { SURVIVES, ANSWERS, DECLARES, REPEATABLE };
static const spar_check list[] = {
    SPAR_CHECK_SURVIVES,
    {.name = "protocol", "it answers every match as the protocol says"},
    {.name = "declared", "its hello lists every feature and metric that it sends"},
    {.name = "repeatable", "a seed gives the same match again"},
};

typedef struct suite {
    spar_checks *checks;
    const spar_rules *rules;
    int seeds;
    double end;
    double move_timeout;
    spar_worker_slot *slot;
} suite;

static const spar_engine *engine_of(const suite *self) {
    return spar_engine_of(spar_rules_inner(self->rules)->entry);
}

/* Random play, if the engine has actions, and then each of its bots. Seat by seat they count up
 * with the seed, so that all line-ups come in turn. */
static spar_agent *agent_for(const suite *self, int64_t seed, int seat) {
    const json_t *bots = engine_of(self)->bots;
    int kinds = (int)json_object_size(bots) + (self->rules->max_actions > 0);
    int64_t pick = seed - 1;
    for (int i = 0; i < seat; i++) {
        pick /= kinds;
    }
    pick = pick % kinds - (self->rules->max_actions > 0);
    json_auto_t *spec = json_pack("{ss,s{ss}}", "type", "random", "options", "ban", "");
    SPAR_EACH_MEMBER(bots, name, place) {
        if (json_integer_value(place) == pick) {
            json_decref(spec);
            spec = json_string(name);
        }
    }
    return spar_need(spar_agent_build(self->rules, spec, ".", SPAR_IGNORED));
}

/* Returns the engine's messages, or NULL if it failed. */
static json_t *play(const suite *self, int64_t seed) {
    const spar_rules *rules = self->rules;
    SPAR_AUTO_FREE spar_state *state = spar_need(spar_state_new(rules));
    spar_match match = {.rules = rules, .seed = (uint64_t)seed, .state = state};
    spar_agent *agents[SPAR_MAX_SEATS] = {0};
    spar_auto_text place = {0};
    spar_text_add(&place, "seed %" PRId64, seed);
    for (int seat = 0; seat < rules->seats; seat++) {
        agents[seat] = agent_for(self, seed, seat);
        match.players[seat] = spar_need(spar_player_new(agents[seat], SPAR_IGNORED));
        spar_text_add(&place, "%s%s", seat ? " and " : ", with ",
                      agents[seat]->bot ? agents[seat]->bot : "random play");
    }
    snprintf(self->checks->place, sizeof self->checks->place, "%s", spar_text_string(&place));
    spar_tape *tape = spar_shared_new(sizeof *tape);
    spar_tape_record(tape);
    spar_worker_slot_seat(self->slot, &match, self->move_timeout);
    spar_match_play(&match);
    bool ok = spar_checks_try(self->checks, ANSWERS, match.record->ending >= 0, "%s", match.why);
    json_t *messages = ok ? spar_need(json_array()) : NULL;
    for (const char *line = tape->lines; ok && *line; line += strcspn(line, "\n") + 1) {
        json_array_append_new(messages,
                              json_loadb(line, strcspn(line, "\n"), JSON_DECODE_INT_AS_REAL, NULL));
    }
    spar_shared_free(tape);
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_player_free(match.players[seat]);
        spar_agent_free(agents[seat]);
    }
    return messages;
}

static void check_names(const suite *self, const json_t *sent, const json_t *names,
                        const char *noun) {
    SPAR_EACH_KEY(sent, name) {
        spar_checks_try(self->checks, DECLARES, json_object_get(names, name),
                        "it sends the %s '%.100s', which its hello lacks, so that is dropped", noun,
                        name);
    }
}

static void check_declared(const suite *self, const json_t *messages) {
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        check_names(self, json_object_get(message, "features"), engine_of(self)->features,
                    "feature");
        const json_t *seats = json_object_get(message, "seats");
        for (size_t seat = 0; seat < json_array_size(seats); seat++) {
            check_names(self, json_object_get(json_array_get(seats, seat), "metrics"),
                        engine_of(self)->metrics, "metric");
        }
    }
}

static spar_formatted show(const json_t *value) {
    json_auto_t *number =
        json_is_number(value) ? spar_json_from_number(json_number_value(value)) : NULL;
    spar_auto_text text = {0};
    if (value) {
        spar_json_write(number ? number : value, JSON_COMPACT | JSON_ENCODE_ANY, &text);
    }
    return spar_format("%.80s", value ? spar_text_string(&text) : "absent");
}

/* Descends to the first place where two values differ. */
static bool find_difference(const char *path, json_t *first, json_t *second, spar_error *where) {
    if (first == second || json_equal(first, second)) {
        return false;
    }
    SPAR_EACH_MEMBER(json_is_object(second) ? first : NULL, key, value) {
        if (find_difference(spar_format("%s.%s", path, key).text, value,
                            json_object_get(second, key), where)) {
            return true;
        }
    }
    for (size_t i = 0;
         json_array_size(first) == json_array_size(second) && i < json_array_size(first); i++) {
        if (find_difference(spar_format("%s[%zu]", path, i).text, json_array_get(first, i),
                            json_array_get(second, i), where)) {
            return true;
        }
    }
    spar_error_set(where, "%s was %s and then %s", path, show(first).text, show(second).text);
    return true;
}

static bool have_same_items(const json_t *first, const json_t *second) {
    json_auto_t *names = spar_need(json_object());
    for (size_t i = 0; i < json_array_size(first); i++) {
        json_object_set(names, json_string_value(json_array_get(first, i)), json_true());
    }
    bool are_same = json_array_size(first) == json_array_size(second);
    for (size_t i = 0; are_same && i < json_array_size(second); i++) {
        are_same = json_object_get(names, json_string_value(json_array_get(second, i)));
    }
    return are_same;
}

static bool messages_differ(json_t *first, json_t *second, spar_error *where) {
    static const char *const keys[] = {"type", "seat", "features", "seats", "end", "ticks"};
    for (int i = 0; i < SPAR_COUNT(keys); i++) {
        if (find_difference(keys[i], json_object_get(first, keys[i]),
                            json_object_get(second, keys[i]), where)) {
            return true;
        }
    }
    json_t *legal[] = {json_object_get(first, "legal"), json_object_get(second, "legal")};
    return !have_same_items(legal[0], legal[1]) &&
           find_difference("legal", legal[0], legal[1], where);
}

/* A view may hold a time or an address that changes nothing. But in a match that does go otherwise,
 * it may show that sooner. */
static void compare(const suite *self, json_t *first, json_t *second) {
    spar_error where = {""};
    spar_error view = {""};
    size_t at = 0;
    for (; at < json_array_size(first); at++) {
        json_t *both[] = {json_array_get(first, at), json_array_get(second, at)};
        if (messages_differ(both[0], both[1], &where)) {
            break;
        }
        if (!view.message[0] && find_difference("view", json_object_get(both[0], "view"),
                                                json_object_get(both[1], "view"), &view)) {
            spar_error_locate(&view, ". Before that, at decision %zu", at + 1);
        }
    }
    spar_formatted when = at + 1 == json_array_size(first) && at + 1 == json_array_size(second)
                              ? spar_format("in the result, after %zu decisions", at)
                              : spar_format("at decision %zu", at + 1);
    spar_checks_try(self->checks, REPEATABLE, !where.message[0], "two plays part %s: %s%s",
                    when.text, where.message, view.message);
}

/* Each seed comes again after the next one, so what a match leaves behind shows too. */
static void play_seeds(void *context) {
    const suite *self = context;
    json_auto_t *earlier = play(self, 1);
    for (int seed = 1; earlier && seed <= self->seeds; seed++) {
        check_declared(self, earlier);
        json_auto_t *next = play(self, seed + 1);
        json_auto_t *again = next ? play(self, seed) : NULL;
        if (again) {
            compare(self, earlier, again);
            self->checks->seeds = seed;
        }
        json_decref(earlier);
        bool goes_on = again && spar_checks_passed(self->checks) && spar_now() < self->end;
        earlier = goes_on ? json_incref(next) : NULL;
    }
    /* Searches use seeds that no 32 bits can hold. */
    if (spar_checks_passed(self->checks)) {
        json_decref(play(self, SPAR_MAX_EXACT - 1));
    }
}

void spar_check_engine(spar_checks *checks, const spar_rules *rules, int seeds, double seconds,
                       double move_timeout) {
    suite self = {spar_checks_share(list, SPAR_COUNT(list)),
                  rules,
                  seeds,
                  spar_now() + seconds,
                  move_timeout,
                  spar_worker_slot_new(spar_record_size(rules))};
    bool survived = spar_guard(self.slot, move_timeout, play_seeds, &self);
    spar_checks_try(self.checks, SURVIVES, survived, "%s", self.slot->why.message);
    *checks = *self.checks;
    spar_shared_free(self.checks);
    spar_shared_free(self.slot);
}
