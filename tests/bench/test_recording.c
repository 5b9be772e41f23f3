/* A game's recording, played back. */
#include "fresh_world.h"
#include "recording_formats.h"
#include "shell.h"

#include "files/recording.h"
#include "profile/object_log.h"

enum { IDS = 60, STEPS = 40, STEP_BYTES = 12, SHAPES = CAROM_SHAPE_TRIANGLE + 1 };

typedef struct tape {
    uint8_t bytes[1 << 20];
    size_t size, limit;
} tape;

static bool write_to_tape(void *file, const void *bytes, size_t size) {
    tape *const self = file;
    if (self->size + size > self->limit) return false;
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

static tape recorded;

static void start_recording(carom_world *world, size_t limit) {
    recorded.size = 0;
    recorded.limit = limit;
    assert_ok(carom_world_set_recorder(world, write_to_tape, &recorded));
}

static void save_tape(const char *path, size_t size) {
    FILE *stream = fopen(path, "wb");
    assert_int_equal(fwrite(recorded.bytes, 1, size, stream), size);
    fclose(stream);
}

static uint32_t below(uint64_t *seed, uint32_t limit) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (uint32_t)(*seed >> 33) % limit;
}

static void put_any_shape(carom_world *world, uint64_t *seed, uint32_t id, shape_kind kind) {
    float fields[FRAME_COLUMNS] = {0};
    frame one = {kind, 3, .count = 1};
    for (uint32_t k = 0; k < FRAME_COLUMNS; k++) {
        fields[k] = k < 3 ? (float)below(seed, 64) / 8 : fields[k % 3] + (float)below(seed, 16) / 8;
        one.columns[k] = &fields[k];
    }
    if (kind == SHAPE_SPHERES) fields[3] = 1;
    if (kind == SHAPE_CAPSULES) fields[6] = 0.5f;
    if (kind == SHAPE_ORIENTED_BOXES) memcpy(fields + 3, (float[]){1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 48);
    const carom_geometries shapes = frame_geometries(&one);
    assert_ok(carom_world_put(world, &id, &shapes));
}

/* Edits of ids that the world does not have fail, and so are part of the test too. */
static void edit_at_random(carom_world *world, carom_world *spare, uint64_t *seed) {
    const uint32_t id = below(seed, IDS) * 1000003, choice = below(seed, 200), a = below(seed, 3), b = below(seed, 3);
    if (choice < 110)
        put_any_shape(world, seed, id, kind_of_shape((carom_shape)below(seed, SHAPES)));
    else if (choice < 140)
        carom_world_remove(world, &id, 1);
    else if (choice < 155)
        carom_world_set_layer(world, &id, 1, a);
    else if (choice < 170)
        carom_world_set_group(world, &id, 1, a);
    else if (choice < 185)
        carom_world_set_mask(world, &id, 1, UINT64_C(1) << a % 2 * 40, ~(uint64_t)(b % 2));
    else if (choice < 189)
        assert_ok(carom_world_toggle_layers_collide(world, a, b));
    else if (choice < 192)
        assert_ok(carom_world_shift(world, (carom_vector){0.1f, -0.1f, 0.3f}));
    else if (choice < 196)
        assert_ok(carom_world_sync_queries(world));
    else if (choice < 197)
        assert_ok(carom_world_trim(world));
    else if (choice < 199)
        assert_ok(carom_world_copy(spare, world));
    else
        assert_ok(carom_world_copy(world, spare));
}

typedef struct step_digests {
    uint64_t enter, stay, exit, world;
    size_t touching;
} step_digests;

static step_digests digests_of(const carom_world *world, const carom_events *events) {
    step_digests digests = {carom_pairs_digest(events->enter), carom_pairs_digest(events->stay),
                            carom_pairs_digest(events->exit), 0, events->enter.count + events->stay.count};
    assert_ok(carom_world_digest(world, &digests.world));
    return digests;
}

/* Starts to record among the edits of some step. ends gets the size of the recording after each step. */
static void play_game(uint64_t seed, uint32_t first_step, step_digests *live, size_t *ends) {
    carom_world *world, *spare;
    assert_ok(carom_world_create(NULL, &world));
    assert_ok(carom_world_create(NULL, &spare));
    for (uint32_t step = 0; step < first_step + STEPS; step++) {
        for (uint32_t edits = step % 4 * below(&seed, 12), edit = 0; edit <= edits; edit++) {
            if (step == first_step && edit == edits / 2) start_recording(world, sizeof recorded.bytes);
            if (edit < edits) edit_at_random(world, spare, &seed);
        }
        carom_events events;
        assert_ok(carom_world_step(world, &events));
        if (step < first_step) continue;
        live[step - first_step] = digests_of(world, &events);
        ends[step - first_step] = recorded.size;
    }
    carom_world_destroy(world);
    carom_world_destroy(spare);
}

static uint32_t count_pairs_of(uint32_t id, carom_pairs pairs) {
    uint32_t count = 0;
    for (size_t i = 0; i < pairs.count; i++)
        count += pairs.items[i].a == id || pairs.items[i].b == id;
    return count;
}

/* The log, which profile and replay keep from the edits alone, has what the world has. */
static void assert_logged(const object_log *log, const carom_world *world, const playback_result *stepped) {
    assert_int_equal(log->count, stepped->statistics.objects);
    for (uint32_t index = 0; index < log->count; index++) {
        const logged_object *const object = &log->objects[index];
        float fields[FRAME_COLUMNS];
        const object_settings settings = settings_in_world(world, object->id);
        assert_int_equal(object->shape, shape_in_world(world, object->id, fields));
        assert_memory_equal(object->fields, fields, sizeof fields);
        assert_false(settings_differ(&object->settings, &settings));
        const uint32_t enters = count_pairs_of(object->id, stepped->events.enter),
                       stays = count_pairs_of(object->id, stepped->events.stay), marks = log->marks[index];
        assert_int_equal(object->pairs, enters + stays);
        assert_int_equal(!(marks & MARK_ENTER), !enters);
        assert_int_equal(!(marks & MARK_EXIT), !count_pairs_of(object->id, stepped->events.exit));
        if (!enters) assert_int_equal(!(marks & MARK_STAY), !stays);
    }
}

static void assert_replays(const char *path, const step_digests *live, uint32_t steps) {
    failure why;
    scene *const source = scene_open(&(scene_request){.name = path}, &why);
    if (!source) fail_msg("%s", why.text);
    assert_int_equal(scene_describe(source)->frames, steps);
    for (int pass = 0; pass < 2; pass++, scene_rewind(source)) {
        playback *const player = playback_create(scene_describe(source), NULL, &why);
        object_log log = object_log_make();
        frame shapes;
        for (uint32_t step = 0; step < steps; step++) {
            playback_result stepped = {0};
            assert_true(scene_next(source, &shapes) && playback_step(player, &shapes, &stepped, &why));
            const step_digests replayed = digests_of(playback_world(player), &stepped.events);
            assert_memory_equal(&replayed, &live[step], offsetof(step_digests, touching));
            assert_int_equal(count_pairs_afresh(scene_describe(source), shapes), live[step].touching);
            object_log_follow(&log, playback_world(player), &stepped);
            assert_logged(&log, playback_world(player), &stepped);
        }
        object_log_release(&log);
        assert_false(scene_next(source, &shapes));
        playback_destroy(player);
    }
    scene_close(source);
}

static step_digests live[STEPS];
static size_t ends[STEPS];

TEST(the_replayed_events_equal_the_live_ones_from_wherever_the_recording_starts) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        play_game(seed, seed % 2 * seed, live, ends);
        save_tape("game.carom", recorded.size);
        assert_replays("game.carom", live, STEPS);
    }
    assert_exits(0, "gzip -c game.carom >GAME.CAROM.GZ");
    assert_replays("GAME.CAROM.GZ", live, STEPS);
}

TEST(a_recording_that_is_cut_short_plays_up_to_its_last_whole_step) {
    play_game(1, 9, live, ends);
    for (size_t size = ends[2], steps = 3; size < ends[7]; size += 13) {
        while (ends[steps] <= size)
            steps++;
        save_tape("cut.carom", size);
        assert_replays("cut.carom", live, (uint32_t)steps);
    }
    save_tape("cut.carom", ends[4] + 5);
    assert_exits(0, "bench events cut.carom");
    char note[128];
    snprintf(note, sizeof note, "it is cut short in the chunk at byte %zu; it plays the 5 whole steps before that\n",
             ends[4]);
    assert_holds(shell_err, note);
    save_tape("zeros.carom", ends[4]);
    assert_exits(0, "head -c 4096 /dev/zero >>zeros.carom && bench events zeros.carom");
    assert_holds(shell_err, note);
}

TEST(zeros_may_replace_the_end_of_a_recording_from_any_byte_on) {
    play_game(1, 9, live, ends);
    const size_t size = recorded.size;
    for (size_t cut = ends[5] - 12, steps = 5; cut > ends[0]; cut -= 13) {
        while (ends[steps] > cut)
            steps--;
        memset(recorded.bytes + cut, 0, size - cut);
        save_tape("zeros.carom", size);
        assert_replays("zeros.carom", live, (uint32_t)steps + 1);
    }
    assert_exits(0, "printf x >>zeros.carom && bench events zeros.carom");
    assert_holds(shell_err, " is damaged: ");
}

/* Zeros break the compression at once where the game had flushed, and elsewhere decode to bytes that it never wrote. */
TEST(a_cut_gzip_file_plays_even_if_zeros_follow) {
    enum { COPIES = 4, WITHHELD_BY_ZLIB = 16384 };
    static step_digests all[COPIES * STEPS];
    play_game(1, 9, live, ends);
    assert_true(recorded.size > WITHHELD_BY_ZLIB);
    gzFile stream = gzopen("whole.carom.gz", "wb");
    long flushed = 0;
    for (size_t copy = 0; copy < COPIES; copy++) {
        memcpy(all + copy * STEPS, live, sizeof live);
        flushed = gzoffset(stream);
        gzwrite(stream, recorded.bytes, (unsigned)recorded.size);
        gzflush(stream, Z_SYNC_FLUSH);
    }
    gzclose(stream);
    for (long cut = flushed; cut < flushed + 50; cut += 10) {
        char line[160];
        snprintf(line, sizeof line, "(head -c %ld whole.carom.gz; head -c 4096 /dev/zero) >cut.carom.gz", cut);
        assert_exits(0, line);
        assert_exits(0, "bench events cut.carom.gz");
        assert_holds(shell_err, "; it plays the ");
        const char *const note = strstr(shell_err, "; it plays the ");
        const uint32_t steps = (uint32_t)strtoul(note + strlen("; it plays the "), NULL, 10);
        assert_in_range(steps, (COPIES - 2) * STEPS, COPIES * STEPS);
        assert_replays("cut.carom.gz", all, steps);
    }
}

TEST(recordings_that_follow_one_another_in_a_file_play_as_one) {
    static step_digests both[2 * STEPS];
    for (uint32_t part = 0; part < 2; part++) {
        play_game(part, 9, &both[(size_t)part * STEPS], ends);
        save_tape("part.carom", recorded.size);
        assert_exits(0, "cat part.carom >>both.carom");
    }
    assert_replays("both.carom", both, 2 * STEPS);
}

static void assert_refuses_byte(size_t offset, uint8_t value, const char *cause) {
    const uint8_t old = recorded.bytes[offset];
    recorded.bytes[offset] = value;
    save_tape("bad.carom", recorded.size);
    recorded.bytes[offset] = old;
    assert_refuses("bench events bad.carom", cause);
}

TEST(a_foreign_or_later_recording_or_one_without_a_good_step_is_refused_with_the_cause) {
    play_game(1, 9, live, ends);
    assert_refuses_byte(0, 'X', "bad.carom: this is not a recording");
    assert_refuses_byte(8, 0, "has format 0, and this version reads formats 1 to 2");
    assert_refuses_byte(8, 3, "has format 3, and this version reads formats 1 to 2");
    assert_refuses_byte(12, 99, "the chunk at byte 12 is damaged: its checksum does not match; there is no whole step");
    assert_refuses_byte(19, 1, "the chunk at byte 12 is damaged: its size");
    save_tape("early.carom", ends[0] - 1);
    assert_refuses("bench events early.carom", "early.carom: it is cut short in the chunk at byte");
    assert_refuses("cp early.carom game.bin && bench events game.bin", "a recording in .carom");
    assert_refuses(": >empty.carom && bench events empty.carom", "it is empty; the game must flush");
}

TEST(a_change_of_the_matrix_that_is_undone_after_the_snapshot_is_undone_in_the_replay) {
    carom_world *world;
    carom_events events;
    assert_ok(carom_world_create(NULL, &world));
    for (uint32_t id = 0; id < 2; id++)
        put_any_shape(world, &(uint64_t){0}, id, SHAPE_SPHERES);
    assert_ok(carom_world_step(world, &events));
    assert_ok(carom_world_toggle_layers_collide(world, 0, 0));
    start_recording(world, sizeof recorded.bytes);
    assert_ok(carom_world_toggle_layers_collide(world, 0, 0));
    assert_ok(carom_world_step(world, &events));
    assert_int_equal(events.stay.count, 1);
    live[0] = digests_of(world, &events);
    carom_world_destroy(world);
    save_tape("undone.carom", recorded.size);
    assert_replays("undone.carom", live, 1);
}

static bool is_recording(const carom_world *world) {
    carom_world_statistics statistics = {.size = sizeof statistics};
    assert_ok(carom_world_get_statistics(world, &statistics));
    return statistics.is_recording;
}

TEST(a_resting_object_costs_no_bytes_and_a_failed_write_stops_the_recorder) {
    carom_world *world;
    carom_events events;
    assert_ok(carom_world_create(NULL, &world));
    assert_false(is_recording(world));
    start_recording(world, 1 << 16);
    for (uint32_t step = 0; is_recording(world); step++) {
        const size_t before = recorded.size;
        uint64_t seed = step < 20 ? 0 : step;
        for (uint32_t id = 0; id < IDS; id++)
            put_any_shape(world, &seed, id, kind_of_shape((carom_shape)(id % SHAPES)));
        if (step == 5) assert_ok(carom_world_trim(world));
        assert_ok(carom_world_step(world, &events));
        if (step > 0 && step < 20) assert_int_equal(recorded.size - before, STEP_BYTES);
    }
    const size_t size = recorded.size;
    assert_ok(carom_world_step(world, &events));
    assert_int_equal(recorded.size, size);
    start_recording(world, 1 << 16);
    assert_ok(carom_world_set_recorder(world, NULL, NULL));
    assert_false(is_recording(world));
    carom_world_destroy(world);
}

static carom_world *start_game(void) {
    carom_world *world;
    assert_ok(carom_world_create(NULL, &world));
    start_recording(world, sizeof recorded.bytes);
    return world;
}

static void step_game(carom_world *world) {
    carom_events events;
    assert_ok(carom_world_step(world, &events));
}

static void end_game(carom_world *world, const char *path) {
    carom_world_destroy(world);
    save_tape(path, recorded.size);
}

/* Each kind of chunk, and a second header, in as few bytes as can be. */
static void play_short_game(void) {
    carom_world *const world = start_game();
    for (uint32_t step = 0; step < 5; step++) {
        for (uint32_t id = 0; id < 2 && step < 2; id++)
            put_any_shape(world, &(uint64_t){step}, id, id ? SHAPE_BOXES : SHAPE_SPHERES);
        if (step == 1) assert_ok(carom_world_set_mask(world, &(uint32_t){1}, 1, 3, 3));
        if (step == 2) assert_ok(carom_world_shift(world, (carom_vector){1, 2, 3}));
        if (step == 2) assert_ok(carom_world_toggle_layers_collide(world, 1, 2));
        if (step == 3) assert_ok(carom_world_remove(world, &(uint32_t){1}, 1));
        if (step == 4) assert_ok(carom_world_set_recorder(world, write_to_tape, &recorded));
        carom_events events;
        assert_ok(carom_world_step(world, &events));
        live[step] = digests_of(world, &events);
        ends[step] = recorded.size;
    }
    carom_world_destroy(world);
}

/* Plays as many steps as the reader takes for good, which must be the live ones, and returns their number. */
static uint32_t count_good_steps(const char *path) {
    failure why;
    scene_facts facts;
    recording *const source = recording_open(gzopen(path, "rb"), path, SCENE_MAX_FRAMES, &facts, &why);
    if (!source) return 0;
    assert_non_null(recording_damage(source));
    assert_holds(recording_damage(source), " byte ");
    facts.name = path;
    playback *const player = playback_create(&facts, NULL, &why);
    for (uint32_t step = 0; step < facts.frames; step++) {
        frame shapes;
        playback_result stepped = {0};
        assert_true(recording_next(source, &shapes, &why) && playback_step(player, &shapes, &stepped, &why));
        const step_digests replayed = digests_of(playback_world(player), &stepped.events);
        assert_memory_equal(&replayed, &live[step], sizeof replayed);
    }
    playback_destroy(player);
    recording_close(source);
    return facts.frames;
}

TEST(every_flipped_bit_is_reported_and_the_steps_before_it_play) {
    play_short_game();
    save_tape("flipped.carom", recorded.size);
    FILE *const stream = fopen("flipped.carom", "r+b");
    for (size_t byte = 0, good_steps = 0; byte < recorded.size; byte++) {
        good_steps += byte == ends[good_steps];
        for (int bit = 0; bit < 8; bit++) {
            rewind(stream);
            recorded.bytes[byte] ^= 1 << bit;
            assert_true(fwrite(recorded.bytes, recorded.size, 1, stream) == 1 && fflush(stream) == 0);
            recorded.bytes[byte] ^= 1 << bit;
            assert_int_equal(count_good_steps("flipped.carom"), good_steps);
        }
    }
    fclose(stream);
}

TEST(a_lost_step_is_reported_although_each_chunk_is_whole) {
    play_short_game();
    memmove(recorded.bytes + ends[1], recorded.bytes + ends[2], recorded.size - ends[2]);
    save_tape("gap.carom", recorded.size - (ends[2] - ends[1]));
    assert_exits(0, "bench events gap.carom");
    char note[128];
    snprintf(note, sizeof note, "the chunk at byte %zu is damaged: its checksum does not match; it plays the 2 whole",
             ends[1]);
    assert_holds(shell_err, note);
}

TEST(a_damaged_recording_of_format_1_plays_up_to_the_chunk_that_makes_no_sense) {
    play_short_game();
    const size_t size = convert_to_format_1(recorded.bytes, ends[3]);
    recorded.bytes[size - 20] = 99; /* the kind of the last step's removal */
    save_tape("old.carom", size);
    assert_replays("old.carom", live, 3);
    assert_exits(0, "bench events old.carom");
    assert_holds(shell_err, "is damaged: its kind is unknown; it plays the 3 whole steps");
}

TEST(a_recording_may_end_with_pending_edits_but_not_inside_a_step) {
    carom_world *const world = start_game();
    put_any_shape(world, &(uint64_t){0}, 7, SHAPE_BOXES);
    step_game(world);
    for (int edit = 0; edit < 3; edit++) {
        if (edit == 0) assert_ok(carom_world_shift(world, (carom_vector){1, 0, 0}));
        if (edit == 1) assert_ok(carom_world_remove(world, &(uint32_t){7}, 1));
        if (edit == 2) assert_ok(carom_world_set_recorder(world, write_to_tape, &recorded));
        save_tape("pending.carom", recorded.size);
        assert_prints("bench events pending.carom", "frame,event,a,b\n");
    }
    put_any_shape(world, &(uint64_t){0}, 8, SHAPE_BOXES);
    step_game(world);
    recorded.size -= STEP_BYTES;
    end_game(world, "pending.carom");
    assert_exits(0, "bench events pending.carom");
    assert_holds(shell_err, "it is cut short");
}

TEST(a_rotated_rectangle_is_2d_and_a_tilted_one_is_not) {
    carom_world *const world = start_game();
    carom_geometry shapes[] = {
        {CAROM_SHAPE_OBB, .as.obb = {{0, 0, 0}, {4, 1, 0}, {{0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, {0, 0, 1}}}},
        {CAROM_SHAPE_SPHERE, .as.sphere = {2, 3, 0, 0.5f}}};
    assert_ok(carom_world_put_each(world, (uint32_t[]){1, 2}, shapes, 2));
    step_game(world);
    save_tape("flat.carom", recorded.size);
    assert_prints("bench generate flat.carom | bench pairs -", "frame,a,b\n0,1,2\n");
    assert_holds(shell_err, "read flat.carom: 2D spheres and oriented boxes");
    shapes[0].as.obb.axes[2].x = 0.5f;
    assert_ok(carom_world_put_each(world, (uint32_t[]){1}, shapes, 1));
    step_game(world);
    end_game(world, "tilted.carom");
    assert_exits(0, "bench pairs tilted.carom");
    assert_holds(shell_err, "read tilted.carom: 3D");
}

TEST(every_command_takes_a_recording_even_one_that_begins_empty) {
    carom_world *const world = start_game();
    for (uint64_t step = 0, seed = 0; step < 4; step++) {
        for (uint32_t id = 0; step > 0 && id < IDS; id++)
            put_any_shape(world, &seed, id, SHAPE_BOXES);
        step_game(world);
    }
    end_game(world, "late.carom");
    assert_exits(0, "bench pairs late.carom >direct.csv");
    assert_holds(shell_err, "read late.carom: 3D boxes, 4 frames, up to 60 objects\n");
    assert_exits(0, "bench generate late.carom >late.csv && bench pairs late.csv | cmp - direct.csv");
    assert_exits(0, "bench replay late.carom -o late.html && bench profile late.carom");
    assert_exits(0, RUN "--scene late.carom");
}

TEST(the_csv_of_a_recording_has_its_shapes_and_its_empty_frames) {
    for (uint32_t shape = 0; shape <= SHAPES; shape++) { /* the last is all of them */
        carom_world *const world = start_game();
        for (uint64_t step = 0, seed = 0; step < 8; step++) {
            for (uint32_t id = 0; id < IDS; id++) {
                if (step % 4 == 1 || (step % 4 == 2 && id % 3 == 0))
                    put_any_shape(world, &seed, id, kind_of_shape((carom_shape)(shape < SHAPES ? shape : id % SHAPES)));
                if (step % 4 == 2 && shape == SHAPES) assert_ok(carom_world_set_group(world, &id, 1, id % 4));
                if (step % 4 == 3) assert_ok(carom_world_remove(world, &id, 1));
            }
            if (step == 5) assert_ok(carom_world_shift(world, (carom_vector){1, 2, 3}));
            step_game(world);
        }
        end_game(world, "gaps.carom");
        assert_exits(0, "bench events gaps.carom >direct.csv && grep -q ^3,exit direct.csv");
        assert_holds(shell_err, shape == CAROM_SHAPE_SEGMENT ? "3D segments and capsules" : "3D");
        assert_exits(0, "bench generate gaps.carom | bench events - | cmp - direct.csv");
        assert_exits(0, RUN "--scene gaps.carom --target scalar");
    }
}

TEST(a_shift_along_z_lifts_resting_segments_as_capsules_but_not_in_format_1) {
    carom_world *const world = start_game();
    const float at[] = {1, 2, 3, 4};
    const carom_geometries segment = {CAROM_SHAPE_SEGMENT, .as.segments = {at, at + 1, at + 2, at + 3, 1}};
    assert_ok(carom_world_put(world, &(uint32_t){7}, &segment));
    step_game(world);
    assert_ok(carom_world_shift(world, (carom_vector){10, 20, 3}));
    step_game(world);
    end_game(world, "lifted.carom");
    assert_exits(0, "bench generate lifted.carom");
    assert_holds(shell_out, "\n0,7,segment,");
    assert_holds(shell_out, "\n1,7,capsule,");
    recorded.size = convert_to_format_1(recorded.bytes, recorded.size);
    save_tape("flat.carom", recorded.size);
    assert_exits(0, "bench generate flat.carom");
    assert_holds(shell_out, "\n0,7,1,2,3,4\n1,7,11,22,13,24\n");
    assert_exits(0, "cat flat.carom lifted.carom flat.carom >all.carom && bench generate all.carom");
    assert_holds(shell_out, "\n1,7,segment,");
    assert_holds(shell_out, "\n3,7,capsule,");
    assert_holds(shell_out, "\n5,7,segment,");
}

/* The game shifts its origin in frame 30, as well as removing and putting again each of its ids. */
TEST(profile_names_every_cause_of_a_frame_and_takes_no_change_of_filters_for_a_move) {
    enum { CRATES = 3000 };
    carom_world *const world = start_game();
    for (uint32_t step = 0; step <= 90; step++) {
        for (uint32_t id = 0; id < CRATES; id++) {
            const float x = 3 * (float)id, radius = 1;
            if (step == 30) assert_ok(carom_world_remove(world, &id, 1));
            if (step == 0 || step == 30)
                assert_ok(carom_world_put_spheres(world, &id, &(carom_spheres){&x, &radius, NULL, &radius, 1}));
            if (step == 60) assert_ok(carom_world_set_group(world, &id, 1, 5));
        }
        if (step == 30) assert_ok(carom_world_shift(world, (carom_vector){1, 0, 0}));
        if (step == 70 || step == 90) assert_ok(carom_world_toggle_layers_collide(world, 0, 0));
        step_game(world);
    }
    end_game(world, "causes.carom");
    assert_exits(0, "bench profile causes.carom --worst 20");
    assert_holds(shell_out, "  frame 30\n    a shift of the origin: every pair had to be found again\n"
                            "    a mass spawn: 3000 objects were added\n    a mass removal: 3000 objects");
    assert_holds(shell_out, "  frame 60\n    a mass change of filters: 3000 objects");
    assert_holds(shell_out, "  frame 90\n    a new matrix of layers");
    assert_null(strstr(shell_out, " moved\n"));
}

TEST(profile_names_the_slow_frames_of_the_example_game) {
    assert_exits(0, "'" EXAMPLE_GAME "' game.carom && bench profile game.carom --worst 20");
    assert_holds(shell_out, "  frame 30\n    a mass spawn: 20000 objects were added\n");
    assert_holds(shell_out, "  frame 60\n    a mass wake: 39950 objects moved after lying still\n");
    assert_holds(shell_out, "    many awake: 40000 objects changed lately");
    assert_holds(shell_out, "  frame 100\n    a giant object: 40000 touches or has just left 40000 others\n");
}

/* data/game.carom shifts segments along z, and data/game-events.csv has its events, both from a release that wrote
 * format 1. They must never be made again. */
TEST(a_stored_recording_of_format_1_gives_the_events_of_its_game) {
    assert_exits(0, "bench events '" DATA "/game.carom' | cmp - '" DATA "/game-events.csv'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_replayed_events_equal_the_live_ones_from_wherever_the_recording_starts),
        cmocka_unit_test(a_recording_that_is_cut_short_plays_up_to_its_last_whole_step),
        cmocka_unit_test(zeros_may_replace_the_end_of_a_recording_from_any_byte_on),
        cmocka_unit_test(a_cut_gzip_file_plays_even_if_zeros_follow),
        cmocka_unit_test(recordings_that_follow_one_another_in_a_file_play_as_one),
        cmocka_unit_test(a_foreign_or_later_recording_or_one_without_a_good_step_is_refused_with_the_cause),
        cmocka_unit_test(a_change_of_the_matrix_that_is_undone_after_the_snapshot_is_undone_in_the_replay),
        cmocka_unit_test(a_resting_object_costs_no_bytes_and_a_failed_write_stops_the_recorder),
        cmocka_unit_test(every_flipped_bit_is_reported_and_the_steps_before_it_play),
        cmocka_unit_test(a_lost_step_is_reported_although_each_chunk_is_whole),
        cmocka_unit_test(a_damaged_recording_of_format_1_plays_up_to_the_chunk_that_makes_no_sense),
        cmocka_unit_test(a_recording_may_end_with_pending_edits_but_not_inside_a_step),
        cmocka_unit_test(a_rotated_rectangle_is_2d_and_a_tilted_one_is_not),
        cmocka_unit_test(every_command_takes_a_recording_even_one_that_begins_empty),
        cmocka_unit_test(the_csv_of_a_recording_has_its_shapes_and_its_empty_frames),
        cmocka_unit_test(a_shift_along_z_lifts_resting_segments_as_capsules_but_not_in_format_1),
        cmocka_unit_test(profile_names_every_cause_of_a_frame_and_takes_no_change_of_filters_for_a_move),
        cmocka_unit_test(profile_names_the_slow_frames_of_the_example_game),
        cmocka_unit_test(a_stored_recording_of_format_1_gives_the_events_of_its_game),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
