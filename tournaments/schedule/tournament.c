#include "tournaments/schedule/tournament.h"

#include "core/match.h"
#include "core/text.h"
#include "tournaments/system/system.h"

bool spar_tournament_finish(spar_tournament *tournament, spar_error *error) {
    int64_t pairings = 0;
    for (int v = 0; v < tournament->variant_count; v++) {
        spar_variant *variant = &tournament->variants[v];
        variant->number = v;
        variant->first_lineup = tournament->per_seed;
        tournament->per_seed += spar_schedule_size(&variant->schedule);
        for (int i = 0; i < variant->schedule.agents; i++) {
            spar_entrant *entrant = &variant->entrants[i];
            entrant->number = tournament->entrant_count++;
            if (entrant->identity >= tournament->identity_count) {
                tournament->identity_count = entrant->identity + 1;
            }
        }
        if (spar_record_size(variant->rules) > tournament->record_size) {
            tournament->record_size = spar_record_size(variant->rules);
        }
        pairings += (int64_t)variant->schedule.agents * variant->schedule.agents;
    }
    if (pairings > SPAR_MAX_PAIRINGS) {
        return SPAR_FAIL(error, "variants times agents squared is over the limit of %d",
                         SPAR_MAX_PAIRINGS);
    }
    return tournament->per_seed <= SPAR_MAX_LINEUPS ||
           SPAR_FAIL(error, "more than the limit of %d matches a seed", SPAR_MAX_LINEUPS);
}

void spar_tournament_free(spar_tournament *tournament) {
    for (int v = 0; v < tournament->variant_count; v++) {
        spar_variant *variant = &tournament->variants[v];
        for (int i = 0; i < variant->schedule.agents; i++) {
            spar_agent_free(variant->entrants[i].agent);
        }
        spar_rules_free(variant->rules);
    }
    json_decref(tournament->judging);
    spar_pool_free(&tournament->pool);
    *tournament = (spar_tournament){0};
}

void spar_tournament_fixture(const spar_tournament *tournament, int64_t id, spar_fixture *fixture) {
    int64_t place = id % tournament->per_seed;
    int low = 0;
    for (int high = tournament->variant_count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(tournament->variants[middle].first_lineup <= place ? &low : &high) = middle;
    }
    const spar_variant *variant = &tournament->variants[low];
    int lineup = (int)(place - variant->first_lineup);
    fixture->id = id;
    fixture->seed_index = id / tournament->per_seed;
    fixture->seed = tournament->first_seed + (uint64_t)fixture->seed_index;
    fixture->variant = variant;
    fixture->is_drawn = variant->schedule.kind == SPAR_SAMPLED;
    fixture->ends_group = (lineup + 1) % variant->schedule.rotations == 0;
    fixture->ends_seed = place + 1 == tournament->per_seed;
    spar_schedule_lineup(&variant->schedule, fixture->seed, lineup, fixture->agents);
}

const char *spar_fixture_opponents(const spar_fixture *fixture, int seat, spar_text *room) {
    int seats = fixture->variant->schedule.seats;
    if (seats < 3) {
        return seats == 1 ? "-" : spar_fixture_entrant(fixture, !seat)->name;
    }
    spar_text_clear(room);
    for (int other = 0; other < seats; other++) {
        if (other != seat) {
            spar_text_add(room, "%s%s", room->length ? "|" : "",
                          spar_fixture_entrant(fixture, other)->name);
        }
    }
    return spar_need(room->failed ? NULL : room->data);
}
