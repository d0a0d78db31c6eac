#include "tournaments/replay/match_view.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "tournaments/external/tape.h"
#include "tournaments/replay/event_text.h"
#include "tournaments/replay/recording.h"
#include "tournaments/runner/child.h"
#include "tournaments/runner/libc_random.h"
#include "tournaments/runner/probe.h"

/* A page has no room for more reasons than these. */
enum { MAX_NOTE_BYTES = 16 << 20 };

static void on_event(void *context, const spar_event *event) {
    const spar_match *match = context;
    const spar_match_view *view = match->context;
    if (event->kind < 0 || event->kind >= spar_rules_count(view->rules, SPAR_EVENTS)) {
        return;
    }
    view->shown->events[event->kind]++;
    if (view->is_traced) {
        spar_auto_text line = {0};
        if (event->seat >= 0) {
            spar_text_add(&line, ", seat %d", event->seat);
        }
        spar_text_add(&line, ": ");
        spar_event_describe(view->rules, match->state, event, &line);
        printf("tick %d    event %s%s\n", event->tick,
               spar_rules_name(view->rules, SPAR_EVENTS, event->kind), spar_text_string(&line));
    }
}

static void print_notes(spar_seated *mover) {
    for (const char *line = spar_text_string(&mover->notes); *line;
         line += strcspn(line, "\n") + 1) {
        printf("    %.*s\n", (int)strcspn(line, "\n"), line);
    }
    spar_text_clear(&mover->notes);
}

/* Only the engine knows its rules, so what it showed is all there is to follow a match by. */
static void print_view(const spar_seated *mover) {
    spar_auto_text view = {0};
    spar_view_write(mover->player.rules, mover->view, mover->player.seat, &view);
    printf("    it saw %s\n", spar_text_string(&view));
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

static void keep_notes(const spar_match_view *view, const spar_text *notes) {
    size_t *size = &view->shown->notes_size;
    size_t count = notes->length < MAX_NOTE_BYTES - *size ? notes->length + 1 : 0;
    memcpy(view->notes + *size, spar_text_string(notes), count);
    /* Once one is left out, later ones would be taken for those of earlier actions. */
    *size = count ? *size + count : MAX_NOTE_BYTES;
}

/* What a run asks for its timeline, in which a game in Lua may have had its error. */
static void measure(const spar_match *match) {
    const spar_rules *rules = match->rules;
    int32_t standing[SPAR_MAX_SEATS];
    int64_t *metrics = spar_new((size_t)spar_rules_count(rules, SPAR_METRICS) + 1, sizeof *metrics);
    spar_state_evaluate(rules, match->state, standing);
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_state_metrics(rules, match->state, seat, metrics);
    }
    free(metrics);
}

static void on_action(spar_match *match, spar_action action) {
    spar_match_view *view = match->context;
    const char *text = spar_rules_name(match->rules, SPAR_ACTIONS, action);
    if (view->was_followed && spar_rules_may_raise(match->rules) &&
        match->state->ticks >= view->next_measured) {
        view->next_measured = match->state->ticks + 1;
        measure(match);
    }
    view->actions[view->shown->action_count++] = action;
    spar_seated *mover = spar_player_inner(match->players[match->state->mover]);
    if (view->keeps_notes) {
        keep_notes(view, &mover->notes);
    }
    if (!view->is_traced) {
        spar_text_clear(&mover->notes);
        return;
    }
    printf("tick %d  seat %d (%s): %s\n", match->state->ticks, match->state->mover,
           mover->agent->name, text);
    if (view->tape) {
        print_view(mover);
    }
    print_notes(mover);
    /* The next decision may be the one that crashes. */
    fflush(stdout);
}

void spar_match_view_play_here(void *context) {
    spar_match_view *view = context;
    const spar_rules *rules = view->rules;
    if (view->is_probed) {
        view->is_traced = false;
        spar_probe_install(rules, view->slot);
    }
    spar_events events = {.listen = on_event};
    spar_match match = {.rules = rules,
                        .seed = view->seed,
                        .state = spar_need(spar_state_new(rules)),
                        .events = &events,
                        .tick_limit = view->tick_limit,
                        .is_careful = true,
                        .on_action = on_action,
                        .decide = view->decide,
                        .context = view};
    events.context = &match;
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_heartbeat_set(&view->slot->heartbeat, seat);
        match.players[seat] = spar_need(spar_player_new(view->agents[seat], SPAR_IGNORED));
        match.players[seat]->tracing = view->is_traced || view->keeps_notes;
    }
    spar_heartbeat_set(&view->slot->heartbeat, SPAR_NOBODY);
    if (view->recording) {
        spar_recording_cue(view->recording, &match);
    }
    if (view->tape) {
        view->tape->is_traced = view->is_traced;
        view->tape->length = 0;
        spar_tape_record(view->tape);
    }
    spar_worker_slot_seat(view->slot, &match, view->move_timeout);
    spar_match_play(&match);
    match.record->used_random |= spar_libc_random_was_used(match.seed);
    if (view->is_traced) {
        print_last_notes(&match);
    }
    spar_error_set(&view->slot->why, "%s", match.why);
    fflush(stdout);
    view->slot->is_done = true;
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_player_free(match.players[seat]);
    }
    free(match.state);
}

void spar_match_view_cast(spar_match_view *view, const spar_fixture *fixture) {
    view->rules = fixture->scenario->rules;
    view->seed = fixture->seed;
    for (int seat = 0; seat < view->rules->seats; seat++) {
        view->agents[seat] = *spar_fixture_agent(fixture, seat);
    }
}

static size_t shown_size(const spar_rules *rules) {
    return sizeof(struct spar_shown) +
           (size_t)spar_rules_count(rules, SPAR_EVENTS) * sizeof(int64_t);
}

void spar_match_view_open(spar_match_view *view) {
    view->slot = spar_worker_slot_new(spar_record_size(view->rules));
    view->record = &view->slot->record;
    view->actions = spar_shared_new((size_t)view->rules->max_decisions * sizeof(spar_action));
    view->notes = spar_shared_new(MAX_NOTE_BYTES);
    view->tape = spar_rules_are_external(view->rules) ? spar_shared_new(sizeof(spar_tape)) : NULL;
    view->shown = spar_shared_new(shown_size(view->rules));
    spar_record_clear(&view->slot->record, view->rules);
}

void spar_match_view_play(spar_match_view *view) {
    spar_match_view_open(view);
    view->keeps_notes |= view->page != NULL;
    view->slot->keeps_output = !view->is_json;
    double limit = view->move_timeout;
    for (int seat = 0; seat < view->rules->seats; seat++) {
        limit = view->agents[seat]->type.table.flags & SPAR_AGENT_INTERACTIVE ? 0 : limit;
    }
    bool survived = spar_guard(view->slot, limit, spar_match_view_play_here, view);
    /* Only a second look can tell whether it was the game that failed inside an agent's search. A
     * person cannot be asked to play it again. */
    if (!survived && limit > 0 && view->record->ending == SPAR_END_FORFEIT) {
        memset(view->shown, 0, shown_size(view->rules));
        view->is_probed = true;
        spar_guard(view->slot, limit, spar_match_view_play_here, view);
    }
}

void spar_match_view_free(spar_match_view *view) {
    spar_shared_free(view->slot);
    spar_shared_free(view->actions);
    spar_shared_free(view->notes);
    spar_shared_free(view->tape);
    spar_shared_free(view->shown);
}
