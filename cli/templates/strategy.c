/* A strategy for tt. tt.h describes everything that it can use. After each edit, run `make`, or:
 *
 *     cc -O2 -shared -fPIC -o lib{name}.{extension} {name}.c
 */
#include "tt.h"

/* Called whenever it is your turn. Return an open square: 1 2 3 / 4 5 6 / 7 8 9. */
static int32_t choose(void *state, const tt_position *position, const tt_turn *turn) {
    (void)state; /* what create returned, if you add one to the table below */

    uint32_t centre = position->height / 2 * position->width + position->width / 2 + 1;
    if (tt_mark_at(position, centre) == TT_NOBODY) return (int32_t)centre;

    /* Your ideas go here. */

    int32_t open[TT_MAX_SQUARES];
    uint32_t count = 0;
    for (uint32_t square = 1; square <= position->width * position->height; square++) {
        if (tt_mark_at(position, square) == TT_NOBODY) open[count++] = (int32_t)square;
    }
    return open[turn->random_below(turn->host, count)];
}

const tt_table *tt_plugin(void) {
    static const tt_table table = {
        .abi_version = TT_ABI_VERSION,
        .size = sizeof(tt_table),
        .choose = choose,
    };
    return &table;
}
