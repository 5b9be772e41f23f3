/* Fast bullets and thin walls, in 2D. A bullet flies 15 m in a frame and a wall is 1 cm thick, so a test of where they
 * are at the end of each frame would see nothing. Sweeping their paths finds every hit, at any frame rate:
 *
 *     bound each path  ->  broadphase  ->  time of impact for each candidate  ->  stop at the earliest */
#include <carom/carom.h>
#include <stdio.h>
#include <stdlib.h>

enum { BULLETS = 5, WALLS = 2 };

static const float bullet_size = 0.01f, speed = 900; /* metres, and metres per second */

/* The near wall covers the three lower bullets. The far wall covers all but the top one. */
static const float wall_left[WALLS] = {50, 52}, wall_right[WALLS] = {50.01f, 52.01f};
static const float wall_bottom[WALLS] = {-1, -1}, wall_top[WALLS] = {2.5f, 3.5f};
static const carom_aabbs walls = {{wall_left, wall_bottom, NULL}, {wall_right, wall_top, NULL}, WALLS};

typedef struct volley {
    float left[BULLETS], bottom[BULLETS], right[BULLETS], top[BULLETS];
    bool stopped[BULLETS];
} volley;

static void check(carom_status status) {
    if (status == CAROM_OK) return;
    fprintf(stderr, "carom: %s\n", carom_status_text(status));
    exit(EXIT_FAILURE);
}

static void advance(carom_broadphase *broadphase, volley *bullets, float seconds) {
    float move_x[BULLETS], move_y[BULLETS] = {0}, share[BULLETS];
    for (int i = 0; i < BULLETS; i++) {
        move_x[i] = bullets->stopped[i] ? 0 : speed * seconds;
        share[i] = 1;
    }
    const carom_aabbs boxes = {{bullets->left, bullets->bottom, NULL}, {bullets->right, bullets->top, NULL}, BULLETS};
    const carom_vectors moves = {move_x, move_y, NULL, BULLETS};

    /* A box around each bullet's whole path, and the walls that those boxes touch. */
    float room[4][BULLETS];
    const carom_aabb_arrays path_arrays = {{room[0], room[1], NULL}, {room[2], room[3], NULL}};
    check(carom_aabbs_sweep_bounds(&boxes, &moves, &path_arrays));
    const carom_aabbs paths = carom_aabb_arrays_view(&path_arrays, BULLETS);
    carom_pairs candidates;
    check(carom_broadphase_find_between(broadphase, &paths, &walls, &candidates));

    /* When each candidate touches, as a share of the frame. The walls rest, so they have no moves. */
    carom_pair hits[BULLETS * WALLS];
    float t[BULLETS * WALLS];
    size_t found;
    check(carom_aabbs_sweep_filter(&boxes, &moves, &walls, NULL, candidates, hits, t, &found));
    for (size_t k = 0; k < found; k++) {
        if (t[k] < share[hits[k].a]) share[hits[k].a] = t[k];
        bullets->stopped[hits[k].a] = true;
    }

    for (int i = 0; i < BULLETS; i++) {
        bullets->left[i] += share[i] * move_x[i];
        bullets->right[i] += share[i] * move_x[i];
    }
}

int main(void) {
    static const int frame_rates[] = {10, 60, 240};
    carom_broadphase *broadphase;
    check(carom_broadphase_create(NULL, &broadphase));
    bool all_stopped = true;
    for (size_t run = 0; run < sizeof frame_rates / sizeof *frame_rates; run++) {
        volley bullets = {0};
        for (int i = 0; i < BULLETS; i++) {
            bullets.left[i] = -bullet_size;
            bullets.bottom[i] = (float)i;
            bullets.top[i] = (float)i + bullet_size;
        }
        for (int frame = 0; frame < frame_rates[run] / 10; frame++)
            advance(broadphase, &bullets, 1 / (float)frame_rates[run]);

        printf("%3d frames per second: after 0.1 s the tips are at", frame_rates[run]);
        for (int i = 0; i < BULLETS; i++) {
            printf(" %.2f", (double)bullets.right[i]);
            all_stopped = all_stopped && bullets.stopped[i] == (i < BULLETS - 1);
        }
        printf("\n");
    }
    carom_broadphase_destroy(broadphase);
    return all_stopped ? EXIT_SUCCESS : EXIT_FAILURE;
}
