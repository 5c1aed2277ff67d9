/* The busy beaver with four states, in tree normal form, as a careful C programmer would search it.
   It prints the most steps below BOUND after which a machine halts, and its CPU seconds. */
#include <stdio.h>
#include <time.h>

enum { STATES = 4, BOUND = 200 };
typedef struct { signed char is_set, symbol, move, state; } Action;
typedef struct { signed char cells[2 * BOUND]; } Tape;

static Action rule[STATES][2];
static int most;

static void go_on(const Tape *given, int head, int state, int step, int newest, int unset) {
    Tape tape = *given;
    Action *action;
    for (;; step++) {
        if (step == BOUND) return;
        action = &rule[state][tape.cells[head]];
        if (!action->is_set) break;
        tape.cells[head] = action->symbol;
        head += action->move;
        state = action->state;
    }
    if (step > most) most = step; /* this entry may halt */
    if (unset == 1) return;
    for (int next = 0; next < STATES && next <= newest + 1; next++)
        for (int way = 0; way < 4; way++) {
            if (step == 1 && way % 2 == 0) continue;
            *action = (Action){1, way / 2, way % 2 ? 1 : -1, next};
            go_on(&tape, head, state, step, next > newest ? next : newest, unset - 1);
        }
    action->is_set = 0;
}

int main(void) {
    static const Tape blank;
    go_on(&blank, BOUND, 0, 1, 0, 2 * STATES);
    printf("%d %f\n", most, (double)clock() / CLOCKS_PER_SEC);
}
