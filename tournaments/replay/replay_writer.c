/* The JSON is {"frames": [...], "log": [...]}.
 *
 * A frame is [milliseconds, tick, mover, metrics, truth, seat 0, ...]. From the metrics on, each is
 * the steps of a delta encoder. A seat has 0 where its steps are those of the truth. The metrics
 * have a row for each seat, which ends with its evaluation in thousandths.
 *
 * The log is a flat list with seven numbers an entry: frames and ticks since the last entry, the
 * seat, and then an event's kind, its sentence and two zeros, or -1, an action's text, the agent's
 * reasons and a bit for each seat that saw it. */
#include "tournaments/replay/replay_writer.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "tournaments/external/tape.h"
#include "tournaments/replay/event_text.h"
#include "tournaments/replay/frame.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/system.h"

enum { AFTER_ACTION = -1, LOG_ACTION = -1, EVALUATION_SCALE = 1000 };
/* Sentences differ in only a word or two, so they deflate this much better than numbers do. */
enum { SENTENCE_PACKING = 2 };

typedef struct writing {
    spar_replay_writer *writer;
    const spar_rules *rules;
    spar_heartbeat *heartbeat;
    const spar_state *state;
    spar_frame_encoder encoder;
    spar_delta_encoder views[SPAR_MAX_SEATS + 1]; /* The truth comes first. */
    spar_delta_encoder metrics;
    int64_t *values; /* Each seat's metrics and evaluation, as last counted. */
    spar_text steps;
    int64_t kept;
    int64_t skipped_milliseconds;
    int pace;

    spar_text log;
    spar_text sentence;
    int64_t logged_frame;
    int64_t logged_tick;
    size_t action_bytes;
    size_t event_bytes;
    size_t note_bytes;

    const spar_excerpt *excerpt;
    bool is_before_excerpt;
} writing;

/* A game does not say who sees an event or a metric, so a seat gets only those that are its own. */
static bool keeps_secrets(const writing *job) {
    return job->excerpt && job->excerpt->seat != SPAR_NOBODY && job->rules->has_secrets;
}

static bool has_room(writing *job, size_t used) {
    bool fits = used < job->writer->log_room;
    job->writer->is_log_cut |= !fits;
    return fits;
}

/* Returns the bytes that it took. */
static size_t add_entry(writing *job, int64_t tick, const int64_t rest[5]) {
    size_t before = job->log.length;
    spar_list_add(&job->log, job->kept - job->logged_frame);
    spar_list_add(&job->log, tick - job->logged_tick);
    for (int i = 0; i < 5; i++) {
        spar_list_add(&job->log, rest[i]);
    }
    job->logged_frame = job->kept;
    job->logged_tick = tick;
    return job->log.length - before;
}

static void on_event(void *context, const spar_event *event) {
    writing *job = context;
    if (job->is_before_excerpt || (keeps_secrets(job) && event->seat != job->excerpt->seat)) {
        return;
    }
    if (event->kind < 0 || event->kind >= spar_rules_count(job->rules, SPAR_EVENTS) ||
        !has_room(job, job->event_bytes)) {
        return;
    }
    spar_string_interner *strings = &job->encoder.strings;
    spar_text_clear(&job->sentence);
    spar_event_describe(job->rules, job->state, event, &job->sentence);
    job->log.failed |= job->sentence.failed;
    size_t before = strings->bytes;
    int64_t code = spar_string_table_code(strings, job->sentence.data, job->sentence.length);
    job->event_bytes += (strings->bytes - before) / SENTENCE_PACKING;
    job->event_bytes +=
        add_entry(job, event->tick, (int64_t[]){event->seat, event->kind, code, 0, 0});
}

static void log_action(writing *job, const spar_state *state, spar_action action,
                       const char *notes) {
    if (job->is_before_excerpt || !has_room(job, job->action_bytes) ||
        (keeps_secrets(job) && !spar_state_shows(job->rules, state, action, job->excerpt->seat))) {
        return;
    }
    spar_string_interner *strings = &job->encoder.strings;
    int64_t seen_by = 0;
    for (int seat = 0; seat < job->rules->seats; seat++) {
        if (spar_state_shows(job->rules, state, action, seat)) {
            seen_by |= INT64_C(1) << seat;
        }
    }
    const char *text = spar_rules_name(job->rules, SPAR_ACTIONS, action);
    int64_t entry[] = {state->mover, LOG_ACTION,
                       spar_string_table_code(strings, text, strlen(text)), 0, seen_by};
    size_t before = strings->bytes;
    if (has_room(job, job->note_bytes)) {
        entry[3] = spar_string_table_code(strings, notes, strlen(notes));
    }
    job->note_bytes += strings->bytes - before;
    job->action_bytes += add_entry(job, state->ticks, entry);
}

int spar_replay_lead_column(const spar_rules *rules) {
    if (spar_rules_are_external(rules)) {
        return -1;
    }
    int metric = spar_rules_find_role(rules, "lead", SPAR_METRICS);
    if (metric >= 0) {
        return metric;
    }
    if (rules->game->evaluate) {
        return spar_replay_metric_count(rules);
    }
    return spar_rules_find(rules, SPAR_METRICS, "points");
}

/* A game answers for its evaluation only at a decision, and so for its metrics unless they are
 * live. */
static bool add_metrics(writing *job, const spar_state *state, bool is_decision) {
    const spar_rules *rules = job->rules;
    int count = spar_replay_metric_count(rules);
    bool may_ask = state->ending != SPAR_GAME_FAULT && !keeps_secrets(job);
    bool is_counted =
        may_ask && count > 0 && (is_decision || spar_rules_inner(rules)->has_live_metrics);
    bool is_evaluated = may_ask && is_decision && spar_replay_lead_column(rules) == count;
    int32_t evaluation[SPAR_MAX_SEATS] = {0};
    if (is_evaluated) {
        spar_state_evaluate(rules, state, evaluation);
    }
    for (int seat = 0; seat < rules->seats; seat++) {
        int64_t *values = job->values + (size_t)seat * (size_t)(count + 1);
        if (is_counted) {
            memset(values, 0, (size_t)count * sizeof *values);
            spar_state_metrics(rules, state, seat, values);
        }
        if (is_evaluated) {
            values[count] = (int64_t)evaluation[seat] * EVALUATION_SCALE / SPAR_ONE;
        }
        for (int i = 0; i <= count; i++) {
            spar_delta_encoder_add(&job->metrics, values[i]);
        }
        spar_delta_encoder_end_row(&job->metrics, seat + 1);
    }
    return spar_delta_encoder_end_frame(&job->metrics, &job->steps);
}

static bool add_views(writing *job, const spar_state *state, const void *moment) {
    spar_text *steps = &job->steps;
    bool changed = false;
    size_t truth = steps->length + 1;
    size_t truth_size = 0;
    for (int seat = SPAR_NOBODY; seat < job->rules->seats; seat++) {
        if (job->excerpt && seat != SPAR_NOBODY) {
            spar_text_append(steps, ",0", 2);
            continue;
        }
        spar_frame_encode(&job->encoder, state, job->excerpt ? job->excerpt->seat : seat, moment,
                          &job->views[seat + 1]);
        if (!job->writer->scene_fault.message[0]) {
            job->writer->scene_fault = job->encoder.scene.fault;
        }
        spar_text_append(steps, ",", 1);
        size_t start = steps->length;
        changed |= spar_delta_encoder_end_frame(&job->views[seat + 1], steps);
        if (seat == SPAR_NOBODY) {
            truth_size = steps->length - start;
            job->pace = job->encoder.scene.pace;
        } else if (steps->length - start == truth_size &&
                   memcmp(steps->data + truth, steps->data + start, truth_size) == 0) {
            steps->length = start;
            spar_text_append(steps, "0", 1);
        }
    }
    return changed;
}

static void offer(writing *job, const spar_state *state, int milliseconds, const void *moment,
                  bool is_last) {
    spar_replay_writer *writer = job->writer;
    if (job->is_before_excerpt && !is_last) {
        return;
    }
    bool is_decision = milliseconds == AFTER_ACTION;
    int64_t number = writer->offered++;
    spar_heartbeat_set(job->heartbeat, SPAR_NOBODY);
    if (!writer->stride || (number % writer->stride && !is_last)) {
        job->skipped_milliseconds += is_decision ? job->pace : milliseconds;
        return;
    }
    spar_text_clear(&job->steps);
    bool changed = add_metrics(job, state, is_decision);
    changed |= add_views(job, state, moment);
    /* A choice that shows nowhere is not worth the wait, and its log joins the next frame's. */
    if (!changed && is_decision && !is_last) {
        return;
    }
    spar_text_append(&writer->text, "[", 1);
    spar_list_add(&writer->text,
                  job->skipped_milliseconds + (is_decision ? job->pace : milliseconds));
    spar_list_add(&writer->text, state->ticks);
    spar_list_add(&writer->text, is_decision ? state->mover : SPAR_NOBODY);
    spar_text_append(&writer->text, job->steps.data, job->steps.length);
    spar_text_append(&writer->text, "],", 2);
    writer->text.failed |= job->steps.failed;
    job->skipped_milliseconds = 0;
    job->kept++;
}

/* Only a scene can be asked about a state that is part-way through an action. */
static void on_frame(void *context, const spar_state *state, int milliseconds, const void *moment) {
    offer(context, state, milliseconds < 0 ? 0 : milliseconds, moment, false);
}

/* The last action of a match that a fault cut short may be the one that never returned. */
static bool is_at_end(const spar_match_view *match, const spar_state *state, size_t next) {
    size_t count = match->shown->action_count;
    return next == count || (next + 1 == count && match->record->ending < 0 &&
                             spar_state_hash(match->rules, state) == match->record->state_hash);
}

static bool play_actions(writing *job, const spar_match_view *match, spar_state *state) {
    spar_events events = {
        .listen = on_event, job, .frame = job->rules->game->scene ? on_frame : NULL};
    job->excerpt = match->excerpt;
    job->is_before_excerpt = job->excerpt && job->excerpt->first_action >= 0;
    spar_tape_cue(match->tape);
    spar_state_start(job->rules, state, match->seed, &events);
    size_t noted = 0;
    for (size_t next = 0; !is_at_end(match, state, next); next++) {
        if (spar_state_is_over(state)) {
            return false;
        }
        if (!state->chain) {
            offer(job, state, AFTER_ACTION, NULL, false);
        }
        job->is_before_excerpt = job->excerpt && (int64_t)next < job->excerpt->first_action;
        const char *notes = noted < match->shown->notes_size ? match->notes + noted : "";
        noted += strlen(notes) + 1;
        log_action(job, state, match->actions[next], notes);
        spar_state_apply(job->rules, state, match->actions[next], &events);
    }
    offer(job, state, AFTER_ACTION, NULL, true);
    return spar_state_hash(job->rules, state) == match->record->state_hash;
}

static void free_writing(writing *job) {
    for (int i = 0; i < SPAR_COUNT(job->views); i++) {
        spar_delta_encoder_free(&job->views[i]);
    }
    spar_delta_encoder_free(&job->metrics);
    spar_frame_encoder_free(&job->encoder);
    spar_text_free(&job->steps);
    spar_text_free(&job->log);
    spar_text_free(&job->sentence);
    free(job->values);
}

bool spar_replay_writer_run(spar_replay_writer *writer, const spar_match_view *match,
                            spar_heartbeat *heartbeat) {
    const spar_rules *rules = match->rules;
    SPAR_AUTO_FREE spar_state *state = spar_need(spar_state_new(rules));
    writing job = {writer, rules, heartbeat, state,
                   .encoder = {rules, spar_need(spar_state_new(rules))}};
    job.values = spar_new((size_t)rules->seats * (size_t)(spar_replay_metric_count(rules) + 1),
                          sizeof *job.values);
    spar_text *text = &writer->text;
    spar_text_add(text, "{\"frames\":[");
    bool is_faithful = play_actions(&job, match, state);
    spar_list_end(text);
    spar_text_add(text, ",\"log\":[");
    spar_text_append(text, job.log.data, job.log.length);
    spar_list_end(text);
    spar_text_add(text, "}");
    spar_string_table_write(&job.encoder.strings, text);
    if (text->failed || job.log.failed) {
        spar_out_of_memory();
    }
    free_writing(&job);
    return is_faithful;
}
