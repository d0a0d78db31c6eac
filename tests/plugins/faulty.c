/* A random agent that misbehaves on request, to prove the runner's guards and the agent checks. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <spar/agent.h>

#define FAULTS                                                                                     \
    "none|segfault|abort|overflow|hang|illegal|exit|search_forever|recurse_through_game|"          \
    "crash_once|corrupt|print|spawn|wait|clock|carry|shared|over_budget|pointer|reused|glutton|"   \
    "scratch|settings|table|leak|busy|late|needs_file|assert|rand|deep|heap|mutex|endgame"

typedef enum fault {
    NONE,
    SEGFAULT,
    ABORT,
    OVERFLOW,
    HANG,
    ILLEGAL,
    EXIT,
    SEARCH_FOREVER,
    RECURSE_THROUGH_GAME,
    CRASH_ONCE,
    CORRUPT,
    PRINT,
    SPAWN,
    WAIT,
    CLOCK,
    CARRY,
    SHARED,
    OVER_BUDGET,
    POINTER,
    REUSED,
    GLUTTON,
    SCRATCH,
    SETTINGS,
    TABLE,
    LEAK,
    BUSY,
    LATE,
    NEEDS_FILE,
    ASSERT,
    RAND,
    DEEP,
    HEAP,
    MUTEX,
    ENDGAME
} fault;

typedef struct settings {
    fault fault;
    int one_in;
    bool logs;
    bool needs_trace;
    spar_player *volatile *current; /* Shared, but neither a setting nor a static variable. */
    int calls;
} settings;

typedef struct memory {
    bool is_due;
    const spar_player *owner;
} memory;

static const spar_param options[] = {
    {"fault", SPAR_CHOICE, "none", .choices = FAULTS, .help = "What it does wrong."},
    {"one_in", SPAR_INT, "1", 1, 1000000, .help = "In one match of how many."},
    {"log", SPAR_BOOL, "false", .help = "Add a byte to the file 'started' for each match."},
    {"traced", SPAR_BOOL, "false", .help = "Only while it is traced, as it is for a replay."},
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    *(settings *)data =
        (settings){(fault)spar_setup_choice(setup, "fault"), spar_setup_int(setup, "one_in"),
                   spar_setup_bool(setup, "log"), spar_setup_bool(setup, "traced")};
    if (((settings *)data)->fault == SHARED) {
        ((settings *)data)->current =
            mmap(NULL, 64, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    spar_setup_memory(setup, sizeof(memory),
                      ((settings *)data)->fault == GLUTTON ? SIZE_MAX / 4 : 0);
    spar_setup_budget(setup, 0, 5);
}

static void start(spar_player *player) {
    const settings *own = player->settings;
    *(memory *)player->memory =
        (memory){own->fault == RAND || spar_rng_below(&player->rng, own->one_in) == 0, player};
    if (own->fault == REUSED && player->resource) {
        abort();
    }
    player->resource = player;
    int log = own->logs ? open("started", O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
    if (log >= 0 && (write(log, ".", 1) != 1 || close(log) != 0)) {
        abort();
    }
}

static void try_action(spar_player *player) {
    spar_player_sample(player, player->scratch);
    spar_state_apply(player->rules, player->scratch, player->legal[0], NULL);
}

static int descend(spar_player *player, const volatile char *above, bool through_game) {
    volatile char frame[64] = {above[0]};
    if (through_game) {
        try_action(player);
    }
    return frame[0] ? descend(player, frame, through_game) + frame[1] : 0;
}

static void nap(void) {
    nanosleep(&(struct timespec){0, 1000000}, NULL);
}

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void leak(void) {
    enum { BYTES = 256 << 10 };
    static _Thread_local void *volatile last;
    last = malloc(BYTES);
    if (last) {
        memset(last, 1, BYTES);
    }
}

static void disrupt(spar_player *player, fault what) {
    switch (what) {
    case SEGFAULT:
        raise(SIGSEGV);
        break;
    case CRASH_ONCE:
        if (open("crashed", O_WRONLY | O_CREAT | O_EXCL, 0666) < 0) {
            break;
        }
        /* fall through */
    case ABORT:
        abort();
    case OVERFLOW:
    case RECURSE_THROUGH_GAME:
        descend(player, "x", what == RECURSE_THROUGH_GAME);
        break;
    case SPAWN:
        fork();
        /* fall through */
    case HANG:
    case WAIT:
        while (what != WAIT || access("go", F_OK) != 0) {
            nap();
        }
        break;
    case EXIT:
        exit(0);
    case SEARCH_FOREVER:
    case OVER_BUDGET:
        for (volatile int steps = 0; steps < 6; steps += what == OVER_BUDGET) {
            try_action(player);
        }
        break;
    case CORRUPT:
        /* In pig this is the target. */
        *(int *)player->rules->data = 7;
        break;
    case ASSERT:
        fputs("the heap is \xff\"upside\", down\n", stderr);
        abort();
    case NEEDS_FILE:
        if (access("needed", F_OK) != 0) {
            abort();
        }
        break;
    case LEAK:
        leak();
        break;
    case BUSY:
        for (double end = processor_seconds() + 0.03; processor_seconds() < end;) {
        }
        break;
    case PRINT:
        puts("debug output");
        break;
    default:
        break;
    }
}

__attribute__((noinline)) static int use_stack(void) {
    volatile char room[3 << 20];
    for (size_t i = sizeof room; i > 0; i -= 4096) {
        room[i - 1] = 0;
    }
    return room[4095];
}

static int squares[8];

static volatile int *cell;

static void make_cell(void) {
    cell = malloc(sizeof *cell);
}

static void fill_squares(void) {
    for (int i = 0; i < 8; i++) {
        squares[i] = i * i;
    }
}

/* A number that should be the same whenever this decision comes up, but is not. */
static int drift(spar_player *player, fault what) {
    static _Thread_local int calls;
    static volatile int depth;
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    settings *own = (settings *)player->settings;
    struct timespec now;
    switch (what) {
    case CLOCK:
        clock_gettime(CLOCK_MONOTONIC, &now);
        return (int)(now.tv_nsec / 1009);
    case CARRY:
        return calls++ % 1009;
    case SHARED:
        *own->current = player;
        nap();
        return *own->current != player;
    case SCRATCH:
        /* It is 0 again afterwards, and differs only while two threads are here at once. */
        depth++;
        return --depth != 0;
    case SETTINGS:
        return own->calls++ < 0;
    case TABLE:
        pthread_once(&once, fill_squares);
        return squares[0];
    case HEAP:
        pthread_once(&once, make_cell);
        *cell = player->seat;
        return 0;
    case MUTEX:
        pthread_mutex_lock(&mutex);
        if (!squares[1]) {
            fill_squares();
        }
        pthread_mutex_unlock(&mutex);
        return squares[0];
    case ENDGAME:
        disrupt(player, BUSY);
        return player->view->ticks < 6 ? 0 : drift(player, SCRATCH);
    case RAND:
        return (int)(random() % 1009);
    case DEEP:
        return use_stack();
    case LATE:
        return ++calls > 5000;
    case POINTER:
        return ((memory *)player->memory)->owner != player;
    default:
        return 0;
    }
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    bool is_due = ((memory *)player->memory)->is_due && (player->tracing || !own->needs_trace);
    fault what = is_due ? own->fault : NONE;
    disrupt(player, what);
    int choice = what == RAND ? 0 : spar_rng_below(&player->rng, player->legal_count);
    choice += drift(player, what);
    return what == ILLEGAL ? 99 : player->legal[choice % player->legal_count];
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "faulty",
    .help = "Misbehaves on request. A test agent.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .start = start,
};

SPAR_EXPORT_AGENT(&agent);
