#include "tournaments/config/venues.h"

#include "core/json.h"
#include "core/text.h"
#include "tournaments/config/field.h"
#include "tournaments/config/param_files.h"
#include "tournaments/system/system.h"

typedef struct reading {
    spar_variant *variant;
    const spar_venue_source *source;
    spar_alternatives pool;
    spar_alternatives sides;
    spar_error *error;
} reading;

static bool read_list(const reading *job, const char *key, spar_alternatives *list,
                      spar_labels *labels, spar_pool *pool) {
    const spar_alternative *from = job->source->variant;
    const json_t *owner = json_object_get(from->source, key) ? from->source : job->source->config;
    if (!json_object_get(owner, key)) {
        return true;
    }
    bool ok = spar_alternatives_read_list(list, owner, key, "name|params", &from->params,
                                          job->source->folder, job->error);
    *labels = (spar_labels){spar_take(pool, (size_t)list->count, sizeof(char *)), list->count};
    json_t *taken = spar_need(json_object());
    for (int i = 0; ok && i < list->count; i++) {
        labels->names[i] = spar_need(spar_pool_copy(pool, list->items[i].name));
        ok = spar_name_claim(taken, labels->names[i], job->error) ||
             SPAR_FAIL_AT(job->error, "%s", key);
    }
    json_decref(taken);
    return ok;
}

/* Otherwise a pool would silently undo a sweep or a patch. */
static bool check_pinned(const reading *job, const spar_alternative *entry) {
    const char *path;
    json_t *unused;
    json_object_foreach((json_t *)job->source->pinned, path, unused) {
        json_t *own = json_object_get(entry->params.values, path);
        json_t *kept = json_object_get(job->source->variant->params.values, path);
        if (own != kept && !json_equal(own, kept)) {
            return SPAR_FAIL(job->error,
                             "pool '%s': %s is also set by a variant, the sweep or --set; set it "
                             "in one place",
                             entry->name, path);
        }
    }
    return true;
}

static bool seat_side(spar_params *params, const spar_alternative *side, int seat,
                      spar_error *error) {
    json_t *own = spar_need(json_object());
    spar_text seated = {0};
    bool ok = true;
    const char *path;
    json_t *value;
    json_object_foreach(side->params.values, path, value) {
        ok = ok && (spar_params_shared_path(path) == path ||
                    SPAR_FAIL(error, "%s: a side moves from seat to seat, so write %s", path,
                              spar_params_shared_path(path)));
        spar_text_clear(&seated);
        spar_text_add(&seated, "seat%d.%s", seat, path);
        json_object_set(own, spar_text_string(&seated), value);
    }
    ok = ok && spar_params_apply(params, own, error);
    spar_text_free(&seated);
    json_decref(own);
    return ok || SPAR_FAIL_AT(error, "side '%s'", side->name);
}

static bool same_names(const spar_rules *a, const spar_rules *b, spar_list list) {
    bool same = spar_rules_count(a, list) == spar_rules_count(b, list);
    for (int i = 0; same && i < spar_rules_count(a, list); i++) {
        same = strcmp(spar_rules_name(a, list, i), spar_rules_name(b, list, i)) == 0;
    }
    return same;
}

bool spar_venue_fits(const spar_variant *variant, const spar_venue *venue, spar_error *error) {
    static const spar_list lists[] = {SPAR_METRICS, SPAR_TAGS, SPAR_ENDINGS};
    const char *changed = venue->rules->seats != variant->rules->seats ||
                                  venue->rules->is_cooperative != variant->rules->is_cooperative
                              ? "seat"
                              : NULL;
    for (int i = 0; !changed && i < SPAR_COUNT(lists); i++) {
        changed =
            same_names(variant->rules, venue->rules, lists[i]) ? NULL : spar_list_noun(lists[i]);
    }
    return !changed || SPAR_FAIL(error,
                                 "it changes the game's %ss, so it cannot be judged together with "
                                 "the rest; put that in \"params\" or in a variant",
                                 changed);
}

static bool compile_rules(const reading *job, spar_venue *venue) {
    const spar_compiled *own = spar_rules_inner(job->variant->rules);
    const spar_alternative *from =
        job->pool.count ? &job->pool.items[venue->pool] : job->source->variant;
    spar_params params;
    bool ok = spar_params_copy(&params, &from->params, job->error);
    for (int seat = 0; ok && job->sides.count && seat < own->rules.seats; seat++) {
        ok = seat_side(&params, &job->sides.items[venue->sides[seat]], seat, job->error);
    }
    venue->rules = ok ? spar_params_compile(own->registry, own->entry, &params, job->error) : NULL;
    spar_params_free(&params);
    return venue->rules && spar_venue_fits(job->variant, venue, job->error);
}

static bool compile_venue(const reading *job, spar_venue *venue) {
    const spar_variant *variant = job->variant;
    bool ok = compile_rules(job, venue);
    for (int i = 0; ok && i < variant->schedule.agents; i++) {
        size_t place = (size_t)(variant->entrants[i].identity - job->source->first_identity);
        venue->agents[i] =
            spar_agent_build(venue->rules, json_array_get(job->source->agents, place),
                             job->source->folder, job->error);
        ok = venue->agents[i] || SPAR_FAIL_AT(job->error, "agents[%zu]", place);
    }
    if (!ok && job->sides.count && !spar_string_starts(job->error->message, "side '")) {
        spar_text names = {0};
        for (int seat = 0; seat < variant->schedule.seats; seat++) {
            spar_text_add(&names, "%s'%s'", seat ? ", " : "",
                          variant->sides.names[venue->sides[seat]]);
        }
        spar_error_locate(job->error, "sides %s", spar_text_string(&names));
        spar_text_free(&names);
    }
    if (!ok && job->pool.count) {
        spar_error_locate(job->error, "pool '%s'", variant->pool.names[venue->pool]);
    }
    return ok;
}

bool spar_venues_read(spar_variant *variant, const spar_venue_source *source, spar_pool *pool,
                      spar_error *error) {
    reading job = {variant, source, .sides.is_sparse = true, .error = error};
    bool ok = read_list(&job, "pool", &job.pool, &variant->pool, pool) &&
              read_list(&job, "sides", &job.sides, &variant->sides, pool) &&
              (job.sides.count <= SPAR_MAX_AGENTS ||
               SPAR_FAIL(error, "sides: more than the limit of %d", SPAR_MAX_AGENTS)) &&
              spar_variant_lay_out(variant, pool, error);
    for (int i = 0; ok && i < job.pool.count; i++) {
        ok = check_pinned(&job, &job.pool.items[i]);
    }
    for (int i = 0; ok && variant->venues[0].agents && i < variant->venue_count; i++) {
        ok = compile_venue(&job, &variant->venues[i]);
    }
    spar_alternatives_free(&job.pool);
    spar_alternatives_free(&job.sides);
    return ok;
}
