#include "core/player/record.h"

int64_t spar_value_from_real(double real) {
    /* Beyond these the bits would look like a whole number. Those of a negative zero do not. */
    static const double least = 1e-300;
    static const double most = 1e300;
    real = fabs(real) < least ? -0.0 : fmax(-most, fmin(real, most));
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* Walks both lists in step. `first` is where the fuller list begins in a record. */
static bool place_list(const spar_rules *rules, const spar_rules *fuller, spar_list list, int first,
                       int *places, spar_error *error) {
    for (int own = 0, other = 0; own < spar_rules_count(rules, list); own++, other++) {
        const char *name = spar_rules_name(rules, list, own);
        while (other < spar_rules_count(fuller, list) &&
               strcmp(spar_rules_name(fuller, list, other), name) != 0) {
            other++;
        }
        if (other == spar_rules_count(fuller, list)) {
            return SPAR_FAIL(error, "it adds or moves the %s '%s'", spar_list_noun(list), name);
        }
        places[own] = first + other;
    }
    return true;
}

static int count_values(const spar_rules *rules) {
    return spar_rules_length(rules, SPAR_METRICS) + spar_rules_length(rules, SPAR_TAGS);
}

bool spar_record_like(spar_rules *rules, const spar_rules *fuller, spar_error *error) {
    spar_compiled *own = (spar_compiled *)rules;
    if (own->arena.has_own_pages) {
        spar_arena_protect(&own->arena, false);
    }
    int *places = spar_arena_alloc(&own->arena, (size_t)count_values(rules), sizeof *places);
    bool ok = (places || SPAR_FAIL_MEMORY(error)) &&
              place_list(rules, fuller, SPAR_METRICS, 0, places, error) &&
              place_list(rules, fuller, SPAR_TAGS, spar_rules_count(fuller, SPAR_METRICS),
                         places + spar_rules_count(rules, SPAR_METRICS), error);
    if (ok && count_values(rules) < count_values(fuller)) {
        own->recorded = fuller;
        own->record_places = places;
    }
    if (own->arena.has_own_pages) {
        spar_arena_protect(&own->arena, true);
    }
    return ok;
}

void spar_record_metrics(const spar_rules *rules, const spar_state *state, int seat,
                         int64_t *values) {
    spar_state_metrics(rules, state, seat, values);
    const spar_compiled *own = spar_rules_inner(rules);
    if (!own->recorded) {
        return;
    }
    /* From the end, since each moves only to a later place. */
    int metric = spar_rules_length(rules, SPAR_METRICS) - 1;
    for (int place = spar_rules_length(own->recorded, SPAR_METRICS) - 1; place >= 0; place--) {
        bool exists = metric >= 0 && own->record_places[metric] == place;
        values[place] = exists ? values[metric--] : SPAR_NO_VALUE;
    }
}

void spar_record_offers(const spar_rules *rules, const spar_state *state, int seat,
                        int64_t *values) {
    const spar_rules *recorded = spar_record_rules(rules);
    bool asks = rules->game->is_offered && spar_state_is_over(state);
    if (!asks && recorded == rules) {
        return;
    }
    int tag = 0;
    for (int place = spar_rules_length(recorded, SPAR_METRICS); place < count_values(recorded);
         place++) {
        bool exists =
            tag < spar_rules_length(rules, SPAR_TAGS) && spar_record_tag_place(rules, tag) == place;
        if (!exists ||
            (asks && !values[place] && !rules->game->is_offered(rules->data, state, seat, tag))) {
            values[place] = SPAR_NO_VALUE;
        }
        tag += exists;
    }
}

static size_t seat_size(const spar_rules *rules) {
    size_t values = (size_t)count_values(spar_record_rules(rules));
    return sizeof(spar_seat_record) + values * sizeof(int64_t);
}

size_t spar_record_size(const spar_rules *rules) {
    size_t name = spar_rules_are_external(rules) ? SPAR_END_NAME_BYTES : 0;
    return sizeof(spar_record) + (size_t)rules->seats * seat_size(rules) + name;
}

void spar_record_clear(spar_record *record, const spar_rules *rules) {
    memset(record, 0, spar_record_size(rules));
    record->seat_size = (uint32_t)seat_size(rules);
    record->seats = (int16_t)rules->seats;
    record->is_cooperative = rules->is_cooperative;
}

void spar_record_fault(spar_record *record, int seat, spar_status status) {
    record->ending = seat == SPAR_NOBODY ? SPAR_GAME_FAULT : SPAR_END_FORFEIT;
    record->is_timed = false;
    for (int other = 0; other < record->seats; other++) {
        spar_seat_record *own = spar_record_seat(record, other);
        if (seat == SPAR_NOBODY) {
            own->status = SPAR_FAULTY_GAME;
            own->result = (spar_result){0};
        } else if (other == seat) {
            own->status = status;
            own->result = (spar_result){0, SPAR_LOSS, record->seats};
        } else {
            own->status = SPAR_OPPONENT_FAULT;
            own->result = record->is_cooperative ? (spar_result){0, SPAR_LOSS, 1}
                                                 : (spar_result){SPAR_ONE, SPAR_WIN, 1};
        }
    }
}

int spar_record_culprit(const spar_record *record) {
    for (int seat = 0; record->ending == SPAR_END_FORFEIT && seat < record->seats; seat++) {
        if (spar_record_seat(record, seat)->status != SPAR_OPPONENT_FAULT) {
            return seat;
        }
    }
    return SPAR_NOBODY;
}

void spar_record_skip(spar_record *record, const spar_rules *rules) {
    spar_record_clear(record, rules);
    record->ending = SPAR_END_SKIPPED;
    for (int seat = 0; seat < record->seats; seat++) {
        spar_record_seat(record, seat)->status = SPAR_SKIPPED;
    }
}

const char *spar_ending_name(const spar_rules *rules, int ending) {
    static const char *const own[] = {"game_fault", "forfeit", "skipped", "stopped"};
    return ending < 0 ? own[SPAR_GAME_FAULT - ending]
                      : spar_rules_name(rules, SPAR_ENDINGS, ending);
}

const char *spar_outcome_name(int outcome) {
    static const char *const names[] = {"-", "loss", "draw", "win"};
    return names[outcome];
}

bool spar_result_is_valid(const spar_rules *rules, const spar_result *result) {
    return result->score >= 0 && result->score <= SPAR_ONE && result->outcome >= SPAR_LOSS &&
           result->outcome <= SPAR_WIN && result->rank >= 1 && result->rank <= rules->seats;
}
