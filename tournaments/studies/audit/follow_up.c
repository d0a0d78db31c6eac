#include "tournaments/studies/audit/follow_up.h"

#include "tournaments/studies/discover/condition.h"
#include "tournaments/studies/discover/forcing.h"
#include "tournaments/studies/discover/survey.h"

static bool is_listed(const spar_searcher *search, int move, const spar_tag_list *tags) {
    return spar_move_is_listed(&search->vocabulary.moves[move], tags);
}

static bool is_first_step(const spar_searcher *search, int move) {
    return search->facts[move].counter != SPAR_NONE;
}

/* Where a game has plans, those have taken both steps into account already. */
static bool has_two_steps(const spar_searcher *search, const spar_tag_list *tags) {
    bool has[2] = {false, false};
    for (int move = 0; move < search->vocabulary.move_count; move++) {
        has[is_first_step(search, move)] |= is_listed(search, move, tags);
    }
    return has[0] && has[1] && !spar_has_listed_plan(&search->vocabulary, tags);
}

static void insert(spar_strategy *strategy, int place, spar_strategy_rule rule) {
    spar_edit edit = {SPAR_NONE};
    spar_edit_insert(&edit, place, &rule);
    if (spar_edit_fits(&edit, strategy)) {
        spar_edit_apply(&edit, strategy);
    }
}

static void drop_follow_ups(const spar_searcher *search, const spar_tag_list *tags,
                            spar_strategy *strategy) {
    int kept = 0;
    for (int i = 0; i < strategy->count; i++) {
        int move = strategy->rules[i].intent.move;
        if (!is_listed(search, move, tags) || is_first_step(search, move)) {
            strategy->rules[kept++] = strategy->rules[i];
        }
    }
    strategy->count = kept;
}

/* Each goes after the last rule of its move's family, or else first. */
static void add_follow_ups(const spar_searcher *search, const spar_tag_list *tags,
                           spar_strategy *strategy) {
    const spar_move *moves = search->vocabulary.moves;
    for (int move = 0; move < search->vocabulary.move_count; move++) {
        if (!is_listed(search, move, tags) || is_first_step(search, move)) {
            continue;
        }
        int place = strategy->count;
        while (place > 0 &&
               moves[strategy->rules[place - 1].intent.move].family != moves[move].family) {
            place--;
        }
        insert(strategy, place, spar_plain_rule((spar_intent){move, SPAR_ANY_TARGET}));
    }
}

void spar_force_gently(const spar_lineage *lineage, const spar_tag_list *tags, double wait,
                       spar_strategy *to) {
    const spar_searcher *search = &lineage->search;
    spar_force(search, &lineage->best, tags, 0, to);
    spar_test is_time = spar_bound_test(search->vocabulary.ticks_feature, AT_LEAST,
                                        floor(wait * lineage->usual_ticks));
    for (int i = 0; wait > 0 && i < to->count - lineage->best.count; i++) {
        spar_rule_add_test(&to->rules[i], is_time);
    }
    if (has_two_steps(search, tags)) {
        drop_follow_ups(search, tags, to);
        add_follow_ups(search, tags, to);
    }
}

spar_contrast spar_follow_up_gain(spar_lineage *lineage, const spar_strategy *strategy,
                                  const spar_tag_list *tags, int matches) {
    spar_searcher *search = &lineage->search;
    if (!has_two_steps(search, tags)) {
        return (spar_contrast){0};
    }
    SPAR_AUTO_FREE spar_strategy *both = spar_new(2, sizeof *both);
    for (int i = 0; i < 2; i++) {
        spar_strategy_copy(&both[i], strategy);
        drop_follow_ups(search, tags, &both[i]);
        /* Or it would follow up by default, where no rule fires. */
        insert(&both[i], both[i].count,
               spar_plain_rule((spar_intent){spar_survey_passing_move(search), SPAR_ANY_TARGET}));
    }
    add_follow_ups(search, tags, &both[0]);
    spar_objective table = spar_lineage_table(lineage, *tags);
    return spar_contrast_play(search, &both[0], &both[1], &table,
                              spar_budget_new(search, matches, INFINITY));
}
