/* A client predicts that a remote player keeps running, and sees it hit a wall. Then the true input arrives: the player
 * had stopped. The client goes back to its last confirmed frame and plays on from there. Digests show the desync. */
#include "check.h"

enum { WALL_ID = 1, PLAYER_ID = 2 };

typedef struct game {
    carom_world *world;
    float player_x;
    size_t bumps;
} game;

static game start_game(void) {
    game state = {0};
    check(carom_world_create(NULL, &state.world));
    const uint32_t id = WALL_ID;
    const carom_geometry wall = {CAROM_SHAPE_AABB, {.aabb = {{6, -1, 0}, {7, 1, 0}}}};
    check(carom_world_put_each(state.world, &id, &wall, 1));
    return state;
}

static void play(game *state, int frames, float speed) {
    const uint32_t id = PLAYER_ID;
    for (int frame = 0; frame < frames; frame++) {
        state->player_x += speed;
        const carom_geometry player = {CAROM_SHAPE_SPHERE, {.sphere = {state->player_x, 0, 0, 0.5f}}};
        check(carom_world_put_each(state->world, &id, &player, 1));
        carom_events events;
        check(carom_world_step(state->world, &events));
        state->bumps += events.enter.count;
    }
}

/* Reuses the memory of to's world, so it allocates nothing once warm. */
static void copy_game(game *to, const game *from) {
    check(carom_world_copy(to->world, from->world));
    to->player_x = from->player_x;
    to->bumps = from->bumps;
}

static void report(const char *when, const game *client, const game *server) {
    uint64_t ours, theirs;
    check(carom_world_digest(client->world, &ours));
    check(carom_world_digest(server->world, &theirs));
    printf("%s: x = %.0f, bumps = %zu, %s\n", when, client->player_x, client->bumps,
           ours == theirs ? "in sync" : "out of sync");
}

int main(void) {
    game server = start_game(), client = start_game(), confirmed = start_game();
    play(&server, 4, 1);
    play(&client, 4, 1);
    copy_game(&confirmed, &client);
    report("confirmed", &client, &server);

    play(&server, 3, 0);
    play(&client, 3, 1);
    report("predicted", &client, &server);

    copy_game(&client, &confirmed);
    play(&client, 3, 0);
    report("replayed", &client, &server);

    carom_world_destroy(server.world);
    carom_world_destroy(client.world);
    carom_world_destroy(confirmed.world);
}
