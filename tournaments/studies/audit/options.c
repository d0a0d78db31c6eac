/* The check of the options, and the test of a finding about them from another start. */
#include "tournaments/studies/audit/option_findings.h"
#include "tournaments/studies/discover/climber.h"

#define SURPASSING 0.5 /* Spreads. */
#define VALUING_SHARE 0.84

static spar_contrast measure(spar_lineage *lineage, const spar_strategy *better,
                             const spar_restriction *worse, spar_budget budget) {
    spar_searcher *search = &lineage->search;
    spar_objective table = spar_lineage_table(lineage, worse->tags);
    spar_contrast gain = spar_contrast_play(search, better, &worse->strategy, &table, budget);
    spar_contrast_make_ample(&gain, search, better, &worse->strategy, &table);
    return gain;
}

/* The lineage's best play with the tags. A short search may have made only light use of what is too
 * strong, so it gets a try at more. */
static spar_restriction *favour(spar_lineage *lineage, spar_tag_list tags, spar_budget budget) {
    spar_searcher *search = &lineage->search;
    spar_restriction *self = spar_restriction_new(lineage, &lineage->best, tags, true);
    spar_restriction_adapt(self, lineage, spar_budget_share(search, budget, 0.88));
    const spar_strategy *both[] = {&lineage->best, &self->strategy};
    spar_objective table = spar_lineage_table(lineage, tags);
    if (!spar_searcher_race(search, both, 2, &table, SPAR_RACE_MATURE,
                            spar_budget_share(search, budget, 1))) {
        spar_strategy_copy(&self->strategy, &lineage->best);
    }
    return self;
}

/* Where the other start has not found how to gain by the option, it may just have missed the way.
 * Among rivals that can be tested: the best way to do without, from either start, then adapts to
 * the first start's best alone, and must still lose to it by all that a finding takes. */
static bool withstands_exploit(spar_audit *audit, const spar_hypothesis *hypothesis,
                               const spar_restriction *anew, spar_budget budget,
                               spar_contrast *lead) {
    const spar_restriction *first = hypothesis->context;
    spar_lineage *lineage = audit->independent;
    spar_searcher *search = &lineage->search;
    const spar_strategy *best = &audit->main->best;
    spar_objective duel = {0};
    spar_objective_add(&duel, (spar_policy){best}, 1);
    const spar_strategy *starts[] = {&anew->strategy, &first->strategy};
    SPAR_AUTO_FREE spar_strategy *exploit = spar_new(1, sizeof *exploit);
    spar_strategy_copy(exploit,
                       starts[spar_searcher_race(search, starts, 2, &duel, SPAR_RACE_OPEN,
                                                 spar_budget_share(search, budget, 0.08))]);
    spar_best_respond(search, exploit, &(spar_climb){&duel, starts, 2},
                      spar_budget_share(search, budget, 0.88));
    duel.required = first->tags;
    *lead = spar_contrast_play(search, best, exploit, &duel, spar_budget_share(search, budget, 1));
    spar_contrast_make_ample(lead, search, best, exploit, &duel);
    return spar_figure_mean(&lead->gain) >= hypothesis->kind->notable;
}

/* The other start must gain by the option too, or the first has only a habit that a ban breaks. But
 * it seldom finds the option's full strength. So the figure is the lead of the first start's best
 * over the better of two ways to do without: the other start's, and the first taken further. */
static spar_contrast recheck_strength(spar_audit *audit, const spar_hypothesis *hypothesis) {
    const spar_restriction *first = hypothesis->context;
    spar_lineage *lineage = audit->independent;
    spar_searcher *search = &lineage->search;
    spar_budget budget = spar_audit_budget(audit, search);
    SPAR_AUTO_FREE spar_restriction *favoured =
        favour(lineage, first->tags, spar_budget_share(search, budget, 0.28));
    SPAR_AUTO_FREE spar_restriction *anew =
        spar_restriction_new(lineage, &favoured->strategy, first->tags, false);
    spar_restriction_adapt(anew, lineage, spar_budget_share(search, budget, 0.42));
    spar_contrast own =
        measure(lineage, &favoured->strategy, anew, spar_budget_share(search, budget, 0.25));
    if (!(spar_figure_estimate(&own.gain, SPAR_Z95).low > hypothesis->kind->harmless / 2)) {
        spar_contrast lead;
        return spar_audit_is_contest(audit) &&
                       withstands_exploit(audit, hypothesis, anew, budget, &lead)
                   ? lead
                   : own;
    }
    SPAR_AUTO_FREE spar_restriction *further = spar_new(1, sizeof *further);
    *further = *first;
    spar_restriction_adapt(further, lineage, spar_budget_share(search, budget, 0.6));
    const spar_strategy *both[] = {&anew->strategy, &further->strategy};
    int winner = spar_searcher_race(search, both, 2, &lineage->table, SPAR_RACE_MATURE,
                                    spar_budget_share(search, budget, 0.3));
    return measure(lineage, &audit->main->best, winner ? further : anew,
                   spar_budget_share(search, budget, 0.7));
}

/* The play that has to use it always gets its chance to adapt. */
static spar_contrast recheck_weakness(spar_audit *audit, spar_tag_list tags) {
    enum { LOOK_MATCHES = 200 };
    spar_lineage *lineage = audit->independent;
    spar_searcher *search = &lineage->search;
    spar_budget budget = spar_audit_budget(audit, search);
    spar_objective table = spar_lineage_table(lineage, tags);
    spar_contrast look = spar_contrast_play(
        search, &lineage->best, &lineage->best, &table,
        spar_budget_at_most(spar_budget_share(search, budget, 0.03), LOOK_MATCHES));
    SPAR_AUTO_FREE spar_restriction *barred =
        spar_restriction_new(lineage, &lineage->best, tags, false);
    if (spar_contrast_used(&look, 0) >= 0.5) {
        spar_restriction_adapt(barred, lineage, spar_budget_share(search, budget, 0.4));
    }
    SPAR_AUTO_FREE spar_restriction *forced =
        spar_restriction_new(lineage, &lineage->best, tags, true);
    spar_restriction_adapt(forced, lineage, spar_budget_share(search, budget, 0.8));
    return measure(lineage, &barred->strategy, forced, spar_budget_share(search, budget, 0.7));
}

spar_figure spar_options_recheck(spar_audit *audit, spar_hypothesis *hypothesis) {
    const spar_restriction *first = hypothesis->context;
    bool is_weak = hypothesis->is_for_want;
    spar_contrast again =
        is_weak ? recheck_weakness(audit, hypothesis->tags) : recheck_strength(audit, hypothesis);
    spar_findings_show(audit, hypothesis, &audit->main->best, &first->strategy);
    hypothesis->script = spar_lineage_write(audit, audit->main, &first->strategy, hypothesis->run);
    return spar_contrast_used(&again, is_weak) >= 0.5 ? again.gain : (spar_figure){0};
}

void spar_audit_watch_options(spar_audit *audit) {
    if (!audit->self_play) {
        return;
    }
    spar_figure ticks = spar_query_mean((spar_query){audit->self_play, SPAR_READ_TICKS});
    spar_lineage *both[] = {audit->main, audit->independent};
    for (int i = 0; i < SPAR_COUNT(both) && both[i] && spar_figure_exists(&ticks); i++) {
        both[i]->usual_ticks = spar_figure_mean(&ticks);
    }
    const spar_offers *offers = spar_offers_watch(audit, audit->self_play, audit->slice_end);
    audit->options = spar_take(&audit->arena, (size_t)offers->count, sizeof *audit->options);
    for (int tag = 0; tag < offers->count; tag++) {
        audit->options[tag] = (spar_option){
            spar_rules_name(spar_audit_rules(audit), SPAR_TAGS, tag), tag, offers->tags[tag],
            .is_staple = audit->design.is_staple[tag], .is_junk = audit->design.is_junk[tag]};
    }
}

/* The restricted play that most surely beats the best by more than a margin, or NULL. */
static const spar_restriction *find_surpassing(const spar_audit *audit, double margin) {
    const spar_restriction *found = NULL;
    for (int tag = 0; tag < spar_audit_option_count(audit); tag++) {
        const spar_restriction *both[] = {audit->options[tag].barred, audit->options[tag].forced};
        for (int i = 0; i < SPAR_COUNT(both); i++) {
            double lead = both[i] ? -spar_figure_estimate(&both[i]->loss.gain, SPAR_Z95).high : 0;
            if (lead > margin) {
                margin = lead;
                found = both[i];
            }
        }
    }
    return found;
}

/* Among rivals, a restricted play that beats the best has found how to exploit the table. So it is
 * a better best response than the last one, and limits the verdicts as that would. */
static void update_response(spar_audit *audit) {
    spar_lineage *lineage = audit->main;
    const spar_restriction *better =
        find_surpassing(audit, fmax(0, spar_figure_mean(&lineage->response.gain)));
    if (better) {
        lineage->response =
            spar_contrast_play(&lineage->search, &better->strategy, &lineage->best, &lineage->table,
                               spar_contrast_enough(&lineage->search));
    }
}

void spar_audit_options(spar_audit *audit) {
    if (!audit->options) {
        return;
    }
    int count = spar_audit_option_count(audit);
    spar_searcher *search = &audit->main->search;
    spar_budget budget = spar_audit_budget(audit, search);
    spar_budget valuing = spar_budget_share(search, budget, VALUING_SHARE);
    spar_options_screen(audit->main, audit->options, count, valuing);
    spar_options_infer_basics(audit, valuing);
    spar_options_adapt(audit->main, audit->options, count, valuing);
    if (!audit->options[count - 1].barred) {
        json_array_append_new(audit->gaps, json_string("it did not get to every option"));
    }
    if (spar_audit_is_contest(audit)) {
        update_response(audit);
    } else if (find_surpassing(audit, SURPASSING * spar_audit_spread(audit) +
                                          spar_lineage_response_gain(audit->main).value)) {
        audit->weakness =
            "play under a restriction did far better than the best that had been found, so the "
            "search had not settled. A longer audit would help";
        return;
    }
    spar_options_infer_staples(audit, spar_budget_share(search, budget, 0.15));
    spar_options_propose_strong(audit, spar_budget_share(search, budget, 0.35));
    spar_options_propose_weak(audit, spar_budget_share(search, budget, 1));
}
