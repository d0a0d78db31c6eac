/* The clear rate by stage, tier and agent, with spikes and inversions, and the tier to audit. */
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/studies/audit/findings.h"
#include "tournaments/studies/audit/lineage.h"
#include "tournaments/util/json_rows.h"

enum { MOST_STEPS = 12, STAGE = 0, TIER, AXES };

/* The parameter that has a role, and its values in order. Without one, the list holds a null. */
typedef struct axis {
    const char *path;
    json_t *values;
} axis;

/* Text names a row of a keyed table, which is the one that has the row in use. */
static void add_rows(json_t *values, const spar_params *params, const char *in_use) {
    const char *table;
    json_t *keys;
    json_object_foreach(params->rows, table, keys) {
        if (json_object_get(keys, in_use)) {
            spar_json_add_keys(values, keys);
            return;
        }
    }
}

static axis read_axis(const spar_rules *rules, const char *role) {
    const spar_params *params = &spar_rules_inner(rules)->params;
    axis self = {spar_rules_role(rules, role), spar_need(json_array())};
    const spar_param *param = self.path ? spar_params_entry(params, self.path) : NULL;
    if (param && param->type == SPAR_CHOICE) {
        json_decref(self.values);
        self.values = spar_json_choices(param->choices);
    } else if (param && param->type == SPAR_TEXT) {
        add_rows(self.values, params, json_string_value(spar_params_get(params, self.path)));
    }
    for (int step = 0;
         param && param->type == SPAR_INT && step < MOST_STEPS && param->min + step <= param->max;
         step++) {
        json_array_append_new(self.values, json_integer((json_int_t)param->min + step));
    }
    if (!json_array_size(self.values)) {
        self.path = NULL;
        json_array_append_new(self.values, json_null());
    }
    return self;
}

static json_t *variant_at(const axis axes[AXES], size_t stage, size_t tier) {
    json_t *params = json_object();
    spar_text name = {0};
    for (int i = 0; i < AXES; i++) {
        json_t *value = json_array_get(axes[i].values, i == STAGE ? stage : tier);
        if (!axes[i].path) {
            continue;
        }
        json_object_set(params, axes[i].path, value);
        spar_text_add(&name, "%s", name.length ? " on " : "");
        if (json_is_string(value)) {
            spar_text_add(&name, "%s", json_string_value(value));
        } else {
            spar_text_add(&name, "%s %lld", axes[i].path, (long long)json_integer_value(value));
        }
    }
    json_t *variant =
        json_pack("{ss,so}", "name", name.data ? name.data : "base", "params", params);
    spar_text_free(&name);
    return variant;
}

/* A pool usually holds the stages, which are the variants here. */
static const spar_trial *play(spar_audit *audit, const char *run, json_t *agents,
                              json_t *variants) {
    return spar_audit_play(audit, run,
                           json_pack("{so,ss,sO,sn}", "agents", agents, "schedule", "self_play",
                                     "variants", variants, "pool"),
                           1);
}

static spar_query clears(const spar_trial *trial, int variant, int agent) {
    return (spar_query){trial, SPAR_READ_WON, .variant = variant, .only_agent = agent + 1,
                        .only_seat = 1};
}

/* A level is as hard as it is for the agent that does best there. */
static spar_query best_clears(const spar_trial *trial, int variant) {
    int best = 0;
    double highest = -1;
    for (int agent = 0; trial && agent < trial->tournament.variants[0].schedule.agents; agent++) {
        spar_figure rate = spar_query_mean(clears(trial, variant, agent));
        if (spar_figure_mean(&rate) > highest) {
            best = agent;
            highest = spar_figure_mean(&rate);
        }
    }
    return clears(trial, variant, best);
}

static json_t *all_players(const spar_audit *audit) {
    json_t *agents = spar_need(json_copy(audit->discovered));
    json_array_extend(agents, audit->strategies);
    return agents;
}

/* The best play that a search finds on one level, as an agent, or NULL. */
static json_t *search_level(spar_audit *audit, json_t *variant, const char *name, double share) {
    json_t *base = audit->base;
    double end = audit->slice_end;
    audit->base = spar_need(json_deep_copy(base));
    if (variant) {
        json_array_append(json_object_get(audit->base, "params"),
                          json_object_get(variant, "params"));
        json_object_del(audit->base, "pool");
    }
    audit->slice_end = spar_audit_moment(audit, share);
    spar_lineage *lineage = spar_lineage_grow(audit, false);
    json_decref(audit->base);
    audit->base = base;
    audit->slice_end = end;
    if (!lineage) {
        return NULL;
    }
    json_t *agent =
        spar_lineage_agent(lineage, &lineage->best, spar_roster_unused_name(audit, name));
    audit->searched += lineage->search.evaluator.ledger.played;
    spar_lineage_free(lineage);
    return agent;
}

/* A level may seem the easier only because the best play was made for it. So each gets an equal
 * search of its own, and nothing that was found before has a part. */
static spar_figure recheck(spar_audit *audit, spar_hypothesis *hypothesis) {
    json_t *scout = audit->scout;
    audit->scout = NULL;
    json_t *agents = spar_need(json_copy(audit->strategies));
    json_array_append_new(
        agents, search_level(audit, json_array_get(hypothesis->detail, 0), "for-earlier", 0.45));
    json_array_append_new(
        agents, search_level(audit, json_array_get(hypothesis->detail, 1), "for-later", 0.82));
    audit->scout = scout;
    const spar_trial *trial = play(audit, hypothesis->run, agents, hypothesis->detail);
    return spar_query_difference(best_clears(trial, 1), best_clears(trial, 0));
}

#define STEP "the change in the clear rate"
static const spar_kind spike = {"difficulty_spike", STEP, -0.4, -0.6, -1, 0.4, recheck, 2};
static const spar_kind inversion = {"difficulty_inversion", STEP, 0, 0.1, 1, 0.45, recheck, 2};

static void propose_step(spar_audit *audit, const spar_trial *trial, json_t *variants, int from,
                         int to) {
    spar_query rows[] = {best_clears(trial, from), best_clears(trial, to)};
    spar_figure rates[] = {spar_query_mean(rows[0]), spar_query_mean(rows[1])};
    spar_figure step = spar_query_difference(rows[1], rows[0]);
    bool is_easier = spar_figure_mean(&step) > 0;
    const char *name = trial->tournament.variants[to].name;
    json_t *detail = json_pack("[OO]", json_array_get(variants, (size_t)from),
                               json_array_get(variants, (size_t)to));
    spar_hypothesis hypothesis = {is_easier ? &inversion : &spike, name, step, rows[1],
                                  .detail = detail};
    spar_findings_propose(
        audit, hypothesis,
        "%s is %s than %s, which comes before it. The best play clears %.0f%% there, after %.0f%%.",
        name, is_easier ? "easier" : "far harder", trial->tournament.variants[from].name,
        100 * spar_figure_mean(&rates[1]), 100 * spar_figure_mean(&rates[0]));
}

/* The flag of one agent's step up from one variant to another, or NULL. */
static const char *flag_step(const spar_trial *trial, int from, int to, int agent) {
    spar_figure step = spar_query_difference(clears(trial, to, agent), clears(trial, from, agent));
    spar_estimate found =
        spar_figure_estimate(&step, spar_joint_z(AXES * trial->tournament.entrant_count));
    if (found.low > inversion.harmless && found.value >= inversion.notable) {
        return "inversion";
    }
    return found.high < spike.harmless && found.value <= spike.notable ? "spike" : NULL;
}

#define LEVEL_FIELDS(X)                                                                            \
    X(json, stage) X(json, tier) X(text, agent) X(estimate, clear_rate) X(scope, flag)
SPAR_STRUCT(level_row, LEVEL_FIELDS);

static void measure(spar_audit *audit, const spar_trial *trial, json_t *variants,
                    const axis axes[AXES]) {
    int tiers = (int)json_array_size(axes[TIER].values);
    for (int v = 0; trial && v < trial->tournament.variant_count; v++) {
        const spar_variant *variant = &trial->tournament.variants[v];
        if (v % tiers && !audit->weakness) {
            propose_step(audit, trial, variants, v - 1, v);
        }
        if (v >= tiers && !audit->weakness) {
            propose_step(audit, trial, variants, v - tiers, v);
        }
        for (int agent = 0; agent < variant->schedule.agents; agent++) {
            const char *by_tier = v % tiers ? flag_step(trial, v - 1, v, agent) : NULL;
            const char *by_stage = v >= tiers ? flag_step(trial, v - tiers, v, agent) : NULL;
            spar_figure rate = spar_query_mean(clears(trial, v, agent));
            level_row row = {json_array_get(axes[STAGE].values, (size_t)(v / tiers)),
                             json_array_get(axes[TIER].values, (size_t)(v % tiers)),
                             variant->entrants[agent].name, spar_figure_summary(&rate),
                             by_tier ? by_tier : by_stage};
            spar_audit_measure(audit, "difficulty", level_row_fields(), &row);
        }
    }
}

void spar_audit_difficulty(spar_audit *audit) {
    axis axes[] = {read_axis(spar_audit_rules(audit), "stage"),
                   read_axis(spar_audit_rules(audit), "tier")};
    json_t *variants = spar_need(json_array());
    for (size_t stage = 0; stage < json_array_size(axes[STAGE].values); stage++) {
        for (size_t tier = 0; tier < json_array_size(axes[TIER].values); tier++) {
            json_array_append_new(variants, variant_at(axes, stage, tier));
        }
    }
    measure(audit, play(audit, "difficulty", all_players(audit), variants), variants, axes);
    json_decref(variants);
    json_decref(axes[STAGE].values);
    json_decref(axes[TIER].values);
}

static double clear_rate(const spar_trial *trial, int tier) {
    spar_figure rate = spar_query_mean(best_clears(trial, tier));
    return spar_figure_mean(&rate);
}

/* Where nearly every match is won, or none is, no option can show what it is worth. */
static int find_telling_tier(const spar_trial *trial, int given) {
    static const double nearly_all = 0.85;
    int tier = given;
    while (tier + 1 < trial->tournament.variant_count && clear_rate(trial, tier) > nearly_all) {
        tier++;
    }
    int easier = given;
    while (easier > 0 && clear_rate(trial, easier) < 1 - nearly_all) {
        easier--;
    }
    return tier == given && fabs(clear_rate(trial, easier) - 0.5) <= nearly_all - 0.5 ? easier
                                                                                      : tier;
}

static int position_of(const json_t *values, const json_t *wanted) {
    int at = (int)json_array_size(values) - 1;
    while (at >= 0 && !spar_json_same(json_array_get(values, (size_t)at), wanted)) {
        at--;
    }
    return at;
}

void spar_audit_pick_tier(spar_audit *audit) {
    const spar_rules *rules = spar_audit_rules(audit);
    axis axes[] = {{NULL, spar_need(json_pack("[n]"))}, read_axis(rules, "tier")};
    int given =
        axes[TIER].path
            ? position_of(axes[TIER].values,
                          spar_params_get(&spar_rules_inner(rules)->params, axes[TIER].path))
            : -1;
    json_t *scout = given >= 0 ? search_level(audit, NULL, "scout", 0.9) : NULL;
    json_auto_t *variants = spar_need(json_array());
    for (size_t tier = 0; tier < json_array_size(axes[TIER].values); tier++) {
        json_array_append_new(variants, variant_at(axes, 0, tier));
    }
    const spar_trial *trial = NULL;
    if (scout) {
        audit->scout = scout;
        json_t *agents = spar_need(json_copy(audit->strategies));
        json_array_append(agents, scout);
        json_t *keys = json_pack("{so,ss,sO}", "agents", agents, "schedule", "self_play",
                                 "variants", variants);
        trial = spar_audit_play(audit, "tiers", keys, 1);
    }
    int tier = trial ? find_telling_tier(trial, given) : given;
    if (tier != given) {
        json_t *params = json_object_get(json_array_get(variants, (size_t)tier), "params");
        json_array_append(json_object_get(audit->base, "params"), params);
        audit->moved_to = trial->tournament.variants[tier].name;
    }
    json_decref(axes[STAGE].values);
    json_decref(axes[TIER].values);
}
