/* The firing squad with four states, as a careful C programmer would search it: recursion, a bit
   mask for each cell's cone, and backjumping. Usage: squad LONGEST. It prints the number of partial
   rules and its CPU seconds. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { QUIET = 0, GENERAL = 1, FIRE = 3, UNSET = -1, MOST = 14 };
typedef struct { int state; uint64_t blame; } Cell;

static Cell rule[64], history[MOST + 1][2 * MOST][MOST + 2];
static int longest;
static long rules;

/* Go on at cell x and time t of the length n. Gives the choices that the failure rests on. */
static uint64_t go_on(int n, int t, int x, uint64_t choice) {
    for (; n <= longest; n++, t = 1)
        for (; t < 2 * n - 1; t++, x = 1)
            for (const int must_fire = t == 2 * n - 2; x <= n; x++) {
                const Cell *seen = history[n][t - 1] + x - 1;
                Cell *entry = rule + seen[0].state * 16 + seen[1].state * 4 + seen[2].state;
                uint64_t cone = seen[0].blame | seen[1].blame | seen[2].blame;
                if (entry->state == UNSET) {
                    entry->blame = choice;
                    for (int state = must_fire ? FIRE : QUIET; state < FIRE + must_fire; state++) {
                        entry->state = state;
                        const uint64_t failure = go_on(n, t, x, choice << 1);
                        if (!(failure & choice)) {
                            cone = failure;
                            break;
                        }
                        cone |= failure;
                    }
                    entry->state = UNSET;
                    return cone & (choice - 1);
                }
                cone |= entry->blame;
                if ((entry->state == FIRE) != must_fire) return cone;
                history[n][t][x] = (Cell){entry->state, cone};
            }
    rules++;
    return UINT64_MAX;
}

int main(int argc, char **argv) {
    longest = argc > 1 ? atoi(argv[1]) : 0;
    if (longest < 2 || longest > MOST) return 2;
    for (int k = 0; k < 64; k++) rule[k].state = UNSET;
    rule[QUIET].state = rule[FIRE].state = QUIET;
    for (int n = 2; n <= longest; n++) {
        history[n][0][1].state = GENERAL;
        for (int t = 0; t < 2 * n; t++) history[n][t][0].state = history[n][t][n + 1].state = FIRE;
    }
    go_on(2, 1, 1, 1);
    printf("%ld %f\n", rules, (double)clock() / CLOCKS_PER_SEC);
}
