/* To adapt can only win back some of what a restriction loses. So one that loses little is settled,
 * and the matches go, round after round, to the better half of those that still lose much. */
#include "tournaments/studies/audit/valuation.h"

#include "spar/integers.h"

enum { ROUNDS = 3, FEWEST_OPEN = 3, MOST_OPEN = 24, MOST_BORROWERS = 6 };
#define SCREENING_SHARE 0.12
#define ADAPTING_SHARE 0.86
#define CLIMBING_SHARE 0.85 /* Of a round. */
#define MOSTLY 0.5          /* Of the matches that offer it. */
#define OPEN_EFFECT 0.15

double spar_restriction_effect(const spar_restriction *restriction) {
    return restriction ? spar_contrast_effect(&restriction->loss) : 0;
}

static void screen(spar_lineage *lineage, spar_option *option, spar_budget budget) {
    spar_searcher *search = &lineage->search;
    spar_tag_list tags = spar_one_tag(option->tag);
    option->barred = spar_restriction_new(lineage, &lineage->best, tags, false);
    spar_restriction_measure(option->barred, lineage, spar_budget_share(search, budget, 0.5));
    if (spar_contrast_used(&option->barred->loss, 0) < MOSTLY) {
        option->forced = spar_restriction_new(lineage, &lineage->best, tags, true);
        spar_restriction_measure(option->forced, lineage, spar_budget_share(search, budget, 1));
    }
}

typedef struct ranked {
    double merit;
    spar_option *option;
} ranked;

static int by_merit(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    if (a->merit != b->merit) {
        return a->merit < b->merit ? 1 : -1;
    }
    return a->option->tag - b->option->tag;
}

spar_option **spar_options_rank(spar_option *options, int count,
                                double (*merit)(const void *context, const spar_option *option),
                                const void *context, int most) {
    SPAR_AUTO_FREE ranked *all = spar_new((size_t)count + 1, sizeof *all);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        all[kept] = (ranked){merit(context, &options[i]), &options[i]};
        kept += !isnan(all[kept].merit);
    }
    qsort(all, (size_t)kept, sizeof *all, by_merit);
    spar_option **best = NULL;
    for (int i = 0; i < spar_min(kept, most); i++) {
        arrput(best, all[i].option);
    }
    return best;
}

/* One that has yet to bring its option into play gets a try at that. */
static double urgency(const void *is_forced, const spar_option *option) {
    const spar_restriction *self = *(const bool *)is_forced ? option->forced : option->barred;
    if (!self || (self->adaptations && !spar_option_is_choice(option))) {
        return NAN;
    }
    if (self->is_forced && spar_contrast_used(&self->loss, 1) < MOSTLY) {
        return self->adaptations ? NAN : 2 * OPEN_EFFECT;
    }
    return spar_restriction_effect(self) >= OPEN_EFFECT ? spar_restriction_effect(self) : NAN;
}

/* A vector of the strategies that have adapted, with those that did so most often first. */
static const spar_strategy **list_adapted(const spar_option *options, int count) {
    const spar_strategy **list = NULL;
    for (int times = ROUNDS; times > 0; times--) {
        for (const spar_option *option = options; option < options + count; option++) {
            const spar_restriction *both[] = {option->barred, option->forced};
            for (int i = 0; i < SPAR_COUNT(both); i++) {
                if (both[i] && both[i]->adaptations == times) {
                    arrput(list, &both[i]->strategy);
                }
            }
        }
    }
    return list;
}

static void share_lessons(spar_lineage *lineage, spar_option *options, int count,
                          spar_budget budget) {
    spar_searcher *search = &lineage->search;
    SPAR_AUTO_VECTOR const spar_strategy **peers = list_adapted(options, count);
    SPAR_AUTO_VECTOR spar_option **open =
        spar_options_rank(options, count, urgency, &(bool){false}, MOST_BORROWERS);
    int listed = (int)arrlen(open);
    for (int i = 0; i < listed && spar_budget_spent(search, budget) < 1; i++) {
        spar_restriction_borrow(open[i]->barred, lineage, peers, (int)arrlen(peers),
                                spar_budget_share(search, budget, 1.0 / (listed - i)));
    }
}

static void adapt(spar_lineage *lineage, spar_option *options, int count, spar_budget budget) {
    spar_searcher *search = &lineage->search;
    int most[] = {MOST_OPEN, MOST_OPEN};
    for (int round = 0; round < ROUNDS; round++) {
        SPAR_AUTO_VECTOR spar_restriction **open = NULL;
        for (int kind = 0; kind < 2; kind++) {
            SPAR_AUTO_VECTOR spar_option **picked =
                spar_options_rank(options, count, urgency, &(bool){kind}, most[kind]);
            most[kind] = spar_max(FEWEST_OPEN, ((int)arrlen(picked) + 1) / 2);
            for (int i = 0; i < arrlen(picked); i++) {
                arrput(open, kind ? picked[i]->forced : picked[i]->barred);
            }
        }
        int listed = (int)arrlen(open);
        spar_budget all = spar_budget_share(search, budget, 1.0 / (ROUNDS - round));
        spar_budget climbing = spar_budget_share(search, all, CLIMBING_SHARE);
        for (int i = 0; i < listed && spar_budget_spent(search, budget) < 1; i++) {
            spar_restriction_improve(open[i], lineage,
                                     spar_budget_share(search, climbing, 1.0 / (listed - i)));
        }
        share_lessons(lineage, options, count, spar_budget_share(search, all, 1));
    }
}

/* The figures that led to a choice of what to adapt are not those that are reported. */
static void measure_afresh(spar_lineage *lineage, spar_option *options, int count,
                           spar_budget budget) {
    SPAR_AUTO_VECTOR spar_restriction **adapted = NULL;
    for (spar_option *option = options; option < options + count; option++) {
        spar_restriction *both[] = {option->barred, option->forced};
        for (int i = 0; i < 2; i++) {
            if (both[i] && both[i]->adaptations) {
                arrput(adapted, both[i]);
            }
        }
    }
    for (int i = 0; i < arrlen(adapted) && spar_study_goes_on(lineage->search.study); i++) {
        double share = 1.0 / (double)(arrlen(adapted) - i);
        spar_restriction_measure(adapted[i], lineage,
                                 spar_budget_share(&lineage->search, budget, share));
    }
}

void spar_options_screen(spar_lineage *lineage, spar_option *options, int count,
                         spar_budget budget) {
    spar_searcher *search = &lineage->search;
    spar_budget screening = spar_budget_share(search, budget, SCREENING_SHARE);
    for (int i = 0; i < count && spar_budget_spent(search, budget) < 1; i++) {
        screen(lineage, &options[i], spar_budget_share(search, screening, 1.0 / (count - i)));
    }
}

void spar_options_adapt(spar_lineage *lineage, spar_option *options, int count,
                        spar_budget budget) {
    adapt(lineage, options, count, spar_budget_share(&lineage->search, budget, ADAPTING_SHARE));
    measure_afresh(lineage, options, count, budget);
}
