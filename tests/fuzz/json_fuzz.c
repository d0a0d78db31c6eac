/* The clean-up never changes strict JSON, and what it accepts can be written and read again. */
#include "core/util/json.h"
#include "tests/fuzz/fuzz.h"

bool fuzz_one(const spar_text *input) {
    spar_error error = {""};
    json_t *value = spar_json_parse(input->data, input->length, &error);
    /* jansson lets a zero byte end a number, and we take that for UTF-16. */
    json_t *strict = strlen(input->data) == input->length
                         ? json_loads(input->data, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL)
                         : NULL;
    MUST(!strict || json_equal(strict, value) || strstr(error.message, "nested deeper"));
    json_decref(strict);
    if (!value) {
        return fuzz_refused(&error);
    }
    spar_text text = {0};
    spar_json_write(value, 0, &text);
    json_t *again = spar_json_parse(text.data, text.length, &error);
    MUST(json_equal(value, again));
    json_decref(again);
    json_decref(value);
    spar_text_free(&text);
    return true;
}
