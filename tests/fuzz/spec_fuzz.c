/* An agent that is built from its own description, as a replay builds it, is the same agent. */
#include "core/util/json.h"
#include "tests/fuzz/fuzz.h"

/* A random spec must not load or name a file. An escape could spell any of the other marks. */
static bool could_name_file(const char *spec) {
    return strpbrk(spec, "/@") || strcasestr(spec, ".so") || strcasestr(spec, ".json") ||
           strstr(spec, "\\u") || strstr(spec, "external");
}

static void check_description(const spar_agent *agent) {
    json_t *first = spar_agent_describe(agent);
    json_t *spec = json_copy(first);
    json_object_del(spec, "fingerprint");
    json_object_del(spec, "files");
    spar_error error;
    spar_agent *again = spar_agent_build(agent->rules, spec, ".", &error);
    MUST(again);
    json_t *second = spar_agent_describe(again);
    MUST(spar_json_same(first, second));
    spar_agent_free(again);
    json_decref(first);
    json_decref(second);
    json_decref(spec);
}

bool fuzz_one(const spar_text *input) {
    if (could_name_file(input->data)) {
        return false;
    }
    spar_error error = {""};
    spar_agent *agent = spar_agent_new(fuzz_tournament()->variants[0].rules, input->data, &error);
    if (!agent) {
        return fuzz_refused(&error);
    }
    check_description(agent);
    spar_agent_free(agent);
    return true;
}
