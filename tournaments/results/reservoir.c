#include "tournaments/results/reservoir.h"

#include "tournaments/util/system.h"

/* A sweep over agents' options can have thousands of them. */
enum { MANY_AGENTS = 256, SAMPLED_OF_MANY = 2 };

void spar_reservoirs_init(spar_reservoirs *all, const spar_tournament *tournament,
                          spar_arena *arena) {
    int count = tournament->identity_count;
    int capacity = count > MANY_AGENTS ? SAMPLED_OF_MANY : SPAR_MOST_SAMPLED;
    *all = (spar_reservoirs){NULL, capacity, tournament->record_size, arena};
    all->agents = spar_take(all->arena, (size_t)count, sizeof *all->agents);
    for (int i = 0; i < count; i++) {
        all->agents[i].first_fault.id = all->agents[i].last_fault.id = SPAR_NO_MATCH;
    }
}

/* The nth row should be kept with the chance capacity / n. Drawing the gap to the next one that is
 * kept leaves the rows between nothing to do. */
static void keep(spar_reservoirs *all, spar_reservoir *own, const spar_fixture *fixture,
                 const spar_record *record) {
    uint64_t random = spar_hash(&fixture->id, sizeof fixture->id, (uint64_t)(own - all->agents));
    if (!own->rows) {
        own->rows = spar_take(all->arena, (size_t)all->capacity, sizeof *own->rows);
    }
    spar_sampled_row *row = &own->rows[random % (uint64_t)all->capacity];
    if (own->count < all->capacity) {
        row = &own->rows[own->count++];
        row->record = spar_take(all->arena, 1, all->record_size);
    }
    row->id = fixture->id;
    row->is_checked = false;
    spar_record_copy(fixture->variant->rules, row->record, record);
    uint64_t mean_gap = (uint64_t)(own->seen / all->capacity);
    own->next_kept = own->seen + 1 + (int64_t)((random >> 8) % (2 * mean_gap + 1));
}

void spar_reservoirs_add(spar_reservoirs *all, const spar_fixture *fixture,
                         const spar_record *record) {
    if (record->ending == SPAR_END_FORFEIT && !spar_is_imported(fixture->variant)) {
        int seat = spar_record_culprit(record);
        if (seat != SPAR_NOBODY) {
            spar_reservoir *own = &all->agents[spar_fixture_entrant(fixture, seat)->identity];
            own->last_fault = (spar_sampled_fault){
                fixture->id, spar_record_seat(record, seat)->status == SPAR_TIMEOUT};
            if (own->first_fault.id == SPAR_NO_MATCH) {
                own->first_fault = own->last_fault;
            }
        }
    }
    for (int seat = 0; record->ending >= 0 && seat < record->seats; seat++) {
        spar_reservoir *own = &all->agents[spar_fixture_entrant(fixture, seat)->identity];
        /* An engine's own bot has played, though spar saw none of its decisions. */
        bool has_played = spar_record_seat(record, seat)->decisions ||
                          spar_rules_are_external(fixture->variant->rules);
        if (has_played && ++own->seen >= own->next_kept) {
            keep(all, own, fixture, record);
        }
    }
}
