/* A discovery's page: its record, and a match of each strategy to watch. */
#include "core/util/json.h"
#include "tournaments/analysis/scoring.h"
#include "tournaments/replay/replay_builder.h"
#include "tournaments/report/report.h"
#include "tournaments/studies/discover/discovery.h"
#include "tournaments/util/format.h"

enum { REPLAY_BYTES = 600000, SEED = 1 };

/* From the very script that was written. NULL for a rank that is not shown. */
static spar_agent *build_agent(const spar_discovery *self, int rank) {
    if (rank >= arrlen(self->rows)) {
        return NULL;
    }
    json_auto_t *spec = spar_need(json_pack("{ss,ss,s{so}}", "name", self->rows[rank].name, "type",
                                            SPAR_SCRIPT_TYPE, "options", SPAR_SCRIPT_OPTION,
                                            spar_discovery_script(self, rank)));
    spar_agent *agent = spar_agent_build_unchecked(self->request.variant->scenarios[0].rules, spec,
                                                   ".", SPAR_IGNORED);
    return agent;
}

/* It meets the agent that it was to beat, or else the best other strategy, or else itself. */
static json_t *play_one(const spar_discovery *self, int rank, spar_replay_builder *builder) {
    spar_agent *own = build_agent(self, rank);
    spar_agent *other =
        spar_variant_is_contest(self->request.variant) ? build_agent(self, !rank) : NULL;
    const spar_agent *opponent = other ? other : own;
    /* Starting a user's program once more may have effects that they did not ask for. */
    if (self->request.against.name && !spar_agent_is_external(self->request.against.agents[0])) {
        opponent = self->request.against.agents[0];
    }
    json_t *replay = NULL;
    if (own && builder->seconds > 0) {
        spar_match_view view = {own->rules, {own}, SEED};
        for (int seat = 1; seat < own->rules->seats; seat++) {
            view.agents[seat] = opponent;
        }
        replay = spar_replay_builder_play(builder, view);
    }
    spar_agent_free(own);
    spar_agent_free(other);
    return replay;
}

/* With no discovery at hand, no match is played, and the kept replays are shown. */
bool spar_discovery_page(const spar_study *study, json_t *data) {
    const spar_discovery *self = study->state;
    const char *folder = study->folder.path.text;
    json_auto_t *kept = self ? NULL : spar_replays_load(folder);
    json_auto_t *matches = spar_need(json_object());
    spar_replay_builder builder = {.bytes = REPLAY_BYTES};
    if (self) {
        builder.seconds =
            spar_replay_builder_seconds(spar_report_allowance(study->status, self->seconds));
        builder.move_timeout = self->request.subject.move_timeout;
    }
    size_t rank;
    json_t *strategy;
    json_array_foreach(json_object_get(data, "strategies"), rank, strategy) {
        const char *name = spar_json_get_string(strategy, "name");
        json_t *replay =
            self ? play_one(self, (int)rank, &builder) : json_incref(json_object_get(kept, name));
        json_object_set_new(strategy, "replay", replay);
        json_object_set(matches, name, strategy);
    }
    spar_formatted title = spar_format("Strategies for %s", spar_json_get_string(data, "game"));
    bool ok = (!self || spar_replays_save(folder, matches, study->error)) &&
              spar_study_write_page(study, title.text, data);
    return ok;
}
