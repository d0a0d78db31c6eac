#include "core/player/match.h"

#include <time.h>

#include "core/engine/fault.h"
#include "core/player/external_game.h"

static bool drew_random(const spar_match *match) {
    const spar_rules *rules = match->rules;
    /* What an engine does with its seed cannot be seen from here. */
    if (spar_rules_are_external(rules)) {
        return true;
    }
    for (int seat = 0; seat < rules->seats; seat++) {
        const spar_seated *self = spar_player_inner(match->players[seat]);
        if (self->player.rng.state != self->first_rng.state || self->agent->is_unrepeatable) {
            return true;
        }
    }
    for (int i = 0; i < spar_rules_length(rules, SPAR_STREAMS); i++) {
        spar_rng first = spar_rng_derive(match->seed, spar_rules_name(rules, SPAR_STREAMS, i));
        if (spar_state_stream(rules, match->state, i)->state != first.state) {
            return true;
        }
    }
    return false;
}

static void note_position(const spar_match *match) {
    match->record->ticks = match->state->ticks;
    match->record->state_hash = spar_state_hash(match->rules, match->state);
    match->record->used_random = drew_random(match);
}

static void blame_game(spar_match *match, const char *why) {
    match->why = why;
    spar_record_fault(match->record, SPAR_NOBODY, SPAR_FAULTY_GAME);
}

/* Records the first forfeit among the players, if there is one. */
static bool has_forfeit(spar_match *match) {
    for (int seat = 0; seat < match->rules->seats; seat++) {
        const spar_seated *self = spar_player_inner(match->players[seat]);
        if (self->status != SPAR_OK) {
            match->why = self->why.message;
            spar_record_fault(match->record, self->status == SPAR_FAULTY_GAME ? SPAR_NOBODY : seat,
                              self->status);
            return true;
        }
    }
    return false;
}

static int64_t read_clock(spar_player *player) {
    /* An external agent thinks in another process, which this thread's clock does not see. */
    bool external = spar_agent_is_external(spar_player_inner(player)->agent);
    struct timespec now;
    clock_gettime(external ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void count_uses(const spar_match *match, spar_seat_record *own, spar_action action) {
    const spar_rules *rules = match->rules;
    int tags[2 * SPAR_MAX_ACTION_TAGS];
    int count = spar_rules_length(rules, SPAR_TAGS)
                    ? spar_action_tags(rules, match->state, action, tags)
                    : 0;
    for (int i = 0; i < count; i++) {
        own->values[spar_record_tag_place(rules, tags[i])]++;
    }
}

/* False if the mover gave no action. */
static bool take_turn(spar_match *match, bool observed) {
    spar_state *state = match->state;
    spar_player *player = match->players[state->mover];
    spar_seat_record *own = spar_record_seat(match->record, state->mover);
    int64_t before = match->is_timed ? read_clock(player) : 0;
    spar_action action =
        match->decide ? match->decide(match, player) : spar_player_think(player, state, 0);
    if (match->is_timed) {
        own->think_ns += read_clock(player) - before;
    }
    if (action == SPAR_NO_ACTION) {
        return false;
    }
    own->decisions++;
    count_uses(match, own, action);
    if (match->on_action) {
        match->on_action(match, action);
    }
    for (int seat = 0; observed && seat < match->rules->seats; seat++) {
        spar_player_observe(match->players[seat], state, action);
    }
    spar_state head = *state;
    spar_state_apply(match->rules, state, action, match->events);
    if (spar_turn_stays_private(match->rules, head, state)) {
        spar_player_follow(player, action);
    }
    return true;
}

/* Returns what the game did wrong, or NULL. */
static const char *take_turns(spar_match *match) {
    const spar_rules *rules = match->rules;
    const spar_state *state = match->state;
    bool observed = false;
    for (int seat = 0; seat < rules->seats; seat++) {
        observed |= spar_player_inner(match->players[seat])->agent->type.table.observe != NULL;
    }
    for (int left = rules->max_decisions; !spar_state_is_over(state); left--) {
        if (match->is_careful) {
            note_position(match);
        }
        if (state->mover < 0 || state->mover >= rules->seats) {
            return "the mover is not one of the seats";
        }
        if (left == 0) {
            return "the match passed the game's limit on decisions";
        }
        if ((match->tick_limit && state->ticks >= match->tick_limit) ||
            !take_turn(match, observed)) {
            return NULL;
        }
    }
    if (state->ending == SPAR_GAME_FAULT) {
        return match->events && match->events->fault ? match->events->fault : "it gave up";
    }
    bool declared = state->ending >= 0 && state->ending < spar_rules_length(rules, SPAR_ENDINGS);
    return declared ? NULL : "the ending is not one that it declared";
}

static void record_results(spar_match *match) {
    const spar_rules *rules = match->rules;
    spar_result results[SPAR_MAX_SEATS];
    spar_state_results(rules, match->state, results);
    match->record->ending = match->state->ending;
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_result result = results[seat];
        if (!spar_result_is_valid(rules, &result)) {
            blame_game(match, "a score, outcome or rank is out of range");
            return;
        }
        spar_record_seat(match->record, seat)->result = result;
    }
}

/* A person wants to see how it ended. Other agents are spared the copy. */
static void show_ending(const spar_match *match, int seat) {
    spar_seated *self = spar_player_inner(match->players[seat]);
    if (self->agent->type.table.flags & SPAR_AGENT_INTERACTIVE) {
        spar_state_view(match->rules, self->view, match->state, seat);
    }
}

void spar_match_play(spar_match *match) {
    const spar_rules *rules = match->rules;
    spar_record *record = match->record;
    spar_record_clear(record, rules);
    record->is_timed = match->is_timed;
    record->ending = SPAR_END_STOPPED;
    match->why = "";
    spar_fault_watch();
    const spar_external_game *external = spar_rules_inner(rules)->entry->external;
    if (external) {
        external->begin(match);
    } else {
        spar_state_start(rules, match->state, match->seed, match->events);
    }
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_player_start(match->players[seat], seat, match->seed);
    }
    const char *fault = NULL;
    if (!has_forfeit(match)) {
        fault = take_turns(match);
    } else if (record->ending == SPAR_END_FORFEIT) {
        spar_player *failed = match->players[spar_record_culprit(record)];
        record->did_not_start = spar_agent_is_external(spar_player_inner(failed)->agent);
    }
    note_position(match);
    bool is_sound = !fault && !spar_fault_pending() && !has_forfeit(match);
    for (int seat = 0; is_sound && seat < rules->seats; seat++) {
        int64_t *values = spar_record_seat(record, seat)->values;
        spar_record_metrics(rules, match->state, seat, values);
        spar_record_offers(rules, match->state, seat, values);
    }
    if (external) {
        external->end(match);
    }
    const char *raised = spar_fault_take();
    if (raised || fault) {
        blame_game(match, raised ? raised : fault);
    } else if (is_sound && spar_state_is_over(match->state)) {
        record_results(match);
    }
    for (int seat = 0; seat < rules->seats; seat++) {
        const spar_result *result = &spar_record_seat(record, seat)->result;
        if (result->outcome) {
            show_ending(match, seat);
            spar_player_finish(match->players[seat], result);
        }
    }
    if (record->ending >= 0) {
        has_forfeit(match);
    }
}
