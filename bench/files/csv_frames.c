#include "files/csv_frames.h"

#include "common/memory.h"
#include "files/csv_header.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Drops the last run if it has no rows. */
static void drop_empty_run(row_runs *runs, uint32_t rows) {
    if (runs->count && runs->first_rows[runs->count - 1] == rows) runs->count--;
}

static void add_run(row_runs *runs, uint32_t first_row, uint32_t key) {
    if (runs->count == runs->capacity) {
        runs->capacity = runs->capacity ? 2 * runs->capacity : 64;
        runs->first_rows = memory_resize(runs->first_rows, runs->capacity, sizeof(uint32_t));
        runs->keys = memory_resize(runs->keys, runs->capacity, sizeof(uint32_t));
    }
    runs->first_rows[runs->count] = first_row;
    runs->keys[runs->count++] = key;
}

/* Three letters in a row are more than a unit. */
static bool has_prose(const char *text) {
    size_t letters = 0;
    for (; *text && letters < 3; text++)
        letters = isalpha((unsigned char)*text) ? letters + 1 : 0;
    return letters == 3;
}

/* Reads a comment such as "frame 3", "--- Tick: 3 ---" or "t=0.05 s". "step 2: the walls" is not one. */
static bool parse_frame_comment(const char *text, char number[NAME_SIZE], bool *names_frame) {
    char word[NAME_SIZE], key[NAME_SIZE];
    int length = 0;
    text += strspn(text, " \t#-=*[");
    if (sscanf(text, "%31[A-Za-z_ ]%n", word, &length) != 1) return false;
    text += length;
    text += strspn(text, " \t:=#,;");
    if (!isdigit((unsigned char)*text) || sscanf(text, "%31[0-9.,eE+-]%n", number, &length) != 1) return false;
    while (!isdigit((unsigned char)number[length - 1]))
        number[--length] = '\0';
    csv_name_key(word, key);
    *names_frame = csv_field_has_name(FIELD_FRAME, key);
    return *names_frame || (csv_field_has_name(FIELD_TIME, key) && !has_prose(text + length));
}

bool frame_clues_add_comment(frame_clues *clues, const char *comment, uint32_t rows, failure *why) {
    row_runs *runs = &clues->commented;
    char number[NAME_SIZE];
    bool names_frame;
    if (!parse_frame_comment(comment, number, &names_frame)) return true;
    if (!names_frame && clues->comment_names_frame) return true;
    clues->comment_names_frame = names_frame;
    drop_empty_run(runs, rows);
    uint32_t key;
    if (!key_column_read(&clues->comment_keys, number, runs->keys, runs->count, &key, why)) return false;
    add_run(runs, rows, key);
    return true;
}

void frame_clues_add_header(frame_clues *clues, uint32_t rows) {
    drop_empty_run(&clues->headed, rows);
    if (rows > 0) add_run(&clues->headed, rows, clues->headed.count + 1);
}

/* Rows before the first run get frame 0. */
static void number_rows(const row_runs *runs, scene_file *content) {
    for (uint32_t row = 0, next = 0, number = 0; row < content->rows; row++) {
        if (next < runs->count && runs->first_rows[next] == row) number = runs->keys[next++];
        content->numbers[row] = number;
    }
}

/* A still scene may have a time as well, such as when each object was made. In a recording an id comes back; if there
 * are no ids, several rows share a time. */
static bool looks_recorded(const scene_file *content) {
    uint32_t same = 1;
    while (same < content->rows && content->numbers[same] == content->numbers[0])
        same++;
    carom_pair rows;
    return same < content->rows &&
           find_repeated_key(content->has_ids ? content->ids : content->numbers, content->rows, &rows);
}

bool frame_clues_apply(frame_clues *clues, bool has_times, scene_file *content, frame_source *source, failure *why) {
    row_runs *commented = &clues->commented;
    drop_empty_run(commented, content->rows);
    drop_empty_run(&clues->headed, content->rows);
    if (has_times) free((void *)key_column_finish(&clues->times, KEYS_AS_TIMES, content->numbers, content->rows));

    if (commented->count && commented->first_rows[commented->count - 1] > 0) {
        if (commented->first_rows[0] > 0)
            return FAIL(why,
                        "line %" PRIu32 ": later rows stand under comments that name their frames, but this one does "
                        "not; put such a comment above it, or add a column named frame",
                        content->lines[0]);
        free((void *)key_column_finish(&clues->comment_keys, KEYS_AS_TIMES, commented->keys, commented->count));
        number_rows(commented, content);
        *source = FRAMES_BY_COMMENTS;
    } else if (has_times && looks_recorded(content)) {
        if (clues->timeless_line) return FAIL(why, "line %" PRIu32 ": the row has no time", clues->timeless_line);
        *source = FRAMES_BY_TIMES;
    } else {
        number_rows(&clues->headed, content);
        *source = clues->headed.count ? FRAMES_BY_HEADERS : FRAMES_NONE;
    }
    return true;
}

void frame_clues_release(frame_clues *clues) {
    uint32_t *const lists[] = {clues->commented.first_rows, clues->commented.keys, clues->headed.first_rows,
                               clues->headed.keys};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        free(lists[list]);
    string_table_release(&clues->comment_keys);
    string_table_release(&clues->times);
}
