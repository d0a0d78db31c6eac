#include "tournaments/runner/statics.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/text.h"
#include "tournaments/util/system.h"

/* A sanitizer keeps its own books among the variables, and has a malloc of its own. */
#ifdef SPAR_SANITIZED
enum { CAN_TRAP = false };
#else
enum { CAN_TRAP = true };
#endif

/* The writable pages of the program or of one plug-in, or the heap. */
typedef struct region {
    uintptr_t start;
    uintptr_t end;
    spar_culprits owners; /* Those whose code is in the same file, and for the heap all. */
    volatile sig_atomic_t is_open;

    /* Taking a lock is no sin, if all is as it was once that is given back. */
    volatile spar_culprits locker;
    volatile uint64_t hash_before;
} region;

typedef struct trap {
    region regions[SPAR_MAX_SEATS + 2];
    int region_count;
    const spar_heartbeat *heartbeat;
    volatile spar_culprits culprits;
    struct sigaction before;

    int seats;
    bool is_game_elsewhere;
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
    dl_iterate_phdr(find_region, &where);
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

/* glibc gives each further thread a heap of its own, so only the first thread's is in [heap]. */
static void add_heap(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    region heap = {.owners = UINT32_MAX, .is_open = true};
    for (char line[256]; maps && fgets(line, sizeof line, maps);) {
        if (spar_string_ends(line, " [heap]\n")) {
            char *dash;
            uintptr_t start = strtoull(line, &dash, 16);
            heap.start = heap.start ? heap.start : start;
            heap.end = strtoull(dash + 1, NULL, 16);
        }
    }
    if (maps) {
        fclose(maps);
    }
    bool is_this_threads = (uintptr_t)watched - heap.start < heap.end - heap.start;
    if (heap.start && !is_this_threads) {
        watched->regions[watched->region_count++] = heap;
    }
}

static void *start_of(const region *own) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives addresses as integers. */
    return (void *)own->start;
}

static uint64_t hash_of(const region *own) {
    return spar_hash(start_of(own), own->end - own->start, 0);
}

static void set_open(region *own, bool is_open) {
    own->is_open = is_open;
    mprotect(start_of(own), own->end - own->start, PROT_READ | (is_open ? PROT_WRITE : 0));
}

static void settle_lock(region *own) {
    if (own->locker && hash_of(own) != own->hash_before) {
        watched->culprits |= own->locker;
    }
    own->locker = 0;
}

static bool is_taking_lock(const ucontext_t *context) {
    void *code = NULL;
#if defined(__x86_64__)
    memcpy(&code, &context->uc_mcontext.gregs[REG_RIP], sizeof code);
#elif defined(__aarch64__)
    memcpy(&code, &context->uc_mcontext.pc, sizeof code);
#endif
    Dl_info place;
    return dladdr(code, &place) && place.dli_sname && strstr(place.dli_sname, "pthread_");
}

static void on_segfault(int number, siginfo_t *info, void *context) {
    for (region *own = watched->regions; own < watched->regions + watched->region_count; own++) {
        if (!own->is_open && (uintptr_t)info->si_addr - own->start < own->end - own->start) {
            set_open(own, true);
            int seat = watched->heartbeat->seat;
            spar_culprits mover = seat == SPAR_NOBODY ? 0 : own->owners & UINT32_C(1) << seat;
            /* A search calls the game, whose variables are then written in the agent's time. */
            spar_culprits writer = mover ? mover : own->owners & SPAR_GAME_CULPRIT;
            if (is_taking_lock(context)) {
                own->locker = writer;
                own->hash_before = hash_of(own);
            } else {
                watched->culprits |= writer;
            }
            return;
        }
    }
    sigaction(SIGSEGV, &watched->before, NULL);
    raise(SIGSEGV);
}

void spar_statics_watch(const spar_match *match, const spar_heartbeat *heartbeat) {
    const spar_rules *rules = match->rules;
    watched = spar_new(1, sizeof *watched);
    watched->heartbeat = heartbeat;
    watched->seats = rules->seats;
    watched->is_game_elsewhere =
        spar_rules_are_external(rules) || spar_rules_inner(rules)->entry->source;
    add_owner((uintptr_t)spar_rules_inner(rules)->entry->table.apply, SPAR_GAME_CULPRIT);
    add_heap();
    for (int seat = 0; seat < rules->seats; seat++) {
        const spar_agent *agent = spar_player_inner(match->players[seat])->agent;
        watched->agents[seat] = agent;
        watched->settings[seat] = spar_arena_hash(&agent->arena);
        add_owner((uintptr_t)agent->type.table.act, UINT32_C(1) << seat);
    }
    if (!CAN_TRAP) {
        watched->region_count = 0;
    }
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_segfault, .sa_flags = SA_SIGINFO},
              &watched->before);
    spar_statics_rearm();
}

void spar_statics_rearm(void) {
    for (int i = 0; watched && i < watched->region_count; i++) {
        if (watched->regions[i].is_open) {
            settle_lock(&watched->regions[i]);
            set_open(&watched->regions[i], false);
        }
    }
}

void spar_statics_prepare(void) {
    mallopt(M_MMAP_MAX, 0);
    /* What an agent prints would otherwise be written to a buffer on the heap. */
    setvbuf(stdout, NULL, _IONBF, 0);
}

spar_culprits spar_statics_stop(void) {
    for (int i = 0; i < watched->region_count; i++) {
        settle_lock(&watched->regions[i]);
        set_open(&watched->regions[i], true);
    }
    sigaction(SIGSEGV, &watched->before, NULL);
    /* What stands for an engine in this program is spar's own code, and so is what sets up a
     * thread's interpreter for a Lua game, which cannot reach this memory itself. */
    if (watched->is_game_elsewhere) {
        watched->culprits &= ~SPAR_GAME_CULPRIT;
    }
    /* Where the game writes, the agents that share its file are only seen to call it. */
    spar_culprits culprits =
        watched->culprits & SPAR_GAME_CULPRIT ? SPAR_GAME_CULPRIT : watched->culprits;
    for (int seat = 0; seat < watched->seats; seat++) {
        spar_culprits own = UINT32_C(1) << seat;
        if (spar_arena_hash(&watched->agents[seat]->arena) != watched->settings[seat]) {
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
