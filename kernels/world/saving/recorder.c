/* Writing a recording. */
#include "object_bytes.h"

/* "CAROMREC", as two little-endian words. */
#define RECORDING_MAGIC UINT64_C(0x4345524D4F524143)

enum { RECORDING_FORMAT = 2 };

typedef enum chunk_kind {
    CHUNK_SNAPSHOT_PART = 1,
    CHUNK_SNAPSHOT_END,
    CHUNK_REMOVALS,
    CHUNK_SHIFT,
    CHUNK_OBJECTS,
    CHUNK_MATRIX,
    CHUNK_STEP
} chunk_kind;

/* A chunk is its kind, the size of its content, that content, and a checksum. Larger ones mean fewer calls, and take
 * more stack. */
enum { CHUNK_HEAD_BYTES = 2 * WORD_BYTES, CONTENT_BYTES = 8192 };

typedef struct chunk {
    uint8_t bytes[CHUNK_HEAD_BYTES + CONTENT_BYTES + WORD_BYTES];
} chunk;

static uint8_t *content_of(chunk *buffer) { return buffer->bytes + CHUNK_HEAD_BYTES; }

static void write_bytes(recorder *self, const uint8_t *bytes, const uint8_t *end) {
    if (self->write && !self->write(self->file, bytes, (size_t)(end - bytes))) self->write = NULL;
}

/* Writes the chunk whose content ends there. Returns where the next chunk's content begins. Each checksum is seeded
 * with the one before, so that a chunk which is lost or repeated shows too. */
static uint8_t *write_chunk(recorder *self, chunk_kind kind, chunk *buffer, uint8_t *end) {
    write_word(write_word(buffer->bytes, kind), (uint32_t)(end - content_of(buffer)));
    self->checksum = XXH32(buffer->bytes, (size_t)(end - buffer->bytes), self->checksum);
    write_bytes(self, buffer->bytes, write_word(end, self->checksum));
    return content_of(buffer);
}

static void write_words(recorder *self, chunk_kind kind, const uint32_t *words, uint32_t count) {
    chunk buffer;
    uint8_t *to = content_of(&buffer);
    for (uint32_t i = 0; i < count && self->write; i++) {
        to = write_word(to, words[i]);
        if (to == content_of(&buffer) + CONTENT_BYTES) to = write_chunk(self, kind, &buffer, to);
    }
    if (to > content_of(&buffer)) write_chunk(self, kind, &buffer, to);
}

void carom_record_removal(recorder *self, const uint32_t *ids, uint32_t count) {
    if (self->write) write_words(self, CHUNK_REMOVALS, ids, count);
}

void carom_record_shift(recorder *self, const float offset[3]) {
    write_words(self, CHUNK_SHIFT, (const uint32_t[]){bits_at(offset), bits_at(offset + 1), bits_at(offset + 2)}, 3);
}

static void write_changed_objects(carom_world *world) {
    const object_table *const table = &world->objects;
    chunk buffer;
    uint8_t *to = content_of(&buffer);
    FOR_EACH_PAGE(table, busy, page) {
        FOR_EACH_INDEX(page, page_at(table, page)->live & page_at(table, page)->changed, index) {
            to = write_object(to, world, latest_record(table, index), index, edited_ids(table)[index]);
            if (to > content_of(&buffer) + CONTENT_BYTES - MAX_OBJECT_BYTES)
                to = write_chunk(&world->recorder, CHUNK_OBJECTS, &buffer, to);
        }
    }
    if (to > content_of(&buffer)) write_chunk(&world->recorder, CHUNK_OBJECTS, &buffer, to);
}

static void write_end_of_step(recorder *self) {
    chunk buffer;
    write_chunk(self, CHUNK_STEP, &buffer, content_of(&buffer));
}

void carom_record_step(carom_world *world) {
    recorder *const self = &world->recorder;
    write_changed_objects(world);
    if (memcmp(&world->edits.matrix, &self->matrix, sizeof self->matrix) != 0) {
        self->matrix = world->edits.matrix;
        write_words(self, CHUNK_MATRIX, self->matrix.rows, CAROM_LAYER_COUNT);
    }
    write_end_of_step(self);
}

static void write_snapshot(recorder *self, const uint8_t *snapshot, size_t size) {
    chunk buffer;
    for (size_t first = 0; first < size && self->write; first += CONTENT_BYTES) {
        const bool is_last = size - first <= CONTENT_BYTES;
        const size_t length = is_last ? size - first : CONTENT_BYTES;
        memcpy(content_of(&buffer), snapshot + first, length);
        write_chunk(self, is_last ? CHUNK_SNAPSHOT_END : CHUNK_SNAPSHOT_PART, &buffer, content_of(&buffer) + length);
    }
}

void carom_record_snapshot(carom_world *world) {
    if (!world->recorder.write) return;
    world->recorder.matrix = world->edits.matrix;
    owned_snapshot snapshot;
    if (!carom_take_snapshot(world, &snapshot)) {
        world->recorder.write = NULL;
        return;
    }
    write_snapshot(&world->recorder, snapshot.bytes, snapshot.size);
    carom_release_snapshot(&snapshot);
}

carom_status carom_world_set_recorder(carom_world *world, bool (*write)(void *file, const void *bytes, size_t size),
                                      void *file) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    owned_snapshot snapshot;
    if (write && !carom_take_snapshot(world, &snapshot)) return CAROM_OUT_OF_MEMORY;
    world->recorder = (recorder){.write = write, .file = file, .matrix = world->edits.matrix};
    if (!write) return CAROM_OK;
    uint8_t header[3 * WORD_BYTES];
    write_bytes(&world->recorder, header, write_word(write_long(header, RECORDING_MAGIC), RECORDING_FORMAT));
    write_snapshot(&world->recorder, snapshot.bytes, snapshot.size);
    carom_release_snapshot(&snapshot);
    return CAROM_OK;
}
