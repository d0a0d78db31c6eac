/* The core runs inside other programs, so running out of memory must come back as an error. The
 * linker sends the core's allocations here, and the address sanitizer finds what is left unfreed.
 */
#include "core/util/json.h"
#include "tests/support/test.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

/* Allocations to go until the one that fails, or 0 for none. */
static _Thread_local long countdown;

static bool fails(void) {
    return countdown > 0 && --countdown == 0;
}

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return fails() ? NULL : __real_realloc(memory, size);
}

/* jansson's reader ignores a failure to double its buffer for a long token, so those are spared. */
static void *allocate_for_jansson(size_t size) {
    bool doubles = size >= 32 && (size & (size - 1)) == 0;
    return doubles ? __real_malloc(size) : __wrap_malloc(size);
}

/* Loads all that a match needs, and adds what came of it. */
static bool load(const char *game, const char *params, const char *spec, spar_text *result,
                 spar_error *error) {
    spar_registry *registry = spar_registry_new(error);
    bool ready = registry && spar_registry_load(registry, PLUGIN_FOLDER "/market.so", error);
    spar_rules *rules = ready ? spar_rules_new(registry, game, params, error) : NULL;
    spar_agent *agent = rules ? spar_agent_new(rules, spec, error) : NULL;
    long left = countdown;
    countdown = 0;
    if (agent) {
        spar_rules_write_params(rules, result);
        spar_json_write(agent->options.values, 0, result);
    }
    spar_agent_free(agent);
    spar_rules_free(rules);
    spar_registry_free(registry);
    countdown = left;
    return agent != NULL;
}

static void fail_each_allocation(const char *game, const char *params, const char *spec) {
    params = test_json(params);
    spar_text expected = {0};
    spar_error error;
    REQUIRE(load(game, params, spec, &expected, &error));
    json_set_alloc_funcs(allocate_for_jansson, free);
    int refusals = 0;
    for (long nth = 1; !countdown; nth++) {
        spar_text result = {0};
        error.message[0] = '\0';
        countdown = nth;
        bool loaded = load(game, params, spec, &result, &error);
        long left = countdown;
        countdown = 0;
        if (loaded) {
            CHECK_TEXT(result.data, expected.data);
        }
        CHECK(loaded || error.message[0]);
        refusals += !loaded;
        spar_text_free(&result);
        countdown = left;
    }
    countdown = 0;
    json_set_alloc_funcs(__real_malloc, free);
    CHECK(refusals > 100);
    spar_text_free(&expected);
}

TEST(any_failed_allocation_while_loading_gives_an_error_or_the_right_result) {
    fail_each_allocation("market", "{`items`: {`apple`: null, `fig.price`: 3}, `seat1.gold`: 4}",
                         "mcts:rollout=gems,ban=fig");
    fail_each_allocation("pig", "{`target`: 5e1}", "hold20:limit=9");
    fail_each_allocation(
        "market", "{}",
        test_json("rival:w=2,personality={`delay`: 1, `options`: {`w`: 1},"
                  "`scores`: [{`plan`: `buy`, `score`: `w`}],"
                  "`rethink`: [{`if`: `gold`}], `otherwise`: [{`plan`: `pass`}]}"));
}
