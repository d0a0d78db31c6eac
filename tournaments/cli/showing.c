#include "tournaments/cli/showing.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/json.h"
#include "core/text.h"
#include "tournaments/cli/print.h"
#include "tournaments/report/film.h"
#include "tournaments/report/page.h"
#include "tournaments/system/disk.h"
#include "tournaments/system/system.h"

/* A page has no room for more reasons than these. */
enum { MAX_PAGE_BYTES = 2 << 20, MAX_NOTE_BYTES = 16 << 20 };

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

static spar_recorded as_recorded(const spar_showing *showing) {
    return (spar_recorded){showing->rules,
                           showing->agents,
                           showing->seed,
                           showing->tick_limit,
                           &showing->lane->record,
                           actions_of(showing),
                           showing->shown->action_count};
}

bool spar_showing_record(const spar_showing *showing, const char *path, spar_error *error) {
    spar_recorded match = as_recorded(showing);
    json_t *recording = spar_recording_new(&match);
    bool ok = spar_file_replace_json(path, recording, error);
    json_decref(recording);
    return ok;
}

enum { LEAST_FILMING_SECONDS = 30 };

typedef struct filming {
    const spar_showing *showing;
    spar_lane *lane;
    spar_exit status;
} filming;

static void film_in_child(void *context) {
    filming *job = context;
    const spar_showing *showing = job->showing;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    spar_footage footage = {as_recorded(showing), showing->lane->why.message, notes_of(showing),
                            showing->shown->notes_size};
    json_t *replay = spar_film_make(&footage, MAX_PAGE_BYTES, job->lane, &job->lane->why);
    if (replay) {
        bool ok = spar_page_write_replay(showing->page, replay, &job->lane->why);
        job->status = ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
    }
    json_decref(replay);
}

spar_exit spar_showing_write_page(const spar_showing *showing, spar_error *error) {
    if (!showing->page) {
        return SPAR_EXIT_DONE;
    }
    spar_lanes lanes = spar_lanes_new(1, spar_record_size(showing->rules));
    filming *job = spar_shared_new(sizeof *job);
    *job = (filming){showing, spar_lanes_at(&lanes, 0), SPAR_EXIT_FAILED};
    spar_record_clear(&job->lane->record, showing->rules);
    /* Packing and writing a large page take longer than a tight limit for one move. */
    spar_guard(job->lane, fmax(showing->move_timeout, LEAST_FILMING_SECONDS), film_in_child, job);
    spar_exit status = job->status;
    *error = job->lane->why;
    if (status == SPAR_EXIT_FAILED) {
        fprintf(stderr, "spar: --html: the match cannot be drawn: %s\n", error->message);
    }
    spar_shared_free(job, sizeof *job);
    spar_lanes_free(&lanes);
    return status;
}

void spar_showing_free(spar_showing *showing) {
    if (showing->lane) {
        spar_lanes_free(&showing->lanes);
        spar_shared_free(showing->shown, shown_size(showing->rules));
    }
}

static json_t *named_values(const spar_rules *rules, spar_list list, const int64_t *values) {
    json_t *object = json_object();
    for (int i = 0; values && i < spar_rules_count(rules, list); i++) {
        json_object_set_new(object, spar_rules_name(rules, list, i), json_integer(values[i]));
    }
    return object;
}

static json_t *describe_seat(const spar_showing *showing, int seat) {
    const spar_rules *rules = showing->rules;
    const spar_seat_record *own = spar_record_seat(&showing->lane->record, seat);
    bool ok = own->status == SPAR_OK;
    bool decided = own->result.outcome != 0;
    return json_pack(
        "{ss,ss?,so?,so?,ss,sI,so,so}", "agent", showing->agents[seat]->name, "outcome",
        decided ? spar_outcome_name(own->result.outcome) : NULL, "score",
        ok && decided ? spar_json_from_number((double)own->result.score / SPAR_ONE) : NULL, "rank",
        decided ? json_integer(own->result.rank) : NULL, "status",
        spar_status_name((spar_status)own->status), "decisions", (json_int_t)own->decisions,
        "metrics", named_values(rules, SPAR_METRICS, ok ? own->values : NULL), "uses",
        named_values(rules, SPAR_TAGS, own->values + spar_rules_count(rules, SPAR_METRICS)));
}

json_t *spar_showing_json(const spar_showing *showing) {
    const spar_rules *rules = showing->rules;
    const spar_record *record = &showing->lane->record;
    json_t *seats = json_array();
    for (int seat = 0; seat < rules->seats; seat++) {
        json_array_append_new(seats, describe_seat(showing, seat));
    }
    const char *why = showing->lane->why.message;
    return spar_need(json_pack(
        "{ss,sI,si,ss,ss,so*,so,so}", "game", rules->game->name, "seed", (json_int_t)showing->seed,
        "ticks", record->ticks, "end", spar_ending_name(rules, record->ending), "state_hash",
        spar_hash_format(record->state_hash).text, "fault", *why ? json_string(why) : NULL, "seats",
        seats, "events", named_values(rules, SPAR_EVENTS, showing->shown->events)));
}

static void add_line(spar_text *table, const json_t *seats, const char *group, const char *key) {
    spar_text_add(table, "%s%s", group && strcmp(group, "uses") == 0 ? "uses_" : "", key);
    for (size_t seat = 0; seat < json_array_size(seats); seat++) {
        const json_t *own = json_array_get(seats, seat);
        const json_t *value = json_object_get(group ? json_object_get(own, group) : own, key);
        spar_text_add(table, "\t%s", json_is_string(value) ? json_string_value(value) : "");
        if (json_is_number(value)) {
            spar_json_write(value, 0, table);
        }
    }
    spar_text_add(table, "\n");
}

static void print_seats(const json_t *seats, bool faulted) {
    static const char *const keys[] = {"agent", "outcome", "score", "decisions", "status"};
    static const char *const groups[] = {"metrics", "uses"};
    spar_text table = {0};
    for (size_t seat = 0; seat < json_array_size(seats); seat++) {
        spar_text_add(&table, "\tseat %zu", seat);
    }
    spar_text_add(&table, "\n");
    for (int i = 0; i < SPAR_COUNT(keys) - !faulted; i++) {
        add_line(&table, seats, NULL, keys[i]);
    }
    for (int i = 0; i < SPAR_COUNT(groups); i++) {
        const char *key;
        json_t *unused;
        json_object_foreach(json_object_get(json_array_get(seats, 0), groups[i]), key, unused) {
            add_line(&table, seats, groups[i], key);
        }
    }
    spar_print_table(&table, "  ", "l");
}

static void print_events(const spar_showing *showing, bool capacities) {
    spar_text table = {0};
    for (int i = 0; i < spar_rules_count(showing->rules, SPAR_EVENTS); i++) {
        const spar_item *event = spar_rules_item(showing->rules, SPAR_EVENTS, i);
        if (event->is_capacity == capacities) {
            spar_text_add(&table, "%s\t%" PRId64 "\n", event->name, showing->shown->events[i]);
        }
    }
    if (table.length) {
        printf("\n%s\n", capacities ? "Capacities reached:" : "Events:");
    }
    spar_print_table(&table, "  ", "l");
}

void spar_showing_print(const spar_showing *showing) {
    const spar_record *record = &showing->lane->record;
    json_t *result = spar_showing_json(showing);
    printf("%s%s, seed %" PRIu64 ": %s at tick %d, state %s\n", showing->is_traced ? "\n" : "",
           showing->rules->game->name, showing->seed, spar_json_get_string(result, "end"),
           record->ticks, spar_json_get_string(result, "state_hash"));
    const char *why = showing->lane->why.message;
    if (record->ending == SPAR_GAME_FAULT) {
        printf("The game is at fault: %s.\n", why);
    }
    for (int seat = 0; record->ending == SPAR_END_FORFEIT && seat < record->seats; seat++) {
        if (spar_record_seat(record, seat)->status != SPAR_OPPONENT_FAULT) {
            printf("Seat %d (%s) forfeits: %s.\n", seat, showing->agents[seat]->name, why);
        }
    }
    printf("\n");
    print_seats(json_object_get(result, "seats"), *why != '\0');
    print_events(showing, false);
    print_events(showing, true);
    json_decref(result);
}
