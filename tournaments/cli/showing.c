#include "tournaments/cli/showing.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/text.h"
#include "tournaments/runner/child.h"
#include "tournaments/runner/libc_random.h"
#include "tournaments/runner/probe.h"
#include "tournaments/system/system.h"

/* A page has no room for more reasons than these. */
enum { MAX_NOTE_BYTES = 16 << 20 };

static size_t shown_size(const spar_rules *rules) {
    return sizeof(struct spar_shown) +
           (size_t)spar_rules_count(rules, SPAR_EVENTS) * sizeof(int64_t) +
           (size_t)rules->max_decisions * sizeof(spar_action) + MAX_NOTE_BYTES;
}

static spar_action *actions_of(const spar_showing *showing) {
    return (spar_action *)&showing->shown->events[spar_rules_count(showing->rules, SPAR_EVENTS)];
}

static char *notes_of(const spar_showing *showing) {
    return (char *)(actions_of(showing) + showing->rules->max_decisions);
}

typedef struct playing {
    spar_showing *showing;
    bool is_probed;
} playing;

static void on_event(void *context, const spar_event *event) {
    const spar_showing *showing = ((playing *)context)->showing;
    if (event->kind < 0 || event->kind >= spar_rules_count(showing->rules, SPAR_EVENTS)) {
        return;
    }
    showing->shown->events[event->kind]++;
    if (showing->is_traced) {
        printf("tick %d    event %s: seat %d, subject %d, object %d, value %d\n", event->tick,
               spar_rules_name(showing->rules, SPAR_EVENTS, event->kind), event->seat,
               event->subject, event->object, event->value);
    }
}

static void print_notes(spar_seated *mover) {
    for (const char *line = spar_text_string(&mover->notes); *line;
         line += strcspn(line, "\n") + 1) {
        printf("    %.*s\n", (int)strcspn(line, "\n"), line);
    }
    spar_text_clear(&mover->notes);
}

/* What an agent noted before it forfeited has no action to follow. */
static void print_last_notes(const spar_match *match) {
    for (int seat = 0; seat < match->rules->seats; seat++) {
        spar_seated *seated = spar_player_inner(match->players[seat]);
        if (seated->status != SPAR_OK && seated->notes.length) {
            printf("tick %d  seat %d (%s) forfeits\n", match->state->ticks, seat,
                   seated->agent->name);
            print_notes(seated);
        }
    }
}

static void keep_notes(const spar_showing *showing, const spar_text *notes) {
    size_t *size = &showing->shown->notes_size;
    size_t count = notes->length < MAX_NOTE_BYTES - *size ? notes->length + 1 : 0;
    memcpy(notes_of(showing) + *size, spar_text_string(notes), count);
    /* Once one is left out, later ones would be taken for those of earlier actions. */
    *size = count ? *size + count : MAX_NOTE_BYTES;
}

static void on_action(spar_match *match, spar_action action) {
    playing *job = match->context;
    const char *text = spar_rules_name(match->rules, SPAR_ACTIONS, action);
    actions_of(job->showing)[job->showing->shown->action_count++] = action;
    spar_seated *mover = spar_player_inner(match->players[match->state->mover]);
    if (job->showing->page) {
        keep_notes(job->showing, &mover->notes);
    }
    if (!job->showing->is_traced) {
        spar_text_clear(&mover->notes);
        return;
    }
    printf("tick %d  seat %d (%s): %s\n", match->state->ticks, match->state->mover,
           mover->agent->name, text);
    print_notes(mover);
    /* The next decision may be the one that crashes. */
    fflush(stdout);
}

static void play_in_child(void *context) {
    playing *job = context;
    spar_showing *showing = job->showing;
    const spar_rules *rules = showing->rules;
    if (showing->is_json) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    if (job->is_probed) {
        showing->is_traced = false;
        spar_probe_install(rules, showing->lane);
    }
    spar_events events = {.listen = on_event, job};
    spar_match match = {.rules = rules,
                        .seed = showing->seed,
                        .state = spar_need(spar_state_new(rules)),
                        .events = &events,
                        .tick_limit = showing->tick_limit,
                        .is_careful = true,
                        .on_action = on_action,
                        .context = job};
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_error ignored;
        spar_pulse_set(&showing->lane->pulse, seat);
        match.players[seat] = spar_need(spar_player_new(showing->agents[seat], &ignored));
        match.players[seat]->tracing = showing->is_traced || showing->page;
    }
    spar_pulse_set(&showing->lane->pulse, SPAR_NOBODY);
    if (showing->recording) {
        spar_recording_cue(showing->recording, &match);
    }
    spar_lane_seat(showing->lane, &match, showing->move_timeout);
    spar_match_play(&match);
    match.record->used_random |= spar_libc_random_was_used(match.seed);
    if (showing->is_traced) {
        print_last_notes(&match);
    }
    spar_error_set(&showing->lane->why, "%s", match.why);
    fflush(stdout);
    showing->lane->is_done = true;
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_player_free(match.players[seat]);
    }
    free(match.state);
}

void spar_showing_play(spar_showing *showing) {
    showing->lanes = spar_lanes_new(1, spar_record_size(showing->rules));
    showing->lane = spar_lanes_at(&showing->lanes, 0);
    showing->shown = spar_shared_new(shown_size(showing->rules));
    spar_record_clear(&showing->lane->record, showing->rules);
    double limit = showing->move_timeout;
    for (int seat = 0; seat < showing->rules->seats; seat++) {
        limit = showing->agents[seat]->type.table.flags & SPAR_AGENT_INTERACTIVE ? 0 : limit;
    }
    bool survived = spar_guard(showing->lane, limit, play_in_child, &(playing){showing, false});
    /* Only a second look can tell whether it was the game that failed inside an agent's search. A
     * person cannot be asked to play it again. */
    if (!survived && limit > 0 && showing->lane->record.ending == SPAR_END_FORFEIT) {
        memset(showing->shown, 0, (size_t)((char *)actions_of(showing) - (char *)showing->shown));
        spar_guard(showing->lane, limit, play_in_child, &(playing){showing, true});
    }
}

spar_footage spar_showing_footage(const spar_showing *showing) {
    spar_recorded match = {showing->rules,
                           showing->agents,
                           showing->seed,
                           showing->tick_limit,
                           &showing->lane->record,
                           actions_of(showing),
                           showing->shown->action_count};
    return (spar_footage){match, showing->lane->why.message, notes_of(showing),
                          showing->shown->notes_size};
}

void spar_showing_free(spar_showing *showing) {
    if (showing->lane) {
        spar_lanes_free(&showing->lanes);
        spar_shared_free(showing->shown, shown_size(showing->rules));
    }
}
