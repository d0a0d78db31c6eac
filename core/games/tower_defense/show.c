/* A view as JSON and as text. The game has no secrets, so every seat sees the same. */
#include "tower_defense.h"

static void write_place(spar_writer *writer, td_place place) {
    spar_writer_int(writer, "x", place.x);
    spar_writer_int(writer, "y", place.y);
}

static void write_tower(const td_rules *r, const td_tower *tower, spar_writer *writer) {
    const td_kind *kind = &r->kinds[tower->kind];
    spar_writer_text(writer, "tower", kind->name);
    spar_writer_int(writer, "owner", tower->owner);
    spar_writer_int(writer, "level", tower->level);
    spar_writer_int(writer, "damage", tower->stats.damage);
    spar_writer_int(writer, "range_hundredths", tower->stats.range);
    spar_writer_int(writer, "interval_ms", tower->stats.interval);
    spar_writer_int(writer, "boost_percent", tower->boost);
    spar_writer_object(writer, "cards");
    for (int slot = 0; slot < kind->card_count; slot++) {
        spar_writer_int(writer, r->cards[kind->cards[slot]].name, tower->ranks[slot]);
    }
    spar_writer_close(writer);
}

static void write_map(const td_rules *r, const td_state *s, spar_writer *writer) {
    const td_stage *stage = td_stage_of(r, s);
    spar_writer_list(writer, "path");
    for (int tile = 0; tile < stage->length; tile++) {
        spar_writer_object(writer, NULL);
        write_place(writer, stage->tiles[tile]);
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
    spar_writer_list(writer, "sites");
    for (int site = 0; site < stage->site_count; site++) {
        spar_writer_object(writer, NULL);
        write_place(writer, stage->sites[site]);
        if (s->run.built & spar_bit32(site)) {
            write_tower(r, &s->run.towers[site], writer);
        }
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static void write_enemies(const td_rules *r, const td_run *run, spar_writer *writer) {
    spar_writer_list(writer, "enemies");
    for (const td_enemy *enemy = run->enemies; enemy < run->enemies + run->enemy_count; enemy++) {
        if (enemy->hp) {
            spar_writer_object(writer, NULL);
            spar_writer_int(writer, "id", enemy->id);
            spar_writer_text(writer, "type", r->breeds[enemy->breed].name);
            spar_writer_int(writer, "tile", enemy->tile);
            spar_writer_int(writer, "hp", enemy->hp);
            spar_writer_close(writer);
        }
    }
    spar_writer_close(writer);
    spar_writer_list(writer, "coming");
    for (int i = 0; i <= MAX_GROUPS && run->coming.groups[i].count; i++) {
        const td_group *group = &run->coming.groups[i];
        spar_writer_object(writer, NULL);
        spar_writer_text(writer, "type", r->breeds[group->breed].name);
        spar_writer_int(writer, "count", group->count);
        spar_writer_int(writer, "hp", td_wave_hp(r, run, group->breed));
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

static void write_run(const td_rules *r, const td_state *s, spar_writer *writer) {
    td_storm storm = td_storm_now(r, s);
    spar_writer_text(writer, "stage", td_stage_of(r, s)->name);
    spar_writer_text(writer, "tier", td_tier_names[s->run.tier]);
    spar_writer_int(writer, "wave", s->run.wave);
    spar_writer_int(writer, "lives", s->run.lives);
    spar_writer_int(writer, "storm_in", storm.ticks_to_next);
    spar_writer_int(writer, "storm_left", storm.ticks_left);
    spar_writer_list(writer, "gold");
    for (int seat = 0; seat < r->seats; seat++) {
        spar_writer_int(writer, NULL, s->run.gold[seat]);
    }
    spar_writer_close(writer);
    write_map(r, s, writer);
    write_enemies(r, &s->run, writer);
}

static void write_campaign(const td_rules *r, const td_state *s, spar_writer *writer) {
    spar_writer_int(writer, "gems", s->gems);
    spar_writer_int(writer, "attempts_left", r->campaign.attempts - s->attempts);
    spar_writer_list(writer, "stages");
    for (int stage = 0; stage < r->stage_count; stage++) {
        spar_writer_object(writer, NULL);
        spar_writer_text(writer, "name", r->stages[stage].name);
        spar_writer_bool(writer, "open", s->open_stages & spar_bit32(stage));
        spar_writer_int(writer, "medals", spar_bits_count(s->medals[stage]));
        spar_writer_close(writer);
    }
    spar_writer_close(writer);
}

void td_write(const void *data, const spar_state *view, int seat, spar_writer *writer) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    spar_writer_bool(writer, "lobby", s->in_lobby);
    if (r->is_campaign) {
        write_campaign(r, s, writer);
    }
    if (!s->in_lobby) {
        write_run(r, s, writer);
    }
}

static void draw_lobby(const td_rules *r, const td_state *s, spar_text *text) {
    spar_text_add(text, "%d attempts left, %d gems.\n", r->campaign.attempts - s->attempts,
                  s->gems);
    for (int i = 0; i < r->stage_count; i++) {
        const td_stage *stage = &r->stages[i];
        if (s->open_stages & spar_bit32(i)) {
            spar_text_add(text, "  %-12s %d medals\n", stage->name, spar_bits_count(s->medals[i]));
        } else {
            spar_text_add(text, "  %-12s locked: buy:%s for %d gems\n", stage->name, stage->name,
                          stage->price);
        }
    }
    spar_text_add(text, "Play with a tier and a stage, as in bronze:%s.\n", r->stages[0].name);
}

static void draw_tile(const td_stage *stage, const td_run *run, td_place at, spar_text *text) {
    for (int site = 0; site < stage->site_count; site++) {
        if (td_is_within(stage->sites[site], at, 0)) {
            spar_text_add(text, run->built & spar_bit32(site) ? "[%2d]" : " %2d ", site);
            return;
        }
    }
    const char *mark = "    ";
    for (int tile = 0; tile < stage->length; tile++) {
        if (td_is_within(stage->tiles[tile], at, 0)) {
            const char *later = tile == stage->length - 1 ? " out" : " .. ";
            mark = tile == 0 ? " in " : later;
        }
    }
    for (const td_enemy *enemy = run->enemies; enemy < run->enemies + run->enemy_count; enemy++) {
        if (enemy->hp && td_is_within(stage->tiles[enemy->tile], at, 0)) {
            mark = " xx ";
        }
    }
    spar_text_append(text, mark, 4);
}

static void draw_tower(const td_rules *r, const td_state *s, int site, spar_text *text) {
    const td_tower *tower = &s->run.towers[site];
    const td_kind *kind = &r->kinds[tower->kind];
    spar_text_add(text, "  [%2d] seat %d's %s, level %d", site, tower->owner, kind->name,
                  tower->level);
    for (int slot = -1; slot < kind->card_count && (int)s->head.mover == (int)tower->owner;
         slot++) {
        int card = slot < 0 ? 0 : kind->cards[slot];
        int price = td_price(r, s, (td_order){slot < 0 ? DO_LEVEL : DO_CARD, card, site});
        if (price >= 0) {
            spar_text_add(text, "; %s@%d for %d", slot < 0 ? "level" : r->cards[card].name, site,
                          price);
        }
    }
    spar_text_add(text, "\n");
}

static void draw_shop(const td_rules *r, const td_state *s, spar_text *text) {
    spar_text_add(text, "Coming:");
    for (int i = 0; i <= MAX_GROUPS && s->run.coming.groups[i].count; i++) {
        const td_group *group = &s->run.coming.groups[i];
        spar_text_add(text, "%s %d %s (%d hp)", i ? "," : "", group->count,
                      r->breeds[group->breed].name, td_wave_hp(r, &s->run, group->breed));
    }
    spar_text_add(text, "\nBuild as in %s@0, and finish with done:", r->kinds[0].name);
    for (int kind = 0; kind < r->kind_count; kind++) {
        spar_text_add(text, "%s %s %d", kind ? "," : "", r->kinds[kind].name, r->kinds[kind].price);
    }
    spar_text_add(text, "\n");
}

void td_picture(const void *data, const spar_state *view, int seat, spar_text *text) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    if (s->in_lobby) {
        draw_lobby(r, s, text);
        return;
    }
    const td_stage *stage = td_stage_of(r, s);
    spar_text_add(text, "%s on %s, wave %d: %d lives, %lld gold.", stage->name,
                  td_tier_names[s->run.tier], s->run.wave, s->run.lives,
                  (long long)s->run.gold[seat]);
    td_storm storm = td_storm_now(r, s);
    if (storm.ticks_to_next >= 0) {
        spar_text_add(text, " The storm %s in %d s.", storm.ticks_left ? "ends" : "comes",
                      td_seconds(storm.ticks_left ? storm.ticks_left : storm.ticks_to_next));
    }
    for (int y = 0; y < stage->height; y++) {
        spar_text_add(text, "\n");
        for (int x = 0; x < stage->width; x++) {
            draw_tile(stage, &s->run, (td_place){x, y}, text);
        }
    }
    spar_text_add(text, "\n");
    for (uint32_t sites = s->run.built; sites;) {
        draw_tower(r, s, spar_bits_pop32(&sites), text);
    }
    if (!spar_state_is_over(view)) {
        draw_shop(r, s, text);
    }
}

void td_field_name(const void *data, const spar_state *state, const spar_event *event,
                   const char *noun, int number, spar_text *name) {
    const td_rules *r = data;
    const td_run *run = &((const td_state *)state)->run;
    if (strcmp(noun, "tower") == 0) {
        spar_text_add(name, "%s on site %d", r->kinds[run->towers[number].kind].name, number);
    } else if (strcmp(noun, "lives") == 0) {
        spar_text_add(name, "%d %s", number, number == 1 ? "life" : "lives");
    } else {
        for (const td_enemy *enemy = run->enemies; enemy < run->enemies + run->enemy_count;
             enemy++) {
            if (enemy->id == number) {
                spar_text_add(name, "%s", r->breeds[enemy->breed].name);
                return;
            }
        }
    }
}
