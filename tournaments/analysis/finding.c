#include "tournaments/analysis/finding.h"

spar_finding *spar_finding_add(spar_finding_list *list, const char *kind, const char *subject,
                               const char *format, ...) {
    spar_finding finding = {.rank = arrlen(list->items) + 1,
                            .kind = kind,
                            .severity = NAN,
                            .value = SPAR_NO_ESTIMATE,
                            .seeds = SPAR_NO_COUNT,
                            .stronger_value = SPAR_NO_ESTIMATE,
                            .match_id = SPAR_NO_COUNT};
    if (subject) {
        finding.subject = spar_need(spar_arena_copy(&list->strings, subject));
    }
    va_list arguments;
    va_start(arguments, format);
    finding.finding = spar_need(spar_arena_format(&list->strings, format, arguments));
    va_end(arguments);
    arrput(list->items, finding);
    return &arrlast(list->items);
}

void spar_finding_list_free(spar_finding_list *list) {
    arrfree(list->items);
    spar_arena_free(&list->strings);
}
