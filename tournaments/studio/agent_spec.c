/* Which agents the page may name. A spec is taken apart by the parser that the command will use, so
 * that both find the same paths in it. */
#include "core/params/param_value.h"
#include "core/player/spec.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/studio/studio.h"
#include "tournaments/util/system.h"

enum { LONGEST_SPEC = 1000 };

static bool refuse(spar_request *request, const char *spec, const char *what) {
    request->status = SPAR_HTTP_FORBIDDEN;
    return SPAR_FAIL(&request->error, "%.60s: an agent %s belongs in a file. Name that as @FILE",
                     spec, what);
}

static bool check_word(const spar_studio *studio, spar_request *request, const char *word,
                       const char *folder) {
    spar_path path = spar_path_join(folder, word);
    bool is_path = strchr(word, '/') || spar_path_is_file(path.text);
    return !is_path || spar_studio_allows(studio, request, path.text);
}

/* A command would run a program that is in none of the folders, and JSON could hide a path. */
static bool check_parts(const spar_studio *studio, spar_request *request, json_t *value,
                        const char *folder) {
    const char *text = json_string_value(value);
    if (*text == '@') {
        return spar_studio_allows(studio, request, spar_path_join(folder, text + 1).text);
    }
    if (text[strspn(text, " \t\r\n")] == '{') {
        return refuse(request, text, "in JSON");
    }
    SPAR_AUTO(spar_spec_free) spar_spec spec;
    bool ok = spar_spec_read(value, folder, &spec, &request->error) &&
              check_word(studio, request, json_string_value(spec.type), folder);
    SPAR_EACH_MEMBER(spec.options, key, option) {
        const char *word = json_string_value(option);
        ok =
            ok &&
            (strcmp(key, SPAR_COMMAND_OPTION) != 0 || refuse(request, text, "with a command")) &&
            (!word[strcspn(word, "\"[]{}\\")] || refuse(request, text, "with JSON in an option")) &&
            check_word(studio, request, word, folder);
    }
    return ok;
}

/* Where a file's name has the marks of a spec, the command must not read them as such. */
static json_t *name_file(const char *name) {
    if (!strchr(name, ':') && !strchr("@{ \t\r\n", *name) && !spar_string_ends(name, " ")) {
        return spar_need(json_string(name));
    }
    json_auto_t *object = spar_need(json_pack("{ss}", "type", name));
    spar_auto_text text = {0};
    spar_json_write(object, JSON_COMPACT, &text);
    return spar_need(json_string(spar_text_string(&text)));
}

json_t *spar_studio_spec(const spar_studio *studio, spar_request *request, const json_t *value,
                         const char *folder) {
    const char *text = NULL;
    if (!spar_json_string(value, &text, &request->error)) {
        spar_error_locate(&request->error, "an agent");
        return NULL;
    }
    if (strlen(text) > LONGEST_SPEC) {
        refuse(request, text, "with so long a spec");
        return NULL;
    }
    spar_path whole = spar_path_join(folder, text);
    if (spar_path_is_file(whole.text)) {
        return spar_studio_allows(studio, request, whole.text) ? name_file(text) : NULL;
    }
    json_auto_t *spec = spar_need(json_string(text));
    return check_parts(studio, request, spec, folder) ? json_incref(spec) : NULL;
}
