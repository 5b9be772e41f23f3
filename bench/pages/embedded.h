/* The pages' HTML, styles and scripts, which embed.cmake puts into the program from report/ and replay/. */
#ifndef BENCH_EMBEDDED_H
#define BENCH_EMBEDDED_H

/* The text that comes before the page's data, and after it. */
typedef struct page {
    const unsigned char *head, *tail;
} page;

extern const page report_page, replay_page;

#endif
