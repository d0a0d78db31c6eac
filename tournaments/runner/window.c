#include "tournaments/runner/window.h"

#include "tournaments/results/timeline.h"
#include "tournaments/system/system.h"

enum { WINDOW_BYTES = 24 << 20, MOST_MACHINES = 32, FEWEST_SLOTS = 256 };

typedef struct slot {
    _Atomic int64_t holds; /* The match's number plus one, set last. Negated while it is lent. */
    spar_record record;
} slot;

static size_t slot_size(size_t record_size) {
    return offsetof(slot, record) + record_size;
}

size_t spar_window_record_size(const spar_window *window, int64_t id) {
    return id < window->followed ? window->followed_size : window->record_size;
}

static slot *slot_of(const spar_window *window, int64_t id) {
    if (id < window->followed) {
        return (slot *)(window->memory + (size_t)window->slots * slot_size(window->record_size) +
                        (size_t)id * slot_size(window->followed_size));
    }
    size_t index = (size_t)(id & (window->slots - 1));
    return (slot *)(window->memory + index * slot_size(window->record_size));
}

spar_window *spar_window_new(const spar_tournament *tournament, int64_t first, int64_t limit,
                             int machines) {
    size_t each = slot_size(tournament->record_size);
    size_t slots = FEWEST_SLOTS;
    size_t times = (size_t)(machines < 1 ? 1 : machines < MOST_MACHINES ? machines : MOST_MACHINES);
    while (2 * slots * each <= times * WINDOW_BYTES) {
        slots *= 2;
    }
    int64_t followed =
        tournament->per_seed *
        spar_tournament_share(tournament, spar_timeline_matches(tournament) / tournament->per_seed);
    size_t followed_size = spar_timeline_record_size(tournament);
    size_t all_slots = slots * each + (size_t)followed * slot_size(followed_size);
    size_t flags = (size_t)tournament->entrant_count + 2 * (size_t)tournament->identity_count;
    size_t size = sizeof(spar_window) + all_slots + flags;
    spar_window *window = spar_shared_new(size);
    window->next = first;
    window->written = first;
    window->fed = window->skip_from = INT64_MAX;
    window->limit = limit;
    window->slots = (int64_t)slots;
    window->record_size = tournament->record_size;
    window->followed = followed;
    window->followed_size = followed_size;
    window->size = size;
    window->withdrawn = (_Atomic bool *)(window->memory + all_slots);
    window->absent = window->withdrawn + tournament->entrant_count;
    window->isolated = window->absent + tournament->identity_count;
    return window;
}

spar_window *spar_window_new_borrower(const spar_tournament *tournament) {
    spar_window *window = spar_window_new(tournament, 0, 0, 1);
    window->borrowed = spar_shared_new((size_t)window->slots * sizeof(int64_t));
    return window;
}

void spar_window_free(spar_window *window) {
    if (window->borrowed) {
        spar_shared_free(window->borrowed, (size_t)window->slots * sizeof(int64_t));
    }
    spar_shared_free(window, window->size);
}

void spar_window_put(spar_window *window, int64_t id, const spar_record *record) {
    slot *place = slot_of(window, id);
    memcpy((char *)place + offsetof(slot, record), record, spar_window_record_size(window, id));
    atomic_store_explicit(&place->holds, id + 1, memory_order_release);
}

spar_record *spar_window_get(const spar_window *window, int64_t id) {
    slot *place = slot_of(window, id);
    return atomic_load_explicit(&place->holds, memory_order_acquire) == id + 1 ? &place->record
                                                                               : NULL;
}

bool spar_window_skips(const spar_window *window, int64_t id, const spar_fixture *fixture) {
    bool skipped = id >= window->skip_from;
    for (int seat = 0; seat < fixture->variant->schedule.seats; seat++) {
        const spar_entrant *entrant = spar_fixture_entrant(fixture, seat);
        skipped |= window->withdrawn[entrant->number] || window->absent[entrant->identity];
    }
    return skipped;
}

bool spar_window_isolates(const spar_window *window, const spar_fixture *fixture) {
    bool isolates = false;
    for (int seat = 0; seat < fixture->variant->schedule.seats; seat++) {
        isolates |= window->isolated[spar_fixture_entrant(fixture, seat)->identity];
    }
    return isolates;
}

void spar_window_lend(spar_window *window, int64_t id) {
    if (!spar_window_get(window, id)) {
        atomic_store_explicit(&slot_of(window, id)->holds, -(id + 1), memory_order_relaxed);
    }
}

void spar_window_reclaim(spar_window *window, int64_t id) {
    if (spar_window_is_lent(window, id)) {
        atomic_store_explicit(&slot_of(window, id)->holds, 0, memory_order_relaxed);
    }
}

bool spar_window_is_lent(const spar_window *window, int64_t id) {
    return atomic_load_explicit(&slot_of(window, id)->holds, memory_order_relaxed) == -(id + 1);
}

/* Since numbers only rise, a followed match comes early enough to get a slot with room. */
void spar_window_borrow(spar_window *window, int64_t first, int64_t count) {
    int64_t limit = window->limit;
    for (int64_t i = 0; i < count; i++) {
        window->borrowed[(limit + i) & (window->slots - 1)] = first + i;
    }
    window->limit = limit + count;
}
