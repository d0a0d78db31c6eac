#include "tournaments/report/page.h"

#include <assert.h>
#include <inttypes.h>

#include "core/engine/bundle.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/format.h"

/* core/cmake/assets.cmake writes the definition. */
extern const spar_asset spar_page_assets[];

static const char *const shared[] = {"report/page/theme.css",   "report/viewer/viewer.css",
                                     "report/page/page.js",     "report/viewer/decode.js",
                                     "report/viewer/glide.js",  "report/viewer/icons.js",
                                     "report/viewer/forms.js",  "report/viewer/globe.js",
                                     "report/viewer/legend.js", "report/viewer/stage.js",
                                     "report/viewer/panel.js",  "report/viewer/log.js",
                                     "report/viewer/lead.js",   "report/viewer/controls.js",
                                     "report/viewer/viewer.js", NULL};

static const char *asset_text(const char *name) {
    const spar_asset *asset = spar_page_assets;
    while (asset->path && strcmp(asset->path, name) != 0) {
        asset++;
    }
    assert(asset->path);
    return asset->path ? asset->bytes : "";
}

static void add_assets(spar_text *html, const char *const *names, const char *extension,
                       const char *tag) {
    for (; *names; names++) {
        for (const spar_asset *asset = spar_page_assets; asset->path; asset++) {
            if (spar_string_starts(asset->path, *names) &&
                spar_string_ends(asset->path, extension)) {
                spar_text_add(html, "<%s>\n%s</%s>\n", tag, asset->bytes, tag);
            }
        }
    }
}

static void add_title(spar_text *html, const char *title) {
    for (; *title; title++) {
        if (*title == '<' || *title == '>' || *title == '&') {
            spar_text_add(html, "&#%d;", *title);
        } else {
            spar_text_append(html, title, 1);
        }
    }
}

/* Only a "<" can end a script element or open a comment in it, and JSON has them only in strings.
 */
static void add_data(spar_text *html, const json_t *data) {
    spar_auto_text json = {0};
    spar_json_write(data, JSON_COMPACT, &json);
    html->failed |= json.failed;
    for (const char *at = spar_text_string(&json); *at;) {
        size_t plain = strcspn(at, "<");
        spar_text_append(html, at, plain);
        at += plain;
        if (*at) {
            spar_text_add(html, "\\u003c");
            at++;
        }
    }
}

/* Adds the skeleton up to its next mark, and returns what follows that. */
static const char *add_until(spar_text *html, const char *skeleton, const char *mark) {
    const char *found = strstr(skeleton, mark);
    assert(found);
    spar_text_append(html, skeleton, (size_t)(found - skeleton));
    return found + strlen(mark);
}

void spar_page_add(spar_text *html, const char *title, const char *const *assets,
                   const json_t *data) {
    const char *rest = add_until(html, asset_text("report/page/page.html"), "{{title}}");
    add_title(html, title);
    rest = add_until(html, rest, "<!-- styles -->\n");
    add_assets(html, shared, ".css", "style");
    add_assets(html, assets, ".css", "style");
    rest = add_until(html, rest, "{{data}}");
    add_data(html, data);
    rest = add_until(html, rest, "<!-- scripts -->\n");
    add_assets(html, shared, ".js", "script");
    add_assets(html, assets, ".js", "script");
    spar_text_add(html, "%s", rest);
}

bool spar_page_write(const char *path, const char *title, const char *const *assets,
                     const json_t *data, spar_error *error) {
    spar_text html = {0};
    spar_page_add(&html, title, assets, data);
    return spar_file_put(".", path, &html, error);
}

bool spar_page_write_replay(const char *path, const json_t *replay, spar_error *error) {
    static const char *const assets[] = {"report/viewer/alone.js", NULL};
    spar_formatted title = spar_format("%s, seed %" PRId64, spar_json_get_string(replay, "game"),
                                       spar_json_get_integer(replay, "seed"));
    return spar_page_write(path, title.text, assets, replay, error);
}
