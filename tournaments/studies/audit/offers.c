#include "tournaments/studies/audit/offers.h"

#include "spar/integers.h"

#include "core/util/text.h"
#include "tournaments/runner/child.h"
#include "tournaments/runner/worker.h"
#include "tournaments/util/json_rows.h"

enum { MOST_COMPARED_TAGS = 1000 };

typedef struct watching {
    const spar_trial *trial;
    double until; /* On the clock of spar_now. */
    spar_worker_slot *slot;
    int count;

    /* Shared with the child. */
    spar_offer *tags;
    bool *apart; /* By tag, then other tag: some legal action had the first without the second. */

    spar_action *actions;
    int *offered; /* For each tag, the legal actions that have it. */
} watching;

static void note_action(const watching *job, const int *tags, int count) {
    for (int i = 0; i < count; i++) {
        job->offered[tags[i]]++;
        for (int other = 0; job->count <= MOST_COMPARED_TAGS && other < job->count; other++) {
            job->apart[tags[i] * job->count + other] |= spar_index_of(tags, count, other) < 0;
        }
    }
}

/* An action's tags, as positions among the variant's, of which a pool entry may lack some. */
static int tags_of(const spar_match *match, spar_action action, int *tags) {
    int count = spar_action_tags(match->rules, match->state, action, tags);
    int metrics = spar_rules_count(spar_record_rules(match->rules), SPAR_METRICS);
    for (int i = 0; i < count; i++) {
        tags[i] = spar_record_tag_place(match->rules, tags[i]) - metrics;
    }
    return count;
}

static void on_action(spar_match *match, spar_action action) {
    const watching *job = match->context;
    int tags[2 * SPAR_MAX_ACTION_TAGS];
    int legal = spar_state_legal(match->rules, match->state, job->actions);
    memset(job->offered, 0, (size_t)job->count * sizeof(int));
    for (int i = 0; i < legal; i++) {
        note_action(job, tags, tags_of(match, job->actions[i], tags));
    }
    int count = tags_of(match, action, tags);
    for (int tag = 0; tag < job->count; tag++) {
        job->tags[tag].was_legal |= job->offered[tag] > 0;
        if (job->offered[tag] > 0 && job->offered[tag] < legal) {
            spar_figure_add(&job->tags[tag].taken, spar_index_of(tags, count, tag) >= 0, true);
        }
    }
}

static void watch(void *context) {
    watching *job = context;
    const spar_trial *trial = job->trial;
    spar_arena arena = {0};
    spar_worker_context worker;
    spar_worker_context_init(&worker, &trial->tournament, job->slot);
    worker.match.on_action = on_action;
    worker.match.context = job;
    job->offered = spar_take(&arena, (size_t)job->count, sizeof(int));
    int room = 0;
    for (const spar_read_match *match = trial->matches;
         match < spar_trial_seed(trial, trial->seeds); match++) {
        if (match->fixture.scenario->rules->max_actions > room) {
            room = match->fixture.scenario->rules->max_actions;
            job->actions = spar_take(&arena, (size_t)room, sizeof(spar_action));
        }
        if (match->is_sound) {
            spar_worker_context_play(&worker, &match->fixture);
        }
        for (int tag = 0; match->fixture.ends_seed && tag < job->count; tag++) {
            spar_figure_close_seed(&job->tags[tag].taken);
        }
        if (match->fixture.ends_seed && spar_now() > job->until) {
            break;
        }
    }
    spar_worker_context_free(&worker);
    spar_arena_free(&arena);
}

/* Whether it is on every action of the other tag, and on more. */
static bool covers(const watching *job, int tag, int other) {
    return job->count <= MOST_COMPARED_TAGS && job->tags[other].was_legal &&
           !job->apart[other * job->count + tag] && job->apart[tag * job->count + other];
}

/* The narrowest tag that covers it, or -1. */
static int find_parent(const watching *job, int tag) {
    int parent = -1;
    for (int other = 0; other < job->count; other++) {
        if (covers(job, other, tag) && (parent < 0 || covers(job, parent, other))) {
            parent = other;
        }
    }
    return parent;
}

/* The first word of the first action that brings a tag, as in "take_key", or NULL. */
static const char *find_verb(const spar_rules *rules, int tag, size_t *length) {
    const char *verb = NULL;
    for (int action = 0; action < spar_rules_count(rules, SPAR_ACTIONS); action++) {
        const spar_item *item = spar_rules_item(rules, SPAR_ACTIONS, action);
        if (!verb && item->name && spar_index_of(item->tags, item->tag_count, tag) >= 0 &&
            strchr(item->name, '_')) {
            verb = item->name;
            *length = strcspn(verb, "_");
        }
    }
    return verb;
}

static void group_by_verb(spar_audit *audit, const spar_rules *rules, spar_offers *offers) {
    json_auto_t *groups = spar_need(json_object());
    for (int tag = 0; tag < offers->count && offers->count <= MOST_COMPARED_TAGS; tag++) {
        size_t length = 0;
        const spar_offer *own = &offers->tags[tag];
        const char *verb = own->family || own->is_umbrella ? NULL : find_verb(rules, tag, &length);
        if (verb) {
            const char *name = spar_take_format(&audit->arena, "%.*s", (int)length, verb);
            json_array_append_new(spar_json_list_at(groups, name), json_integer(tag));
        }
    }
    SPAR_EACH_MEMBER(groups, verb, tags) {
        const char *family = spar_take_format(&audit->arena, "%s", verb);
        for (size_t i = 0; json_array_size(tags) > 2 && i < json_array_size(tags); i++) {
            spar_offer *own = &offers->tags[json_integer_value(json_array_get(tags, i))];
            own->family = family;
            own->family_size = (int)json_array_size(tags);
        }
    }
}

static void find_kinship(const spar_rules *rules, const watching *job, spar_offers *offers) {
    SPAR_AUTO_FREE int *parents = spar_new((size_t)job->count + 1, sizeof *parents);
    for (int tag = 0; tag < job->count; tag++) {
        parents[tag] = find_parent(job, tag);
        spar_offer_find_family(rules, tag, &offers->tags[tag]);
    }
    for (int tag = 0; tag < job->count; tag++) {
        spar_offer *own = &offers->tags[tag];
        if (parents[tag] < 0) {
            continue;
        }
        offers->tags[parents[tag]].is_umbrella = parents[parents[tag]] < 0;
        if (!own->family) {
            own->family = spar_rules_name(rules, SPAR_TAGS, parents[tag]);
            for (int other = 0; other < job->count; other++) {
                own->family_size += parents[other] == parents[tag];
            }
        }
    }
}

static int count_values(const spar_params *params, const char *table) {
    int count = 0;
    const char *path;
    json_t *unused;
    json_object_foreach(params->values, path, unused) {
        count += spar_string_starts(path, table) && path[strlen(table)] == '.';
    }
    return count;
}

/* Two tables may both have a row for a tag. The one with more tags is its family, or else the one
 * that says more: the other only adds a few columns to it. */
void spar_offer_find_family(const spar_rules *rules, int tag, spar_offer *offer) {
    const spar_params *params = &spar_rules_inner(rules)->params;
    const char *table;
    json_t *keys;
    json_object_foreach(params->rows, table, keys) {
        int size = 0;
        for (int other = 0; other < spar_rules_count(rules, SPAR_TAGS); other++) {
            size += json_object_get(keys, spar_rules_name(rules, SPAR_TAGS, other)) != NULL;
        }
        if (json_object_get(keys, spar_rules_name(rules, SPAR_TAGS, tag)) &&
            (size > offer->family_size ||
             (size == offer->family_size &&
              count_values(params, table) > count_values(params, offer->family)))) {
            offer->family = table;
            offer->family_size = size;
        }
    }
}

static void measure_share(const spar_trial *trial, spar_offers *offers, int tag) {
    spar_offer *own = &offers->tags[tag];
    int first = spar_rules_count(trial->tournament.variants[0].rules, SPAR_METRICS);
    own->share = spar_figure_within(0, 1);
    for (const spar_read_match *match = trial->matches;
         own->family && match < spar_trial_seed(trial, trial->seeds); match++) {
        for (int seat = 0; match->is_sound && seat < match->record->seats; seat++) {
            const int64_t *uses = spar_record_seat(match->record, seat)->values + first;
            int64_t total = 0;
            for (int other = 0; other < offers->count; other++) {
                if (offers->tags[other].family == own->family && uses[other] != SPAR_NO_VALUE) {
                    total += uses[other];
                }
            }
            if (total > 0 && uses[tag] != SPAR_NO_VALUE) {
                spar_figure_add(&own->share, (double)uses[tag] / (double)total,
                                spar_match_varies(match));
            }
        }
        if (match->fixture.ends_seed) {
            spar_figure_close_seed(&own->share);
        }
    }
}

/* What one seat always has, and another never, is no matter of luck. */
static bool is_dealt(const spar_trial *trial, int tag) {
    for (int seat = 1; seat <= trial->tournament.variants[0].schedule.seats; seat++) {
        spar_figure all = spar_query_mean((spar_query){trial, .only_seat = seat});
        spar_figure offered =
            spar_query_mean((spar_query){trial, .only_seat = seat, .only_offered = tag + 1});
        if (offered.series.count > 0 && offered.series.count < all.series.count) {
            return true;
        }
    }
    return spar_query_mean((spar_query){trial, .only_offered = tag + 1}).series.count == 0;
}

spar_offers *spar_offers_watch(spar_audit *audit, const spar_trial *trial, double until) {
    const spar_rules *rules = spar_audit_rules(audit);
    size_t count = (size_t)spar_rules_count(rules, SPAR_TAGS);
    size_t pairs = count <= MOST_COMPARED_TAGS ? count * count : 1;
    spar_worker_slot *slot = spar_worker_slot_new(trial->tournament.record_size);
    size_t size = count * sizeof(spar_offer) + pairs + 1;
    spar_offer *shared = spar_shared_new(size);
    watching job = {trial,  audit->study->origin + until, slot, (int)count,
                    shared, (bool *)(shared + count)};
    for (size_t tag = 0; tag < count; tag++) {
        job.tags[tag].taken = spar_figure_within(0, 1);
    }
    if (!spar_study_recall(audit->study, "offers", shared, size)) {
        /* If the child fails, the seeds that it finished still count. */
        spar_guard(job.slot, trial->tournament.move_timeout, watch, &job);
        spar_study_note(audit->study, "offers", shared, size);
    }
    spar_offers *offers = spar_take(&audit->arena, 1, sizeof *offers);
    *offers = (spar_offers){job.count, spar_take(&audit->arena, count, sizeof(spar_offer))};
    for (int tag = 0; tag < job.count; tag++) {
        offers->tags[tag] = job.tags[tag];
    }
    find_kinship(rules, &job, offers);
    group_by_verb(audit, rules, offers);
    for (int tag = 0; tag < job.count; tag++) {
        measure_share(trial, offers, tag);
        offers->tags[tag].is_dealt = is_dealt(trial, tag);
    }
    spar_shared_free(shared);
    spar_shared_free(slot);
    return offers;
}
