#include "files/recording_reader.h"

#include "common/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAGIC "CAROMREC"

enum { LAST_FORMAT = 2, WORD_BYTES = 4, MAGIC_BYTES = sizeof MAGIC - 1, MAX_CHUNK_WORDS = 16384, MAX_SHIFTS = 1024 };
#define MAX_SNAPSHOT_BYTES (UINT32_C(1) << 31)

typedef enum chunk_kind {
    CHUNK_SNAPSHOT_PART = 1,
    CHUNK_SNAPSHOT_END,
    CHUNK_REMOVALS,
    CHUNK_SHIFT,
    CHUNK_OBJECTS,
    CHUNK_MATRIX,
    CHUNK_STEP
} chunk_kind;

/* An object is these words, then its category and mask if it has any, then its fields. */
enum { OBJECT_ID, OBJECT_DESCRIPTION, OBJECT_GROUP, OBJECT_HEAD_WORDS, MASK_WORDS = 4 };
enum { DESCRIBES_LAYER_SHIFT = 8, DESCRIBES_SHAPE = 0xFF, DESCRIBES_MASK = 1 << 16 };
enum { DESCRIPTION_BITS = DESCRIBES_SHAPE | (CAROM_LAYER_COUNT - 1) << DESCRIBES_LAYER_SHIFT | DESCRIBES_MASK };

/* The objects of one shape that a step puts. */
typedef struct put_list {
    uint32_t fields, count, capacity;
    uint32_t *ids;
    float *columns[FRAME_COLUMNS];
} put_list;

struct recording_reader {
    gzFile stream;
    const char *path;
    uint32_t format;   /* of the last header */
    uint32_t checksum; /* of the last chunk, or 0 after a header */
    bool only_counts;
    carom_world *world;

    uint64_t chunk_offset, next_offset; /* in bytes, for messages */
    uint8_t last_byte;                  /* that was read */
    bool is_past_limit;                 /* the last failure is no damage */
    uint32_t chunk_words, chunk[MAX_CHUNK_WORDS];

    /* The step that is being read. */
    world_edits edits;
    uint8_t *snapshot;
    uint32_t snapshot_size; /* of the parts so far; 0 once it is whole */
    uint32_t object_count;
    size_t snapshot_capacity, removed_capacity, change_capacity;
    put_list puts[CAROM_SHAPE_TRIANGLE + 1];
    uint32_t *removed;
    settings_change *changes;
    carom_vector shifts[MAX_SHIFTS];
    uint32_t collide[CAROM_LAYER_COUNT];
};

/* Returns how many bytes there were, or -1 for an error. */
static int read_bytes(recording_reader *reader, void *bytes, uint32_t size) {
    reader->next_offset += size;
    const int got = gzread(reader->stream, bytes, size);
    if (got > 0) reader->last_byte = ((const uint8_t *)bytes)[got - 1];
    return got;
}

/* zlib begins its message with the file's name. */
static const char *stream_error(const recording_reader *reader, int *error) {
    const char *const message = gzerror(reader->stream, error), *const colon = strrchr(message, ':');
    return colon ? colon + strspn(colon, ": ") : message;
}

static void from_little_endian(uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *const bytes = (const uint8_t *)&words[i];
        words[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
}

/* Takes the word as the file has it. */
static bool set_format(recording_reader *reader, uint32_t format, failure *why) {
    from_little_endian(&format, 1);
    reader->format = format;
    reader->checksum = 0;
    return (format >= 1 && format <= LAST_FORMAT) ||
           FAIL(why, "the recording at byte %" PRIu64 " has format %" PRIu32 ", and this version reads formats 1 to %d",
                reader->chunk_offset, format, LAST_FORMAT);
}

static bool has_checksums(const recording_reader *reader) { return reader->format >= 2; }

static bool read_header(recording_reader *reader, failure *why) {
    char magic[MAGIC_BYTES];
    uint32_t format;
    gzclearerr(reader->stream); /* of an earlier reader that met damage */
    if (gzrewind(reader->stream) != 0) return FAIL(why, "%s: a recording must be a file, not a pipe", reader->path);
    const int got = read_bytes(reader, magic, MAGIC_BYTES);
    if (got < 0) return FAIL(why, "%s: cannot read it: %s", reader->path, stream_error(reader, &(int){0}));
    if (got == 0) return FAIL(why, "%s: it is empty; the game must flush or close the file", reader->path);
    if (got != MAGIC_BYTES || memcmp(magic, MAGIC, MAGIC_BYTES) != 0 ||
        read_bytes(reader, &format, WORD_BYTES) != WORD_BYTES)
        return FAIL(why, "%s: this is not a recording, which begins with " MAGIC " and its format", reader->path);
    return set_format(reader, format, why) || FAIL(why, "%s: %s", reader->path, why->text);
}

recording_reader *recording_reader_create(gzFile stream, const char *path, bool only_counts, failure *why) {
    recording_reader *const reader = memory_allocate(1, sizeof *reader);
    reader->stream = stream;
    reader->path = path;
    reader->only_counts = only_counts;
    for (carom_shape shape = 0; shape < COUNT_OF(reader->puts); shape++)
        reader->puts[shape].fields = shape_field_count(kind_of_shape(shape));
    if (read_header(reader, why) &&
        library_succeeded(carom_world_create(NULL, &reader->world), "creating a world", why))
        return reader;
    recording_reader_destroy(reader);
    return NULL;
}

void recording_reader_destroy(recording_reader *reader) {
    if (!reader) return;
    for (put_list *list = reader->puts; list < reader->puts + COUNT_OF(reader->puts); list++) {
        free(list->ids);
        for (uint32_t column = 0; column < list->fields; column++)
            free(list->columns[column]);
    }
    carom_world_destroy(reader->world);
    free(reader->snapshot);
    free(reader->removed);
    free(reader->changes);
    free(reader);
}

const carom_world *recording_reader_world(const recording_reader *reader) { return reader->world; }

static bool is_damaged(const recording_reader *reader, const char *how, failure *why) {
    return FAIL(why, "the chunk at byte %" PRIu64 " is damaged: %s", reader->chunk_offset, how);
}

static bool fail_past_limit(recording_reader *reader, const char *whole, uint32_t limit, const char *parts,
                            failure *why) {
    reader->is_past_limit = true;
    return FAIL(why, "%s has more than %" PRIu32 " %s", whole, limit, parts);
}

static void forget_edits(recording_reader *reader) {
    reader->edits = (world_edits){0};
    reader->object_count = 0;
    for (size_t shape = 0; shape < COUNT_OF(reader->puts); shape++)
        reader->puts[shape].count = 0;
}

/* A snapshot replaces the world, and with it the step's edits so far. */
static bool add_to_snapshot(recording_reader *reader, failure *why) {
    const uint32_t size = reader->chunk_words * WORD_BYTES;
    if (size > MAX_SNAPSHOT_BYTES - reader->snapshot_size)
        return fail_past_limit(reader, "a snapshot in it", MAX_SNAPSHOT_BYTES, "bytes", why);
    forget_edits(reader);
    reader->snapshot = memory_reserve(reader->snapshot, &reader->snapshot_capacity, reader->snapshot_size + size, 1);
    memcpy(reader->snapshot + reader->snapshot_size, reader->chunk, size);
    reader->snapshot_size += size;
    return true;
}

static bool load_snapshot(recording_reader *reader, failure *why) {
    reader->edits.snapshot = reader->snapshot;
    reader->edits.snapshot_size = reader->snapshot_size;
    reader->snapshot_size = 0;
    const carom_status status = carom_world_load(reader->world, reader->snapshot, reader->edits.snapshot_size);
    if (status != CAROM_OK)
        return FAIL(why, "the snapshot that ends at byte %" PRIu64 " does not load: %s", reader->next_offset,
                    carom_status_text(status));

    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++) {
        reader->collide[a] = 0;
        for (uint32_t b = 0; b < CAROM_LAYER_COUNT; b++) {
            bool collides = false;
            carom_world_get_layers_collide(reader->world, a, b, &collides);
            reader->collide[a] |= (uint32_t)collides << b;
        }
    }
    reader->edits.collide = reader->collide;
    return true;
}

/* An object that was added and removed between two steps is unknown here, and is passed over. */
static void remove_object(recording_reader *reader, uint32_t id) {
    if (carom_world_remove(reader->world, &id, 1) != CAROM_OK) return;
    reader->removed =
        memory_reserve(reader->removed, &reader->removed_capacity, reader->edits.removed_count + 1, sizeof id);
    reader->removed[reader->edits.removed_count++] = id;
}

static bool read_shift(recording_reader *reader, failure *why) {
    if (reader->chunk_words * sizeof(uint32_t) != sizeof(carom_vector))
        return is_damaged(reader, "a shift must have three floats", why);
    if (reader->edits.shift_count == MAX_SHIFTS) return fail_past_limit(reader, "a step", MAX_SHIFTS, "shifts", why);
    carom_vector *const shift = memcpy(&reader->shifts[reader->edits.shift_count++], reader->chunk, sizeof *shift);
    if (!isfinite(shift->x) || !isfinite(shift->y) || !isfinite(shift->z))
        return is_damaged(reader, "a shift is not finite", why);
    reader->edits.keeps_segments = reader->format == 1;
    return reader->only_counts ||
           library_succeeded(shift_world(reader->world, *shift, reader->edits.keeps_segments), "a shift", why);
}

static void add_put(put_list *list, uint32_t id, const uint32_t *fields) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 64;
        list->ids = memory_resize(list->ids, list->capacity, sizeof id);
        for (uint32_t column = 0; column < list->fields; column++)
            list->columns[column] = memory_resize(list->columns[column], list->capacity, sizeof(float));
    }
    for (uint32_t column = 0; column < list->fields; column++)
        memcpy(&list->columns[column][list->count], &fields[column], sizeof(float));
    list->ids[list->count++] = id;
}

static void add_settings(recording_reader *reader, uint32_t id, const object_settings *settings) {
    const object_settings known = settings_in_world(reader->world, id);
    if (!settings_differ(&known, settings)) return;
    reader->changes = memory_reserve(reader->changes, &reader->change_capacity, reader->edits.change_count + 1,
                                     sizeof *reader->changes);
    reader->changes[reader->edits.change_count++] = (settings_change){id, known, *settings};
}

static bool read_objects(recording_reader *reader, failure *why) {
    const uint32_t *const end = reader->chunk + reader->chunk_words;
    for (const uint32_t *object = reader->chunk; object < end;) {
        if (end - object < OBJECT_HEAD_WORDS) return is_damaged(reader, "its last object is not whole", why);
        const uint32_t description = object[OBJECT_DESCRIPTION], shape = description & DESCRIBES_SHAPE;
        if (shape >= COUNT_OF(reader->puts) || description & ~(uint32_t)DESCRIPTION_BITS)
            return is_damaged(reader, "an object has an unknown shape or layer", why);
        put_list *const list = &reader->puts[shape];
        const uint32_t before_fields = OBJECT_HEAD_WORDS + (description & DESCRIBES_MASK ? MASK_WORDS : 0U);
        if ((size_t)(end - object) < before_fields + list->fields)
            return is_damaged(reader, "its last object is not whole", why);
        if (reader->object_count++ == CAROM_MAX_OBJECTS)
            return fail_past_limit(reader, "a step", CAROM_MAX_OBJECTS, "objects", why);

        object_settings settings = NEW_OBJECT_SETTINGS;
        settings.layer = description >> DESCRIBES_LAYER_SHIFT & (CAROM_LAYER_COUNT - 1);
        settings.group = object[OBJECT_GROUP];
        if (description & DESCRIBES_MASK) {
            const uint32_t *const halves = object + OBJECT_HEAD_WORDS;
            settings.category = halves[0] | (uint64_t)halves[1] << 32;
            settings.mask = halves[2] | (uint64_t)halves[3] << 32;
        }
        add_put(list, object[OBJECT_ID], object + before_fields);
        add_settings(reader, object[OBJECT_ID], &settings);
        object += before_fields + list->fields;
    }
    return true;
}

static bool read_matrix(recording_reader *reader, failure *why) {
    if (reader->chunk_words != CAROM_LAYER_COUNT) return is_damaged(reader, "a matrix must have 32 rows", why);
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = 0; b < a; b++)
            if ((reader->chunk[a] >> b ^ reader->chunk[b] >> a) & 1)
                return is_damaged(reader, "its matrix is not symmetric", why);
    reader->edits.collide = memcpy(reader->collide, reader->chunk, sizeof reader->collide);
    return true;
}

/* The reader's world has had the snapshot, shifts and removals as they came, and now gets the other edits. */
static bool finish_step(recording_reader *reader, failure *why) {
    if (reader->chunk_words != 0) return is_damaged(reader, "the end of a step must have no content", why);
    world_edits *const edits = &reader->edits;
    for (carom_shape shape = 0; shape < COUNT_OF(reader->puts); shape++) {
        const put_list *const list = &reader->puts[shape];
        if (list->count == 0) continue;
        frame *const part = &edits->puts[edits->put_count++];
        *part = (frame){kind_of_shape(shape), 3, .count = list->count, .changed = list->count, .ids = list->ids};
        memcpy((void *)part->columns, (const void *)list->columns, sizeof part->columns);
    }
    edits->shifts = reader->shifts;
    edits->removed = reader->removed;
    edits->changes = reader->changes;
    world_edits others = *edits;
    others.shift_count = others.removed_count = 0;
    others.snapshot = others.collide = NULL;
    const carom_status status = world_edits_apply(&others, reader->world);
    return status == CAROM_OK || FAIL(why, "a world cannot take the step that ends at byte %" PRIu64 ": %s",
                                      reader->next_offset, carom_status_text(status));
}

static bool read_content(recording_reader *reader, uint32_t kind, failure *why) {
    if (kind == CHUNK_SNAPSHOT_PART || kind == CHUNK_SNAPSHOT_END)
        return add_to_snapshot(reader, why) && (kind == CHUNK_SNAPSHOT_PART || load_snapshot(reader, why));
    if (reader->snapshot_size > 0) return is_damaged(reader, "it lies inside a snapshot", why);
    from_little_endian(reader->chunk, reader->chunk_words);
    switch (kind) {
    case CHUNK_REMOVALS:
        for (uint32_t i = 0; i < reader->chunk_words; i++)
            remove_object(reader, reader->chunk[i]);
        return true;
    case CHUNK_SHIFT:
        return read_shift(reader, why);
    case CHUNK_OBJECTS:
        return read_objects(reader, why);
    case CHUNK_MATRIX:
        return read_matrix(reader, why);
    case CHUNK_STEP:
        return finish_step(reader, why);
    default:
        return is_damaged(reader, "its kind is unknown", why);
    }
}

static step_outcome explain_cut(const recording_reader *reader, failure *why) {
    failure_set(why, "it is cut short in the chunk at byte %" PRIu64, reader->chunk_offset);
    return STEP_DAMAGED;
}

/* Why a read gave too few bytes. To zlib, a compressed file that ends early is Z_BUF_ERROR. Without checksums, the
 * steps before an error of compression may be wrong too. */
static step_outcome explain_end(const recording_reader *reader, bool may_end, failure *why) {
    int error;
    const char *const message = stream_error(reader, &error);
    if (error == Z_OK && may_end) return STEP_NONE_LEFT;
    if (error == Z_OK || error == Z_BUF_ERROR) return explain_cut(reader, why);
    failure_set(why, "cannot read it after byte %" PRIu64 ": %s", reader->chunk_offset, message);
    return error == Z_DATA_ERROR && has_checksums(reader) ? STEP_DAMAGED : STEP_FAILED;
}

/* Reads on, for as long as there are only zeros. */
static bool ends_in_zeros(recording_reader *reader) {
    const uint8_t *const bytes = (const uint8_t *)reader->chunk;
    if (reader->last_byte != 0) return false;
    int got;
    while ((got = read_bytes(reader, reader->chunk, sizeof reader->chunk)) > 0)
        for (int i = 0; i < got; i++)
            if (bytes[i] != 0) return false;
    return got == 0;
}

/* For a failure whose cause is in why. A crash can leave zeros in place of a file's end, and what looks like damage is
 * then only the place where they begin. */
static step_outcome explain_damage(recording_reader *reader, failure *why) {
    if (reader->is_past_limit) return STEP_FAILED;
    return ends_in_zeros(reader) ? explain_cut(reader, why) : STEP_DAMAGED;
}

/* Takes the head and the checksum as the file has them. */
static bool verify_checksum(recording_reader *reader, const uint32_t head[2], uint32_t stored, failure *why) {
    XXH32_state_t state;
    XXH32_reset(&state, reader->checksum);
    XXH32_update(&state, head, 2 * sizeof *head);
    XXH32_update(&state, reader->chunk, reader->chunk_words * sizeof *reader->chunk);
    reader->checksum = XXH32_digest(&state);
    from_little_endian(&stored, 1);
    return stored == reader->checksum || is_damaged(reader, "its checksum does not match", why);
}

/* Reads and checks the rest of a chunk. STEP_READ means only that the chunk is whole. */
static step_outcome read_chunk(recording_reader *reader, const uint32_t head[2], uint32_t *kind, failure *why) {
    uint32_t words[2], checksum;
    memcpy(words, head, sizeof words);
    from_little_endian(words, 2);
    *kind = words[0];
    const uint32_t size = words[1];
    if (size % WORD_BYTES != 0 || size > sizeof reader->chunk) {
        is_damaged(reader, "its size is not a whole number of words, or is over 64 KiB", why);
        return explain_damage(reader, why);
    }
    reader->chunk_words = size / WORD_BYTES;
    if (read_bytes(reader, reader->chunk, size) != (int)size) return explain_end(reader, false, why);
    if (!has_checksums(reader)) return STEP_READ;
    if (read_bytes(reader, &checksum, WORD_BYTES) != WORD_BYTES) return explain_end(reader, false, why);
    return verify_checksum(reader, head, checksum, why) ? STEP_READ : explain_damage(reader, why);
}

step_outcome recording_reader_step(recording_reader *reader, world_edits *out, failure *why) {
    forget_edits(reader);
    for (bool may_end = true;;) {
        uint32_t head[2], kind;
        reader->chunk_offset = reader->next_offset;
        const int got = read_bytes(reader, head, sizeof head);
        if (got != (int)sizeof head) return explain_end(reader, may_end && got == 0, why);

        /* The game set its recorder again, with the same file. */
        if (!memcmp(head, MAGIC, MAGIC_BYTES)) {
            if (read_bytes(reader, head, WORD_BYTES) != WORD_BYTES) return explain_end(reader, false, why);
            if (!set_format(reader, head[0], why)) return explain_damage(reader, why);
            reader->snapshot_size = 0;
            may_end = false;
            continue;
        }

        const step_outcome outcome = read_chunk(reader, head, &kind, why);
        if (outcome != STEP_READ) return outcome;
        if (!read_content(reader, kind, why)) return explain_damage(reader, why);
        if (kind == CHUNK_STEP) break;

        /* These are written as the game makes them, so it may end before it steps again. */
        may_end = kind == CHUNK_SNAPSHOT_END || kind == CHUNK_REMOVALS || kind == CHUNK_SHIFT;
    }
    *out = reader->edits;
    return STEP_READ;
}
