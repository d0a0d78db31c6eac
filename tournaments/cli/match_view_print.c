/* How a match ended, as JSON and for a person. */
#include <inttypes.h>
#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/cli/match_view.h"
#include "tournaments/command/print.h"
#include "tournaments/util/system.h"

static json_t *named_values(const spar_rules *rules, spar_list list, const int64_t *values) {
    json_t *object = json_object();
    for (int i = 0; values && i < spar_rules_count(rules, list); i++) {
        json_object_set_new(object, spar_rules_name(rules, list, i), json_integer(values[i]));
    }
    return object;
}

static json_t *describe_seat(const spar_match_view *view, int seat) {
    const spar_rules *rules = view->rules;
    const spar_seat_record *own = spar_record_seat(&view->slot->record, seat);
    bool ok = own->status == SPAR_OK;
    bool decided = own->result.outcome != 0;
    return json_pack(
        "{ss,ss?,so?,so?,ss,sI,so,so}", "agent", view->agents[seat]->name, "outcome",
        decided ? spar_outcome_name(own->result.outcome) : NULL, "score",
        ok && decided ? spar_json_from_number((double)own->result.score / SPAR_ONE) : NULL, "rank",
        decided ? json_integer(own->result.rank) : NULL, "status",
        spar_status_name((spar_status)own->status), "decisions", (json_int_t)own->decisions,
        "metrics", named_values(rules, SPAR_METRICS, ok ? own->values : NULL), "uses",
        named_values(rules, SPAR_TAGS, own->values + spar_rules_count(rules, SPAR_METRICS)));
}

json_t *spar_match_view_json(const spar_match_view *view) {
    const spar_rules *rules = view->rules;
    const spar_record *record = &view->slot->record;
    json_t *seats = json_array();
    for (int seat = 0; seat < rules->seats; seat++) {
        json_array_append_new(seats, describe_seat(view, seat));
    }
    const char *why = view->slot->why.message;
    return spar_need(json_pack(
        "{ss,sI,si,ss,ss,so*,so,so}", "game", rules->game->name, "seed", (json_int_t)view->seed,
        "ticks", record->ticks, "end", spar_ending_name(rules, record->ending), "state_hash",
        spar_hash_format(record->state_hash).text, "fault", *why ? json_string(why) : NULL, "seats",
        seats, "events", named_values(rules, SPAR_EVENTS, view->shown->events)));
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

static void print_events(const spar_match_view *view, bool capacities) {
    spar_text table = {0};
    for (int i = 0; i < spar_rules_count(view->rules, SPAR_EVENTS); i++) {
        const spar_item *event = spar_rules_item(view->rules, SPAR_EVENTS, i);
        if (event->is_capacity == capacities) {
            spar_text_add(&table, "%s\t%" PRId64 "\n", event->name, view->shown->events[i]);
        }
    }
    if (table.length) {
        printf("\n%s\n", capacities ? "Capacities reached:" : "Events:");
    }
    spar_print_table(&table, "  ", "l");
}

void spar_match_view_print(const spar_match_view *view) {
    const spar_record *record = &view->slot->record;
    json_t *result = spar_match_view_json(view);
    printf("%s%s, seed %" PRIu64 ": %s at tick %d, state %s\n", view->is_traced ? "\n" : "",
           view->rules->game->name, view->seed, spar_json_get_string(result, "end"), record->ticks,
           spar_json_get_string(result, "state_hash"));
    const char *why = view->slot->why.message;
    if (record->ending == SPAR_GAME_FAULT) {
        printf("The game is at fault: %s.\n", why);
    }
    for (int seat = 0; record->ending == SPAR_END_FORFEIT && seat < record->seats; seat++) {
        if (spar_record_seat(record, seat)->status != SPAR_OPPONENT_FAULT) {
            printf("Seat %d (%s) forfeits: %s.\n", seat, view->agents[seat]->name, why);
        }
    }
    printf("\n");
    print_seats(json_object_get(result, "seats"), *why != '\0');
    print_events(view, false);
    print_events(view, true);
    json_decref(result);
}
