#include "tournaments/report/findings.h"

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/report/finder.h"
#include "tournaments/util/format.h"

enum { STALL_PERCENT = 10 };

static void find_in_sample(spar_finder *self, const json_t *sample) {
    int64_t matches = spar_json_get_integer(sample, "matches");
    int64_t stalls = spar_json_get_integer(sample, "stalls");
    spar_text text = {0};
    if (stalls && 100 * stalls >= STALL_PERCENT * matches) {
        spar_text_add(&text, "%s of %s matches ran into the time limit.",
                      spar_format_count(stalls).text, spar_format_count(matches).text);
        spar_finder_say(self, &text);
    }
    spar_error end;
    spar_error_set(&end, " in %s matches.", spar_format_count(matches).text);
    spar_finder_say_names(self, "No agent used ", json_object_get(sample, "unused"), "or",
                          end.message);
}

json_t *spar_report_findings(const spar_results *results, const json_t *sample) {
    const spar_tournament *tournament = results->tournament;
    spar_finder self = spar_finder_begin(results);
    spar_find_cycle(&self);
    if (tournament->variant_count > 1) {
        if (spar_find_swing(&self)) {
            spar_find_most_even(&self);
        }
        spar_find_ruler(&self);
    } else if (!tournament->has_sprt) {
        spar_find_leader(&self, &tournament->variants[0]);
    }
    spar_find_edge(&self, true);
    bool has_edge = spar_find_edge(&self, false);
    if (tournament->variant_count == 1 && spar_is_imported(tournament->variants)) {
        spar_find_fitted_edge(&self, tournament->variants);
    }
    find_in_sample(&self, sample);
    if (tournament->variant_count == 1) {
        spar_find_hopeless(&self, &tournament->variants[0]);
    }
    if (tournament->variant_count == 1 && !has_edge) {
        spar_find_even_seats(&self, &tournament->variants[0]);
    }
    return self.findings;
}
