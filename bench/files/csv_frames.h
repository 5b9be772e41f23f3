/* Finds the frames of a scene file that has no frame column. In order of preference, they come from comments such as
 * "# frame 3" between the rows, from a column of times, or from a header that is repeated. */
#ifndef BENCH_CSV_FRAMES_H
#define BENCH_CSV_FRAMES_H

#include "files/csv_keys.h"
#include "files/scene_file.h"

/* Runs of rows, each up to the start of the next. */
typedef struct row_runs {
    uint32_t count, capacity;
    uint32_t *first_rows, *keys;
} row_runs;

/* Starts as all zero. */
typedef struct frame_clues {
    row_runs commented; /* a run after each frame comment */
    key_column comment_keys;
    bool comment_names_frame; /* the last frame comment gave a frame, and not a time */
    row_runs headed;          /* a run after each repeated header */
    key_column times;         /* the keys of the time column, which stand in the rows' frame numbers */
    uint32_t timeless_line;   /* the last whose time is empty, or 0 */
} frame_clues;

/* Tell it of each comment (the text after the '#') and each repeated header, with the number of rows so far. */
bool frame_clues_add_comment(frame_clues *clues, const char *comment, uint32_t rows, failure *why);
void frame_clues_add_header(frame_clues *clues, uint32_t rows);

typedef enum frame_source { FRAMES_NONE, FRAMES_BY_COMMENTS, FRAMES_BY_TIMES, FRAMES_BY_HEADERS } frame_source;

/* Sets the frame number of every row, and says where the numbers came from. */
bool frame_clues_apply(frame_clues *clues, bool has_times, scene_file *content, frame_source *source, failure *why);

void frame_clues_release(frame_clues *clues);

#endif
