#include "tournaments/runner/statics.h"

#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tournaments/system/system.h"

/* The writable pages of the program, or of one plug-in. */
typedef struct region {
    uintptr_t start;
    uintptr_t end;
    spar_culprits owners; /* Those whose code is in the same file. */
    volatile sig_atomic_t is_open;
} region;

typedef struct trap {
    region regions[SPAR_MAX_SEATS + 1];
    int region_count;
    const spar_pulse *pulse;
    volatile spar_culprits culprits;
    struct sigaction before;

    int seats;
    const spar_agent *agents[SPAR_MAX_SEATS];
    uint64_t settings[SPAR_MAX_SEATS];
} trap;

/* A signal handler takes no context. It is on the heap, since this pointer becomes read-only. */
static trap *watched;

typedef struct search {
    uintptr_t code;
    region found;
} search;

static int find_region(struct dl_phdr_info *file, size_t size, void *context) {
    search *self = context;
    bool has_code = false;
    region data = {0};
    uintptr_t constants_end = 0;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        uintptr_t start = file->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_GNU_RELRO) {
            constants_end = start + part->p_memsz;
        } else if (part->p_type == PT_LOAD && (part->p_flags & PF_W)) {
            data = (region){start, start + part->p_memsz};
        } else if (part->p_type == PT_LOAD) {
            has_code |= self->code - start < part->p_memsz;
        }
    }
    if (has_code) {
        uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
        uintptr_t start = constants_end > data.start ? constants_end : data.start;
        self->found = (region){start / page * page, (data.end + page - 1) / page * page};
    }
    return has_code;
}

static void add_owner(uintptr_t code, spar_culprits owner) {
    search where = {code};
    /* A sanitizer keeps its own books among the variables, and writes to them all the time. */
#ifndef SPAR_SANITIZED
    dl_iterate_phdr(find_region, &where);
#else
    (void)find_region;
#endif
    if (where.found.start >= where.found.end) {
        return;
    }
    region *own = watched->regions;
    while (own < watched->regions + watched->region_count && own->start != where.found.start) {
        own++;
    }
    if (own == watched->regions + watched->region_count) {
        *own = where.found;
        own->is_open = true;
        watched->region_count++;
    }
    own->owners |= owner;
}

static void set_open(region *own, bool is_open) {
    own->is_open = is_open;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
    mprotect((void *)own->start, own->end - own->start, PROT_READ | (is_open ? PROT_WRITE : 0));
}

static void on_segfault(int number, siginfo_t *info, void *context) {
    for (region *own = watched->regions; own < watched->regions + watched->region_count; own++) {
        if (!own->is_open && (uintptr_t)info->si_addr - own->start < own->end - own->start) {
            int seat = watched->pulse->seat;
            spar_culprits mover = seat == SPAR_NOBODY ? 0 : own->owners & UINT32_C(1) << seat;
            /* A search calls the game, whose variables are then written in the agent's time. */
            watched->culprits |= mover ? mover : own->owners & SPAR_GAME_CULPRIT;
            set_open(own, true);
            return;
        }
    }
    sigaction(SIGSEGV, &watched->before, NULL);
    raise(SIGSEGV);
}

void spar_statics_watch(const spar_match *match, const spar_pulse *pulse) {
    const spar_rules *rules = match->rules;
    watched = spar_new(1, sizeof *watched);
    watched->pulse = pulse;
    watched->seats = rules->seats;
    add_owner((uintptr_t)spar_rules_inner(rules)->entry->table.apply, SPAR_GAME_CULPRIT);
    for (int seat = 0; seat < rules->seats; seat++) {
        const spar_agent *agent = spar_player_inner(match->players[seat])->agent;
        watched->agents[seat] = agent;
        watched->settings[seat] = spar_pool_hash(&agent->pool);
        add_owner((uintptr_t)agent->type.table.act, UINT32_C(1) << seat);
    }
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_segfault, .sa_flags = SA_SIGINFO},
              &watched->before);
    spar_statics_rearm();
}

void spar_statics_rearm(void) {
    for (int i = 0; watched && i < watched->region_count; i++) {
        if (watched->regions[i].is_open) {
            set_open(&watched->regions[i], false);
        }
    }
}

spar_culprits spar_statics_stop(void) {
    for (int i = 0; i < watched->region_count; i++) {
        set_open(&watched->regions[i], true);
    }
    sigaction(SIGSEGV, &watched->before, NULL);
    /* Where the game writes, the agents that share its file are only seen to call it. */
    spar_culprits culprits =
        watched->culprits & SPAR_GAME_CULPRIT ? SPAR_GAME_CULPRIT : watched->culprits;
    for (int seat = 0; seat < watched->seats; seat++) {
        spar_culprits own = UINT32_C(1) << seat;
        if (spar_pool_hash(&watched->agents[seat]->pool) != watched->settings[seat]) {
            culprits |= own;
        }
        /* What stands for another program in this one is spar's own code. */
        if (spar_agent_is_external(watched->agents[seat])) {
            culprits &= ~own;
        }
    }
    free(watched);
    watched = NULL;
    return culprits;
}
