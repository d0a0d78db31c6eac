#include "core/player/record.h"

static size_t seat_size(const spar_rules *rules) {
    size_t values = (size_t)spar_rules_length(rules, SPAR_METRICS) +
                    (size_t)spar_rules_length(rules, SPAR_TAGS);
    return sizeof(spar_seat_record) + values * sizeof(int64_t);
}

size_t spar_record_size(const spar_rules *rules) {
    return sizeof(spar_record) + (size_t)rules->seats * seat_size(rules);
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
