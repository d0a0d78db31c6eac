#include "tournaments/analysis/stream.h"

#include <assert.h>
#include <stdlib.h>

#include "tournaments/util/system.h"

void spar_stream_init(spar_stream *stream, const spar_tournament *tournament, int64_t capacity) {
    *stream = (spar_stream){.matches = spar_new((size_t)capacity, sizeof(spar_read_match)),
                            .capacity = capacity,
                            .records = spar_new((size_t)capacity, tournament->record_size),
                            .record_size = tournament->record_size};
}

void spar_stream_free(spar_stream *stream) {
    free(stream->matches);
    free(stream->records);
}

spar_read_match *spar_stream_reserve(spar_stream *stream) {
    assert(stream->count < stream->capacity);
    spar_read_match *match = &stream->matches[stream->count];
    match->record = (spar_record *)(stream->records + (size_t)stream->count * stream->record_size);
    match->is_sound = false;
    return match;
}

bool spar_stream_commit(spar_stream *stream) {
    spar_read_match *first = &stream->matches[stream->group];
    spar_read_match *last = &stream->matches[stream->count++];
    assert(last->fixture.seed == first->fixture.seed);
    assert(last->fixture.variant == first->fixture.variant);
    assert(last->fixture.ends_group || !last->fixture.ends_seed);
    if (!last->fixture.ends_group) {
        return false;
    }
    stream->group = stream->count;
    for (const spar_read_match *match = first; match <= last; match++) {
        if (match->record->ending < 0) {
            return true;
        }
    }
    for (spar_read_match *match = first; match <= last; match++) {
        match->is_sound = true;
    }
    return true;
}

bool spar_stream_add(spar_stream *stream, const spar_fixture *fixture, const spar_record *record) {
    spar_read_match *match = spar_stream_reserve(stream);
    match->fixture = *fixture;
    spar_record_copy(fixture->variant->rules, match->record, record);
    return spar_stream_commit(stream);
}
