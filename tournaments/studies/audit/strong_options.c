/* An option, or a pair, is overpowered if the best play loses far more without it than without any
 * of those that it competes with. That players need a thing is no flaw in itself. */
#include "core/util/text.h"
#include "spar/integers.h"
#include "tournaments/studies/audit/option_findings.h"

enum { CANDIDATES = 5, RIVALS_FOR_A_PEER = 10, MOST_PEERS = 2, FEWEST_OUSTED = 3 };
/* The least effect: for one that is dealt into some matches, for one that towers over the next, for
 * one that crowds its family, and for any other. */
#define LOW_BAR 0.35
#define TOWERING_BAR 0.6
#define CROWDING_BAR 0.8
#define HIGH_BAR 1.5
#define NEARLY_ALL 0.85 /* Of the effect of random play, which no bar is above. */
/* Of the thresholds. Players are meant to manage without an option that is dealt, and one with a
 * monopoly has many that could stand in for it. */
#define LOWERED 0.6
#define STANDING_OUT 1.5 /* Times the effect of the next. */
#define TOWERING 4.0
#define FAVOURED 2.0  /* Times an even share of its family. */
#define CROWDING 0.6  /* Of its family's uses. */
#define OUSTED 0.02   /* The same. */
#define WORTHLESS 0.3 /* Of its effect, which is all that half of a pair has left by itself. */
#define GRAVEST 4.0

#define VALUE "the score that the best play loses without it"
static const spar_kind overpowered = {"overpowered_option", VALUE,           0.3, 0.6, 2, 1,
                                      spar_options_recheck, .bearable = 0.25};
static const spar_kind combo = {"combo",         VALUE, 0.3, 0.6, 2, 1, spar_options_recheck,
                                .bearable = 0.25};

static double effect_of(const spar_option *option) {
    return spar_restriction_effect(option->barred);
}

static double merit_as_candidate(const void *unused, const spar_option *option) {
    bool is_one = spar_option_is_choice(option) && option->barred->adaptations &&
                  effect_of(option) >= LOW_BAR;
    return is_one ? effect_of(option) : NAN;
}

/* Whether the best play without the partner has next to no use for the option. */
static bool depends_on(spar_lineage *lineage, const spar_option *option, const spar_option *partner,
                       spar_budget budget) {
    spar_tag_list both = {2, {option->tag, partner->tag}};
    SPAR_AUTO_FREE spar_restriction *neither =
        spar_restriction_new(lineage, &partner->barred->strategy, both, false);
    /* Against the best play both might lose every match, so they meet their like. */
    spar_objective table = {.required = both};
    if (lineage->table.opponent_count) {
        spar_objective_add(&table, (spar_policy){&partner->barred->strategy}, 1);
    }
    spar_contrast alone = spar_contrast_play(&lineage->search, &partner->barred->strategy,
                                             &neither->strategy, &table, budget);
    double bar = WORTHLESS * effect_of(option);
    /* The standard error of an effect is at most this. */
    double error = sqrt(2 / fmax(1, spar_contrast_deals(&alone)));
    if (fabs(spar_contrast_effect(&alone) - bar) < 2 * error) {
        spar_contrast_make_ample(&alone, &lineage->search, &partner->barred->strategy,
                                 &neither->strategy, &table);
    }
    return spar_contrast_deals(&alone) > 0 && spar_contrast_effect(&alone) < bar;
}

typedef struct contest {
    const spar_option *option;
    const spar_tag_list *partners;
} contest;

static double merit_as_rival(const void *context, const spar_option *other) {
    const contest *self = context;
    bool is_one =
        spar_options_compete(self->option, other) && !spar_tag_list_has(self->partners, other->tag);
    return is_one ? effect_of(other) : NAN;
}

/* What it is measured against, or NULL: the strongest of those that it competes with, apart from
 * those that it is tied to. In a large family a few may all be too strong, and must not hide one
 * another. */
static const spar_option *find_next(const spar_audit *audit, const spar_option *option,
                                    const spar_tag_list *partners) {
    SPAR_AUTO_VECTOR spar_option **rivals =
        spar_options_rank(audit->options, spar_audit_option_count(audit), merit_as_rival,
                          &(contest){option, partners}, INT32_MAX);
    return rivals ? rivals[spar_min((int)arrlen(rivals) / RIVALS_FOR_A_PEER, MOST_PEERS)] : NULL;
}

static bool crowds_family(const spar_option *option) {
    return option->offer.family_size > 2 && spar_figure_mean(&option->offer.share) >= CROWDING;
}

/* The one answer to some threat is worth far more than the rest of its family, and still leaves
 * them their place. */
static bool is_specialist(const spar_option *option) {
    return option->offer.family_size > 2 && !crowds_family(option) &&
           spar_figure_mean(&option->offer.share) < FAVOURED / option->offer.family_size;
}

/* Whether it has driven half of its family out of play. What is left beside it then serves it, and
 * may be worth as much. */
static bool has_monopoly(const spar_audit *audit, const spar_option *option) {
    int rivals = 0;
    int ousted = 0;
    for (const spar_option *other = audit->options;
         other < audit->options + spar_audit_option_count(audit); other++) {
        if (spar_options_compete(option, other)) {
            rivals++;
            ousted += spar_figure_mean(&other->offer.share) < OUSTED;
        }
    }
    return crowds_family(option) && ousted >= FEWEST_OUSTED && 2 * ousted >= rivals;
}

/* How far it is beyond its bar, or 0 if it does not stand out. */
static double excess_of(const spar_audit *audit, const spar_option *option, double effect,
                        const spar_option *next) {
    bool crowds = crowds_family(option);
    bool towers = next && effect >= TOWERING * effect_of(next) && !is_specialist(option);
    double bar = HIGH_BAR;
    if (option->offer.is_dealt) {
        bar = LOW_BAR;
    } else if (towers || crowds) {
        bar = towers ? TOWERING_BAR : CROWDING_BAR;
    }
    bar = fmin(bar, fmax(LOW_BAR, NEARLY_ALL * spar_contrast_effect(&audit->main->skill)));
    if (!next || effect < bar) {
        return 0;
    }
    double lead = effect / fmax(effect_of(next), 1e-9) / STANDING_OUT;
    if (has_monopoly(audit, option)) {
        lead = fmax(lead, 1);
    }
    return lead >= 1 ? fmin(effect / bar, lead) : 0;
}

static spar_hypothesis about(spar_audit *audit, const spar_kind *kind,
                             const spar_restriction *barred, spar_tag_list named, double excess) {
    spar_auto_text subject = {0};
    spar_tag_list_write(&named, &audit->main->search.vocabulary, &subject);
    const spar_option *option = &audit->options[barred->tags.tags[0]];
    double scale = option->offer.is_dealt || has_monopoly(audit, option) ? LOWERED : 1;
    return (spar_hypothesis){spar_kind_scale(audit, kind, scale * spar_audit_spread(audit)),
                             spar_take_format(&audit->arena, "%s", spar_text_string(&subject)),
                             barred->loss.gain,
                             .context = barred,
                             .tags = named,
                             .size = 0.2 + 0.8 * fmin(1, log(excess) / log(GRAVEST))};
}

typedef struct ties {
    spar_tag_list group;  /* It, and those that need it as it needs them. */
    spar_tag_list needs;  /* All that it is worthless without, or that are so without it. */
    spar_tag_list served; /* The latter. They are worth nearly as much as it is. */
    bool is_explained;    /* By one that has been proposed. */
} ties;

/* What opens the way to an option that is too strong is worth as much, and play alone cannot tell
 * which of them has the wrong numbers. So the finding is about both, and a fix may change either.
 */
static const char *name_served(spar_audit *audit, const spar_tag_list *served) {
    const char *names = "";
    for (int i = 0; i < served->count; i++) {
        names = spar_take_format(&audit->arena, "%s%s%s", names, i ? " or " : "",
                                 audit->options[served->tags[i]].name);
    }
    return served->count ? spar_take_format(&audit->arena,
                                            " Most of its worth comes through what needs it, so "
                                            "the cause may be %s.",
                                            names)
                         : "";
}

static bool propose_single(spar_audit *audit, const spar_option *option, const ties *tied) {
    const spar_option *next = find_next(audit, option, &tied->needs);
    double excess = excess_of(audit, option, effect_of(option), next);
    const spar_contrast *loss = &option->barred->loss;
    if (excess > 0) {
        spar_restriction_make_sure(option->barred, audit->main);
        spar_tag_list named = option->barred->tags;
        for (int i = 0; i < tied->served.count; i++) {
            spar_tag_list_add(&named, tied->served.tags[i]);
        }
        const char *context =
            has_monopoly(audit, option)
                ? spar_take_format(&audit->arena,
                                   "It is %.0f%% of what is chosen of its kind, and half or more "
                                   "of the others go unused",
                                   100 * spar_figure_mean(&option->offer.share))
                : spar_take_format(&audit->arena, "By comparison, %s is worth %.2f", next->name,
                                   fmax(0, spar_figure_mean(&next->barred->loss.gain)));
        spar_findings_propose(
            audit, about(audit, &overpowered, option->barred, named, excess),
            "%s is overpowered. The best play scores %.2f with it, and %.2f once it has "
            "adapted to doing without. %s.%s",
            option->name, spar_figure_mean(&loss->sides[0].score),
            spar_figure_mean(&loss->sides[1].score), context, name_served(audit, &tied->served));
    }
    return excess > 0;
}

/* Of a group that needs each other, the pair to name: two of one family if there are such. */
static spar_tag_list pick_pair(const spar_audit *audit, const spar_tag_list *group) {
    for (int i = 0; i < group->count; i++) {
        for (int k = i + 1; k < group->count; k++) {
            if (audit->options[group->tags[i]].offer.family ==
                audit->options[group->tags[k]].offer.family) {
                return (spar_tag_list){2, {group->tags[i], group->tags[k]}};
            }
        }
    }
    return (spar_tag_list){2, {group->tags[0], group->tags[1]}};
}

static bool propose_pair(spar_audit *audit, const spar_tag_list *group, const spar_tag_list *needs,
                         spar_budget budget) {
    spar_lineage *lineage = audit->main;
    spar_tag_list pair = pick_pair(audit, group);
    spar_option *first = &audit->options[pair.tags[0]];
    const spar_option *second = &audit->options[pair.tags[1]];
    free(first->barred_with_partner);
    spar_restriction *neither = first->barred_with_partner =
        spar_restriction_new(lineage, &second->barred->strategy, pair, false);
    spar_restriction_adapt(neither, lineage, spar_budget_share(&lineage->search, budget, 0.7));
    spar_restriction_measure(neither, lineage, spar_budget_share(&lineage->search, budget, 1));
    spar_restriction_make_sure(neither, lineage);
    double excess =
        excess_of(audit, first, spar_restriction_effect(neither), find_next(audit, first, needs));
    if (excess > 0) {
        spar_findings_propose(
            audit, about(audit, &combo, neither, pair, excess),
            "%s and %s are overpowered together, and worth little apart. The best play "
            "scores %.2f with both, and %.2f once it has adapted to doing without.",
            first->name, second->name, spar_figure_mean(&neither->loss.sides[0].score),
            spar_figure_mean(&neither->loss.sides[1].score));
    }
    return excess > 0;
}

static bool covers(const spar_option *option, const spar_option *other) {
    return other->offer.family == option->name;
}

static ties find_ties(spar_lineage *lineage, spar_option *const *list, int count, int own,
                      const spar_tag_list *proposed, spar_budget budget) {
    ties found = {spar_one_tag(list[own]->tag)};
    for (int k = 0; k < count && !found.is_explained; k++) {
        bool is_proposed = spar_tag_list_has(proposed, list[k]->tag);
        bool is_near = STANDING_OUT * effect_of(list[k]) > effect_of(list[own]) &&
                       STANDING_OUT * effect_of(list[own]) > effect_of(list[k]);
        if (k == own || !(is_near || is_proposed)) {
            continue;
        }
        bool needs = depends_on(lineage, list[own], list[k],
                                spar_budget_share(&lineage->search, budget, 0.08));
        bool is_needed = depends_on(lineage, list[k], list[own],
                                    spar_budget_share(&lineage->search, budget, 0.08));
        found.is_explained = is_proposed && (needs || is_needed);
        if (needs || is_needed) {
            spar_tag_list_add(&found.needs, list[k]->tag);
        }
        if (is_needed && is_near && !covers(list[own], list[k])) {
            spar_tag_list_add(&found.served, list[k]->tag);
        }
        if (needs && is_needed && !covers(list[own], list[k]) && !covers(list[k], list[own])) {
            spar_tag_list_add(&found.group, list[k]->tag);
        }
    }
    return found;
}

void spar_options_propose_strong(spar_audit *audit, spar_budget budget) {
    SPAR_AUTO_VECTOR spar_option **list = spar_options_rank(
        audit->options, spar_audit_option_count(audit), merit_as_candidate, NULL, CANDIDATES);
    int count = (int)arrlen(list);
    spar_tag_list proposed = {0};
    double gravest = 1;
    for (int i = 0; i < count; i++) {
        if (spar_tag_list_has(&proposed, list[i]->tag)) {
            continue;
        }
        ties found = find_ties(audit->main, list, count, i, &proposed, budget);
        if (found.is_explained) {
            continue;
        }
        spar_tag_list_add(&found.needs, list[i]->tag);
        ptrdiff_t before = arrlen(audit->hypotheses);
        bool is_proposed = found.group.count > 1
                               ? propose_pair(audit, &found.group, &found.needs,
                                              spar_budget_share(&audit->main->search, budget, 0.5))
                               : propose_single(audit, list[i], &found);
        for (int k = 0; is_proposed && k < found.group.count; k++) {
            spar_tag_list_add(&proposed, found.group.tags[k]);
        }
        /* The list is by effect. A lower bar must not put one that matters less ahead. */
        if (arrlen(audit->hypotheses) > before) {
            gravest = arrlast(audit->hypotheses).size =
                fmin(gravest, arrlast(audit->hypotheses).size);
        }
    }
}
