/* What each option is worth: the examiner, barred from it, against its unrestricted twin. */
#include <math.h>
#include <stdlib.h>

#include "core/json.h"
#include "tournaments/audit/findings.h"
#include "tournaments/audit/offers.h"
#include "tournaments/results/outline.h"

static const char *tag_name(const spar_audit *audit, int tag) {
    return spar_rules_name(spar_audit_rules(audit), SPAR_TAGS, tag);
}

static json_t *barred_variant(const spar_audit *audit, json_t *agent, int tag) {
    const char *banned = spar_json_get_string(json_object_get(agent, "options"), "ban");
    json_t *name = spar_need(json_sprintf("without %s", tag_name(audit, tag)));
    json_t *barred =
        spar_cast_with(agent, json_string_value(name), "ban",
                       json_sprintf("%s%s%s", banned, *banned ? "+" : "", tag_name(audit, tag)));
    bool is_contest = spar_audit_is_contest(audit);
    return json_pack("{so,s[oO*],ss}", "name", name, "agents", barred, is_contest ? agent : NULL,
                     "schedule", is_contest ? "gauntlet" : "self_play");
}

/* Where seats do not compete, the twin plays the same seeds in a last variant of its own. */
static const spar_trial *play_barred(spar_audit *audit, const char *run, json_t *agent,
                                     json_t *variants, double share) {
    if (!spar_audit_is_contest(audit)) {
        json_array_append_new(variants, json_pack("{ss,s[O],ss}", "name", "with all", "agents",
                                                  agent, "schedule", "self_play"));
    }
    return spar_audit_play(audit, run, json_pack("{so}", "variants", variants), share);
}

static spar_figure drop_in(const spar_trial *trial, int variant, spar_reading reading, int index) {
    int twin = trial ? trial->tournament.variant_count - 1 : 0;
    return spar_query_difference((spar_query){trial, reading, index, twin},
                                 (spar_query){trial, reading, index, variant});
}

static spar_figure value_in(const spar_audit *audit, const spar_trial *trial, int variant) {
    if (!trial || spar_audit_is_contest(audit)) {
        return spar_query_mean(
            (spar_query){trial, SPAR_READ_SHORTFALL, .variant = variant, .only_agent = 1});
    }
    return drop_in(trial, variant, SPAR_READ_SCORE, 0);
}

/* An agent that clears the game either way loses no score, but still does worse. */
static spar_figure contest_in(const spar_audit *audit, const spar_trial *trial, int variant) {
    if (!trial || spar_audit_is_contest(audit)) {
        return (spar_figure){0};
    }
    return spar_query_contest((spar_query){trial, .variant = trial->tournament.variant_count - 1},
                              (spar_query){trial, .variant = variant},
                              spar_rules_find_role(spar_audit_rules(audit), "lead", SPAR_METRICS));
}

static int tag_of(const spar_audit *audit, const spar_suspect *suspect) {
    return spar_rules_find(spar_audit_rules(audit), SPAR_TAGS, json_string_value(suspect->subject));
}

static const spar_trial *bar_stronger(spar_audit *audit, const spar_suspect *suspect,
                                      const char *run) {
    json_t *variants =
        json_pack("[o]", barred_variant(audit, audit->stronger, tag_of(audit, suspect)));
    return play_barred(audit, run, audit->stronger, variants, 1);
}

static spar_figure recheck_value(spar_audit *audit, const spar_suspect *suspect, const char *run) {
    return value_in(audit, bar_stronger(audit, suspect, run), 0);
}

static spar_figure recheck_contest(spar_audit *audit, const spar_suspect *suspect,
                                   const char *run) {
    return contest_in(audit, bar_stronger(audit, suspect, run), 0);
}

static spar_figure recheck_clears(spar_audit *audit, const spar_suspect *suspect, const char *run) {
    return drop_in(bar_stronger(audit, suspect, run), 0, SPAR_READ_WON, 0);
}

static spar_offer stronger_offer(spar_audit *audit, const spar_suspect *suspect) {
    double span = audit->slice_end - spar_now();
    const spar_trial *trial = spar_audit_stronger_self_play(audit);
    if (trial && !audit->stronger_offers) {
        audit->stronger_offers =
            spar_offers_watch(audit, trial, fmin(audit->options.deadline, spar_now() + span / 2));
    }
    return trial ? audit->stronger_offers->tags[tag_of(audit, suspect)] : (spar_offer){0};
}

static spar_figure recheck_taken(spar_audit *audit, const spar_suspect *suspect, const char *run) {
    return stronger_offer(audit, suspect).taken;
}

static spar_figure recheck_share(spar_audit *audit, const spar_suspect *suspect, const char *run) {
    return stronger_offer(audit, suspect).share;
}

/* An option on offer at every step is seldom taken, even if each match needs it once. */
#define RARELY_PICKED 0.25

#define VALUE "the score that an agent loses by being barred from it"
#define TAKEN "how often it is taken when there is the choice"

static const spar_kind overpowered = {"overpowered_option", VALUE, 1, 0.15, 0.3, 0.5, 0.95,
                                      recheck_value};
static const spar_kind crowding = {
    "overpowered_option", "its share of all uses of its kind", 1, 0.5, 0.7, 1, 0.85, recheck_share};
static const spar_kind decisive = {"overpowered_option",
                                   "the share of seeds, beyond a half, that go better with it",
                                   1,
                                   0.2,
                                   0.35,
                                   0.5,
                                   0.9,
                                   recheck_contest};
static const spar_kind needed = {
    "overpowered_option", "the drop in the clear rate when it is barred", 1, 0.25, 0.5, 1, 0.95,
    recheck_clears};
static const spar_kind trap = {"dead_option", VALUE, -1, 0, -0.05, -0.5, 0.7, recheck_value};
static const spar_kind unused = {"dead_option", TAKEN, -1, 0.1, 0.02, 0, 0.6, recheck_taken};
static const spar_kind locked = {"dead_option",
                                 "the share of matches in which it is used",
                                 -1,
                                 0.1,
                                 0,
                                 0,
                                 0.6,
                                 spar_recheck_in_self_play};
static const spar_kind chore = {"chore", TAKEN, 1, 0.85, 0.95, 1, 0.5, recheck_taken};

typedef struct option {
    const char *name;
    spar_offer offer;
    spar_query used;
    spar_figure picked;
    spar_query barred; /* Its trial is NULL if the option was not barred. */
    spar_figure value;

    /* Without rivals. */
    spar_figure contest;
    spar_figure clears;
    double lead_lost;
    bool stands_out;
} option;

static void suspect(spar_audit *audit, const spar_kind *kind, const option *self,
                    spar_figure figure, json_t *sentence) {
    bool is_by_value =
        kind->recheck == recheck_value || kind->recheck == recheck_contest || kind == &needed;
    spar_findings_suspect(audit, (spar_suspect){kind, json_string(self->name), sentence, figure,
                                                is_by_value ? self->barred : self->used,
                                                is_by_value ? -kind->direction : 0});
}

/* An agent cannot lose more than its fair share, which is a half only in a duel. */
static const spar_kind *overpowered_here(spar_audit *audit) {
    double scale = spar_audit_is_contest(audit) ? 2.0 / spar_audit_rules(audit)->seats : 1;
    spar_kind *kind = spar_take(&audit->pool, 1, sizeof *kind);
    *kind = overpowered;
    kind->harmless *= scale;
    kind->notable *= scale;
    kind->worst *= scale;
    return kind;
}

static void suspect_strong(spar_audit *audit, const option *self) {
    const spar_offer *offer = &self->offer;
    double value = spar_figure_mean(&self->value);
    const char *unless = offer->family_size > 1 ? "" : ", unless it is meant to be essential";
    /* That an agent needs some post or other is no flaw. */
    if (offer->is_umbrella) {
        return;
    }
    suspect(audit, overpowered_here(audit), self, self->value,
            json_sprintf("%s is overpowered%s. An agent barred from it loses %.0f points of score, "
                         "and it is used in %.0f%% of matches.",
                         self->name, unless, 100 * value, 100 * spar_figure_mean(&self->picked)));
    suspect(
        audit, &needed, self, self->clears,
        json_sprintf(
            "%s is overpowered%s. An agent barred from it clears the game %.0f points less often.",
            self->name, unless, 100 * spar_figure_mean(&self->clears)));
    if (self->stands_out) {
        suspect(audit, &decisive, self, self->contest,
                json_sprintf("%s is overpowered. It is worth over twice any other of the %s, and "
                             "%.0f%% of seeds go better with it.",
                             self->name, offer->family,
                             50 + 100 * spar_figure_mean(&self->contest)));
    }
    if (offer->family_size > 2) {
        /* What counts as crowding depends on how many there are to choose from. */
        spar_kind *kind = spar_take(&audit->pool, 1, sizeof *kind);
        *kind = crowding;
        kind->harmless = fmin(kind->harmless, 2.0 / offer->family_size);
        kind->notable = fmin(kind->notable, 3.0 / offer->family_size);
        suspect(audit, kind, self, offer->share,
                json_sprintf("%s crowds out the other %s. It makes up %.0f%% of their uses, where "
                             "an even share is %.0f%%.",
                             self->name, offer->family, 100 * spar_figure_mean(&offer->share),
                             100.0 / offer->family_size));
    }
    suspect(
        audit, &chore, self, offer->taken,
        json_sprintf("%s is a chore, not a choice. It is taken %.0f%% of the times that it can be.",
                     self->name, 100 * spar_figure_mean(&offer->taken)));
}

static void suspect_weak(spar_audit *audit, const option *self) {
    const spar_offer *offer = &self->offer;
    suspect(audit, &trap, self, self->value,
            json_sprintf(
                "%s is worse than useless. An agent barred from it gains %.0f points of score.",
                self->name, -100 * spar_figure_mean(&self->value)));
    if (!offer->was_legal) {
        suspect(audit, &locked, self, self->picked,
                json_sprintf(
                    "%s is dead. The examiner never used it, and it was never seen to be legal.",
                    self->name));
    } else if (spar_figure_mean(&self->picked) < RARELY_PICKED &&
               !(spar_figure_estimate(&self->value, SPAR_Z95).low > 0)) {
        suspect(audit, &unused, self, offer->taken,
                json_sprintf("%s is dead. It is taken %.1f%% of the times that it can be, in "
                             "%.0f%% of matches%s.",
                             self->name, 100 * spar_figure_mean(&offer->taken),
                             100 * spar_figure_mean(&self->picked),
                             spar_figure_exists(&self->value)
                                 ? ", and barring it showed no clear loss"
                                 : ""));
    }
}

/* Where there is little chance, anything useful makes every seed go better. */
static bool stands_out(const option *all, int count, const option *self) {
    bool by_score = spar_figure_mean(&self->value) > 0;
    bool by_lead = self->lead_lost > 0;
    for (const option *other = all; other < all + count; other++) {
        if (other != self && other->offer.family == self->offer.family) {
            by_score &= !(2 * spar_figure_mean(&other->value) >= spar_figure_mean(&self->value));
            by_lead &= !(2 * other->lead_lost >= self->lead_lost);
        }
    }
    return self->offer.family_size > 1 && (by_score || by_lead);
}

/* Bars each of the options, and replaces what was known of them. */
static void bar(spar_audit *audit, const char *run, option *const *list, int count, double share) {
    json_t *variants = spar_need(json_array());
    for (int i = 0; i < count; i++) {
        json_array_append_new(variants,
                              barred_variant(audit, audit->examiner, list[i]->used.index));
    }
    const spar_trial *trial = play_barred(audit, run, audit->examiner, variants, share);
    int lead = spar_rules_find_role(spar_audit_rules(audit), "lead", SPAR_METRICS);
    for (int i = 0; trial && i < count; i++) {
        option *self = list[i];
        self->barred = (spar_query){trial, .variant = i, .only_agent = 1};
        self->value = value_in(audit, trial, i);
        self->contest = contest_in(audit, trial, i);
        if (!spar_audit_is_contest(audit)) {
            spar_figure lost =
                lead < 0 ? (spar_figure){0} : drop_in(trial, i, SPAR_READ_METRIC, lead);
            self->lead_lost = spar_figure_mean(&lost);
            self->clears = drop_in(trial, i, SPAR_READ_WON, 0);
        }
    }
}

static int by_value(const void *left, const void *right) {
    const option *both[] = {*(option *const *)left, *(option *const *)right};
    double keys[2];
    for (int i = 0; i < 2; i++) {
        keys[i] = fmax(0, fabs(spar_figure_mean(&both[i]->value))) +
                  fmax(0, spar_figure_mean(&both[i]->contest));
        keys[i] = both[i]->offer.is_umbrella ? -1 : keys[i];
    }
    return keys[0] != keys[1] ? (keys[0] < keys[1]) - (keys[0] > keys[1])
                              : both[0]->used.index - both[1]->used.index;
}

/* Many options leave few seeds for each, so the time is saved for those that seem to matter.
 * Barring one that is never used would show nothing. */
static void bar_all(spar_audit *audit, option *all, int count) {
    enum { FINALISTS = 4 };
    option **list = spar_take(&audit->pool, (size_t)count, sizeof(option *));
    int used = 0;
    for (option *self = all; self < all + count; self++) {
        if (spar_figure_mean(&self->picked) > 0) {
            list[used++] = self;
        }
    }
    bool has_final = used > 2 * FINALISTS;
    if (used) {
        bar(audit, "options", list, used, has_final ? 0.6 : 1);
    }
    if (has_final) {
        qsort(list, (size_t)used, sizeof(option *), by_value);
        bar(audit, "top-options", list, FINALISTS, 1);
    }
}

void spar_study_options(spar_audit *audit) {
    if (!audit->self_play) {
        return;
    }
    const spar_offers *offers =
        spar_offers_watch(audit, audit->self_play, spar_audit_moment(audit, 0.12));
    option *all = spar_take(&audit->pool, (size_t)offers->count, sizeof *all);
    for (int tag = 0; tag < offers->count; tag++) {
        spar_query used = {audit->self_play, SPAR_READ_USED, tag};
        all[tag] = (option){tag_name(audit, tag), offers->tags[tag], used, spar_query_mean(used)};
    }
    bar_all(audit, all, offers->count);
    for (option *self = all; self < all + offers->count; self++) {
        self->stands_out = stands_out(all, offers->count, self);
        json_t *row = json_pack("{ss,ss}", "agent", spar_json_get_string(audit->examiner, "name"),
                                "option", self->name);
        spar_figure_set(row, "pick_rate", &self->picked);
        spar_figure_set(row, "take_rate", &self->offer.taken);
        spar_figure_set(row, "share", &self->offer.share);
        spar_audit_measure(audit, "options", spar_figure_set(row, "value", &self->value));
        suspect_strong(audit, self);
        suspect_weak(audit, self);
    }
}
