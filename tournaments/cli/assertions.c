#include "tournaments/cli/match_view_output.h"

#include <math.h>

#include "core/util/text.h"
#include "tournaments/schedule/columns.h"
#include "tournaments/util/containers.h"
#include "tournaments/util/format.h"

/* One walk over the names both declares them and fills their slots. It is made before the match,
 * on a blank record, for the names, and after it for the values. */
typedef struct naming {
    spar_scope scope;
    spar_value *slots; /* An stb_ds array. */
} naming;

static void number(naming *job, const char *prefix, const char *name, double value) {
    spar_scope_number(&job->scope, prefix, name, (int)arrlen(job->slots));
    arrput(job->slots, (spar_value){.number = value});
}

static void text(naming *job, const char *prefix, const char *name, const char *value,
                 const char *choices) {
    spar_scope_text(&job->scope, spar_format("%s%s", prefix, name).text, (int)arrlen(job->slots),
                    choices);
    arrput(job->slots, (spar_value){.text = value});
}

/* A single match can end in more ways than a row of a run. */
static const char *list_choices(spar_cell_type type, const spar_rules *rules, spar_text *room) {
    if (type == SPAR_CELL_OUTCOME) {
        return "win|draw|loss|-";
    }
    if (type == SPAR_CELL_STATUS) {
        return "ok|crash|timeout|illegal|opponent_fault|game_fault|quit";
    }
    if (spar_rules_are_external(rules)) {
        return NULL;
    }
    for (int i = SPAR_END_STOPPED; i < spar_rules_count(rules, SPAR_ENDINGS); i++) {
        spar_text_add(room, "%s%s", room->length ? "|" : "", spar_ending_name(rules, i));
    }
    return room->data;
}

/* The columns that playing fills in: either the match's, or the seat's. */
static void name_columns(naming *job, const spar_rules *rules, const spar_record *record, int seat,
                         const char *prefix, bool per_match) {
    spar_fixture fixture = {.variant = &(spar_variant){.rules = (spar_rules *)rules}};
    spar_row row = spar_row_of(&fixture, record, seat);
    bool has_score = row.own->status == SPAR_OK && row.own->result.outcome;
    for (int column = 0; column < SPAR_FIXED_COLUMNS; column++) {
        const struct spar_column_info *info = &spar_columns[column];
        if (!info->is_stored || info->is_per_match != per_match || info->type == SPAR_CELL_HASH) {
            continue;
        }
        if (spar_column_is_text(column)) {
            spar_auto_text choices = {0};
            text(job, prefix, info->name, spar_row_text(&row, column, NULL),
                 list_choices(info->type, rules, &choices));
        } else {
            bool is_empty = info->type == SPAR_CELL_SCORE && !has_score;
            number(job, prefix, info->name, is_empty ? NAN : spar_row_number(&row, column));
        }
    }
}

static void name_seat(naming *job, const spar_match_view *view, const spar_record *record, int seat,
                      const char *prefix) {
    const spar_rules *rules = view->rules;
    const spar_seat_record *own = spar_record_seat(record, seat);
    bool ok = own->status == SPAR_OK;
    int metrics = spar_rules_count(rules, SPAR_METRICS);
    for (int i = 0; i < metrics; i++) {
        double value = ok ? spar_value_number(rules, own->values[i]) : NAN;
        number(job, prefix, spar_rules_name(rules, SPAR_METRICS, i), value);
        number(job, spar_format("%smetric_", prefix).text, spar_rules_name(rules, SPAR_METRICS, i),
               value);
    }
    for (int i = 0; i < spar_rules_count(rules, SPAR_TAGS); i++) {
        number(job, spar_format("%suses_", prefix).text, spar_rules_name(rules, SPAR_TAGS, i),
               own->values[metrics + i] == SPAR_NO_VALUE ? 0 : (double)own->values[metrics + i]);
    }
    name_columns(job, rules, record, seat, prefix, false);
    text(job, prefix, "agent", view->agents[seat]->name, NULL);
}

static void name_all(naming *job, const spar_match_view *view, const spar_record *record) {
    const spar_rules *rules = view->rules;
    name_seat(job, view, record, 0, "");
    for (int seat = 0; seat < rules->seats; seat++) {
        name_seat(job, view, record, seat, spar_format("seat%d.", seat).text);
    }
    for (int i = 0; i < spar_rules_count(rules, SPAR_EVENTS); i++) {
        number(job, "event.", spar_rules_name(rules, SPAR_EVENTS, i),
               view->shown ? (double)view->shown->events[i] : 0);
    }
    name_columns(job, rules, record, 0, "", true);
    number(job, "", "seed", (double)view->seed);
}

const spar_expr *spar_assertion_compile(const spar_match_view *view, const char *source,
                                        spar_arena *arena, spar_error *error) {
    naming job = {spar_scope_new(view->rules)};
    spar_record *blank = spar_take(arena, 1, spar_record_size(view->rules));
    spar_record_clear(blank, view->rules);
    name_all(&job, view, blank);
    const spar_expr *assertion = spar_expr_compile(source, &job.scope, arena, error);
    spar_scope_free(&job.scope);
    arrfree(job.slots);
    return assertion;
}

bool spar_assertion_holds(const spar_match_view *view, const spar_expr *assertion) {
    naming job = {spar_scope_new(NULL)};
    name_all(&job, view, view->record);
    bool holds = spar_expr_holds(assertion, job.slots);
    spar_scope_free(&job.scope);
    arrfree(job.slots);
    return holds;
}
