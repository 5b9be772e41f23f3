/* Writes a self-contained web page around one block of data. */
#ifndef BENCH_PAGE_H
#define BENCH_PAGE_H

struct json_object;

/* The text that comes before a page's data, and after it. embed.cmake makes it from the folder of the page. */
typedef struct page {
    const unsigned char *head, *tail;
} page;

extern const page report_page, replay_page;

/* Returns an exit_code, having reported any failure. An existing file is replaced only by a complete page. */
int page_write(const page *around, struct json_object *data, const char *path);

#endif
