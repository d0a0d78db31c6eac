/* What each option is worth: the examiner, barred from it, against its unrestricted twin. */
#include <math.h>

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
                                     json_t *variants) {
    if (!spar_audit_is_contest(audit)) {
        json_array_append_new(variants, json_pack("{ss,s[O],ss}", "name", "with all", "agents",
                                                  agent, "schedule", "self_play"));
    }
    return spar_audit_play(audit, run, json_pack("{so}", "variants", variants), 1);
}

static spar_figure value_in(const spar_audit *audit, const spar_trial *trial, int variant) {
    if (!trial || spar_audit_is_contest(audit)) {
        return spar_query_mean(
            (spar_query){trial, SPAR_READ_SHORTFALL, .variant = variant, .only_agent = 1});
    }
    return spar_query_difference(
        (spar_query){trial, .variant = trial->tournament.variant_count - 1},
        (spar_query){trial, .variant = variant});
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
    return play_barred(audit, run, audit->stronger, variants);
}

static spar_figure recheck_value(spar_audit *audit, const spar_suspect *suspect, const char *run) {
    return value_in(audit, bar_stronger(audit, suspect, run), 0);
}

static spar_figure recheck_contest(spar_audit *audit, const spar_suspect *suspect,
                                   const char *run) {
    return contest_in(audit, bar_stronger(audit, suspect, run), 0);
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

#define VALUE "the option's value: the score that an agent loses by being barred from it"
#define TAKEN "how often it is taken when there is the choice"

static const spar_kind overpowered = {"overpowered_option", VALUE, 1, 0.15, 0.3, 0.5, 0.95,
                                      recheck_value};
static const spar_kind crowding = {
    "overpowered_option", "its share of all uses of its kind", 1, 0.5, 0.7, 1, 0.85, recheck_share};
static const spar_kind decisive = {"overpowered_option",
                                   "the share of seeds that go better with it, less a half",
                                   1,
                                   0.2,
                                   0.35,
                                   0.5,
                                   0.9,
                                   recheck_contest};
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
    spar_figure contest;
} option;

static void suspect(spar_audit *audit, const spar_kind *kind, const option *self,
                    spar_figure figure, json_t *sentence) {
    bool is_by_value = kind->recheck == recheck_value || kind->recheck == recheck_contest;
    spar_findings_suspect(audit, (spar_suspect){kind, json_string(self->name), sentence, figure,
                                                is_by_value ? self->barred : self->used,
                                                is_by_value ? -kind->direction : 0});
}

static void suspect_strong(spar_audit *audit, const option *self) {
    const spar_offer *offer = &self->offer;
    double value = spar_figure_mean(&self->value);
    const char *unless = offer->family_size > 1 ? "" : ", unless it is meant to be essential";
    /* That an agent needs some post or other is no flaw. */
    if (offer->is_umbrella) {
        return;
    }
    suspect(audit, &overpowered, self, self->value,
            json_sprintf("%s is overpowered%s. An agent barred from it loses %.0f points of score, "
                         "and it is used in %.0f%% of matches.",
                         self->name, unless, 100 * value, 100 * spar_figure_mean(&self->picked)));
    suspect(audit, &decisive, self, self->contest,
            json_sprintf("%s is overpowered%s. An agent barred from it does worse on %.0f%% of "
                         "seeds, with a tie as half.",
                         self->name, unless, 50 + 100 * spar_figure_mean(&self->contest)));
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
                json_sprintf("%s is dead. It never became legal in the examiner's matches.",
                             self->name));
    } else if (spar_figure_mean(&self->picked) < RARELY_PICKED &&
               !(spar_figure_estimate(&self->value, SPAR_Z95).low > 0)) {
        suspect(audit, &unused, self, offer->taken,
                json_sprintf("%s is dead. It is taken %.1f%% of the times that it can be, in "
                             "%.0f%% of matches, and is not missed when barred.",
                             self->name, 100 * spar_figure_mean(&offer->taken),
                             100 * spar_figure_mean(&self->picked)));
    }
}

void spar_study_options(spar_audit *audit) {
    if (!audit->self_play) {
        return;
    }
    const spar_offers *offers =
        spar_offers_watch(audit, audit->self_play, spar_audit_moment(audit, 0.12));
    option *all = spar_take(&audit->pool, (size_t)offers->count, sizeof *all);
    json_t *variants = spar_need(json_array());
    for (int tag = 0; tag < offers->count; tag++) {
        spar_query used = {audit->self_play, SPAR_READ_USED, tag};
        all[tag] = (option){tag_name(audit, tag), offers->tags[tag], used, spar_query_mean(used),
                            .barred.variant = -1};
        /* Barring what is never used would show nothing. */
        if (spar_figure_mean(&all[tag].picked) > 0) {
            all[tag].barred =
                (spar_query){.variant = (int)json_array_size(variants), .only_agent = 1};
            json_array_append_new(variants, barred_variant(audit, audit->examiner, tag));
        }
    }
    const spar_trial *trial =
        json_array_size(variants)
            ? play_barred(audit, "options", audit->examiner, json_incref(variants))
            : NULL;
    json_decref(variants);
    for (option *self = all; self < all + offers->count; self++) {
        if (self->barred.variant >= 0) {
            self->barred.trial = trial;
            self->value = value_in(audit, trial, self->barred.variant);
            self->contest = contest_in(audit, trial, self->barred.variant);
        }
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
