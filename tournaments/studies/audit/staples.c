/* What a game's design shows to be meant: options that everybody needs, and those nobody should
 * want. */
#include "spar/integers.h"
#include "tournaments/studies/audit/option_findings.h"
#include "tournaments/studies/discover/climber.h"
#include "tournaments/studies/discover/survey.h"

enum { TRACES = 48, MIRROR_MATCHES = 200, LEARNING_MATCHES = 3000 };
#define NEEDED_EFFECT 0.8
#define UNDECIDED_RISE 0.4
#define LITTLE_BETTER 0.15 /* Of what the best play gains over random play. */

/* Where some of a family are dealt into a match, those that are always there are its basics. */
static bool is_basic(const spar_audit *audit, const spar_option *option) {
    int dealt = 0;
    for (int tag = 0; option->offer.family && tag < spar_audit_option_count(audit); tag++) {
        const spar_offer *other = &audit->options[tag].offer;
        dealt += other->family == option->offer.family && other->is_dealt;
    }
    return !option->offer.is_dealt && 2 * dealt >= option->offer.family_size && dealt > 1;
}

/* Among rivals, random play is the opponent and lacks these tags. It is kept in `random`. */
static spar_objective seat_random(const spar_lineage *lineage, spar_tag_list lacked,
                                  spar_strategy *random) {
    spar_strategy_copy(random, spar_random_play());
    spar_objective table = {0};
    if (lineage->table.opponent_count) {
        random->bans = lacked;
        spar_objective_add(&table, (spar_policy){random}, 1);
    }
    return table;
}

/* How a strategy does beside random play. */
static spar_contrast meet_random(spar_lineage *lineage, const spar_strategy *strategy,
                                 spar_tag_list lacked, spar_budget budget) {
    SPAR_AUTO_FREE spar_strategy *random = spar_new(1, sizeof *random);
    spar_objective table = seat_random(lineage, lacked, random);
    return spar_contrast_play(&lineage->search, strategy, random, &table,
                              spar_budget_at_most(budget, MIRROR_MATCHES));
}

static double undecided_share(const spar_contrast *met) {
    return met->sides[0].undecided / fmax(1, spar_contrast_deals(met));
}

/* What play without an option has to show against random play. */
typedef struct task {
    spar_tag_list lacked; /* By random play. */
    double least_lead;
    double most_undecided;
} task;

/* A restriction may only have learnt to hold out against the best play, which says little of how it
 * does against others. So the other ways to play get a try without the option too. */
static bool can_be_done_without(spar_lineage *lineage, const spar_option *option, task wanted,
                                spar_budget budget) {
    spar_searcher *search = &lineage->search;
    SPAR_AUTO_FREE spar_strategy *other = spar_new(1, sizeof *other);
    int count = lineage->population.count;
    for (int i = 0; i < count && spar_budget_spent(search, budget) < 1; i++) {
        if (!spar_lineage_member(lineage, i, other)) {
            continue;
        }
        spar_strategy_ban(other, &search->vocabulary, &option->barred->tags);
        spar_contrast met = meet_random(lineage, other, wanted.lacked,
                                        spar_budget_share(search, budget, 1.0 / (count - i)));
        if (spar_figure_estimate(&met.gain, SPAR_Z95).low > wanted.least_lead &&
            undecided_share(&met) <= wanted.most_undecided) {
            return true;
        }
    }
    return false;
}

/* If nobody has it, matches find no winner, however unequal the players. */
static bool decides_matches(spar_lineage *lineage, const spar_option *option, spar_budget budget) {
    spar_searcher *search = &lineage->search;
    spar_tag_list tags = option->barred->tags;
    spar_contrast met = meet_random(lineage, &lineage->best, (spar_tag_list){0},
                                    spar_budget_share(search, budget, 0.15));
    double usual = undecided_share(&met);
    met = meet_random(lineage, &option->barred->strategy, tags,
                      spar_budget_share(search, budget, 0.2));
    return undecided_share(&met) > usual + UNDECIDED_RISE &&
           !can_be_done_without(lineage, option, (task){tags, 0, usual + UNDECIDED_RISE / 2},
                                budget);
}

/* Play that lost every match to those who had the option has learnt nothing yet. */
static bool can_be_learnt_without(const spar_audit *audit, const spar_option *option, task wanted) {
    spar_lineage *lineage = audit->main;
    spar_searcher *search = &lineage->search;
    SPAR_AUTO_FREE spar_strategy *both = spar_new(2, sizeof *both);
    spar_strategy_copy(&both[0], &option->barred->strategy);
    spar_objective table = seat_random(lineage, wanted.lacked, &both[1]);
    spar_best_respond(search, &both[0], &(spar_climb){&table},
                      spar_budget_new(search, LEARNING_MATCHES, spar_audit_moment(audit, 0.25)));
    spar_contrast lead =
        meet_random(lineage, &both[0], wanted.lacked, spar_contrast_enough(search));
    return spar_figure_estimate(&lead.gain, SPAR_Z95).low > wanted.least_lead;
}

/* Nothing can stand in for it, and without it the best play does little better than random play.
 * Among rivals that lacks it too, since an option that is far too strong wins even for random play.
 */
static bool is_essential(const spar_audit *audit, const spar_option *option, spar_budget budget) {
    if (option->offer.family_size >= 2) {
        return false;
    }
    spar_lineage *lineage = audit->main;
    task wanted = {option->barred->tags, LITTLE_BETTER * spar_figure_mean(&lineage->skill.gain), 1};
    spar_contrast lead = meet_random(lineage, &option->barred->strategy, wanted.lacked,
                                     spar_budget_share(&lineage->search, budget, 0.3));
    return spar_figure_mean(&lead.gain) < wanted.least_lead &&
           !can_be_done_without(lineage, option, wanted, budget) &&
           !(spar_audit_is_contest(audit) && can_be_learnt_without(audit, option, wanted));
}

static bool is_held(const spar_searcher *search, const spar_trace *trace, int tag) {
    for (int move = 0; move < search->vocabulary.move_count; move++) {
        const spar_move_facts *facts = &search->facts[move];
        if (!spar_move_has_tag(&search->vocabulary.moves[move], tag) ||
            spar_index_of(facts->related, facts->related_count, facts->counter) < 0) {
            continue;
        }
        for (int i = 0; i < trace->situation_count; i++) {
            if (trace->situations[i].values[facts->counter] > 0) {
                return true;
            }
        }
    }
    return false;
}

/* A card that players hold without ever choosing it is one that they start with, or are cursed
 * with. */
static void find_unasked(spar_lineage *lineage, bool *is_unasked, spar_budget budget) {
    spar_searcher *search = &lineage->search;
    const spar_vocabulary *vocabulary = &search->vocabulary;
    if (spar_searcher_recall(search, "unasked", is_unasked, (size_t)vocabulary->tag_count)) {
        return;
    }
    spar_searcher_may_play(search, budget);
    uint64_t first = spar_searcher_take_seeds(search, TRACES);
    bool is_whole =
        spar_searcher_trace(search, &lineage->best, &lineage->table, first, TRACES, NULL, 0);
    for (int tag = 0; is_whole && tag < vocabulary->tag_count; tag++) {
        for (const spar_trace *trace = search->evaluator.traces;
             trace < search->evaluator.traces + TRACES; trace++) {
            is_unasked[tag] |=
                !trace->uses[vocabulary->move_count + tag] && is_held(search, trace, tag);
        }
    }
    spar_searcher_note(search, "unasked", is_unasked, (size_t)vocabulary->tag_count);
}

void spar_options_infer_basics(spar_audit *audit, spar_budget budget) {
    int count = spar_audit_option_count(audit);
    bool *is_unasked = spar_take(&audit->arena, (size_t)count, sizeof(bool));
    find_unasked(audit->main, is_unasked, budget);
    for (spar_option *option = audit->options; option < audit->options + count; option++) {
        if (!spar_option_is_choice(option)) {
            continue;
        }
        option->is_junk = option->forced && (is_unasked[option->tag] || is_basic(audit, option));
        option->is_staple = !option->is_junk && is_basic(audit, option);
    }
}

void spar_options_infer_staples(spar_audit *audit, spar_budget budget) {
    spar_lineage *lineage = audit->main;
    for (spar_option *option = audit->options;
         option < audit->options + spar_audit_option_count(audit); option++) {
        if (!spar_option_is_choice(option)) {
            continue;
        }
        if (!spar_restriction_is_obeyed(option->barred)) {
            option->is_staple = spar_contrast_deals(&option->barred->loss) > 0;
        } else if (spar_restriction_effect(option->barred) >= NEEDED_EFFECT) {
            option->is_staple =
                is_essential(audit, option, spar_budget_share(&lineage->search, budget, 0.3)) ||
                decides_matches(lineage, option, spar_budget_share(&lineage->search, budget, 0.5));
        }
    }
}
