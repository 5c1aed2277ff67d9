/* The C baselines: each game played by itself, and a straightforward backtracking search.
 *
 *   baseline list|dense N M MINS MAXS H < table    prints: longest total seconds
 *   baseline search N M MINS MAXS H                prints: rejected seconds, then the table
 *                                                  if it finds one within PATIENCE seconds
 *   baseline count N M MINS MAXS H                 prints: winners seconds; N and M are at least 2
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { UP, RIGHT, DOWN, LEFT, SIDE = 64, KILLERS = 8, PATIENCE = 5, LOST = -1 };

static int max_n, max_m, min_s, max_s, horizon;
static int (*rows)[4];

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

/* One game on a list of piles. It stops once the farthest pile cannot arrive in time. */
static int play_list(int n, int m, int s) {
    static int grid[SIDE * SIDE], cell[SIDE * SIDE + 1], size[SIDE * SIDE], next[SIDE * SIDE + 1];
    int count = 1, distance = n + m - 2;
    cell[0] = 0, size[0] = s;
    for (int move = 0; move + distance <= horizon; move++) {
        int reached = 0, moved = 0, home = distance == 0;
#define DROP(to, stones) \
    if (stones) next[reached] = (to), reached += !grid[to], grid[to] += (stones)
        for (int k = 0; k < count; k++) {
            int at = cell[k], i = at / SIDE, j = at % SIDE, *row = rows[size[k]];
            int up = i > 0 ? row[UP] : 0, right = j < m - 1 ? row[RIGHT] : 0;
            int down = i < n - 1 ? row[DOWN] : 0, left = j > 0 ? row[LEFT] : 0;
            int sent = up + right + down + left;
            moved += sent;
            DROP(at - SIDE, up);
            DROP(at + 1, right);
            DROP(at + SIDE, down);
            DROP(at - 1, left);
            DROP(at, size[k] - sent);
        }
        count = reached, distance = 0;
        for (int k = 0; k < count; k++) {
            int at = cell[k] = next[k], away = n + m - 2 - at / SIDE - at % SIDE;
            size[k] = grid[at], grid[at] = 0;
            if (away > distance) distance = away;
        }
        if (home || !moved) return home && !moved ? move : LOST;
    }
    return LOST;
}

/* One game on a dense grid. */
static int play_dense(int n, int m, int s) {
    static int grids[2][SIDE * SIDE];
    int *grid = grids[0], *after = grids[1];
    memset(grid, 0, sizeof(int) * n * m);
    grid[0] = s;
    for (int move = 0; move <= horizon; move++) {
        int moved = 0, home = grid[n * m - 1] == s;
        memset(after, 0, sizeof(int) * n * m);
        for (int i = 0, at = 0; i < n; i++)
            for (int j = 0; j < m; j++, at++) {
                if (!grid[at]) continue;
                int *row = rows[grid[at]], sent = 0;
                if (i > 0) after[at - m] += row[UP], sent += row[UP];
                if (j < m - 1) after[at + 1] += row[RIGHT], sent += row[RIGHT];
                if (i < n - 1) after[at + m] += row[DOWN], sent += row[DOWN];
                if (j > 0) after[at - 1] += row[LEFT], sent += row[LEFT];
                after[at] += grid[at] - sent, moved += sent;
            }
        if (home || !moved) return home && !moved ? move : LOST;
        int *swap = grid;
        grid = after, after = swap;
    }
    return LOST;
}

static int verify(int (*play)(int, int, int)) {
    for (int z = 1; z <= max_s; z++)
        for (int k = 0; k < 4; k++)
            if (scanf("%d", &rows[z][k]) != 1) return 2;
    double started = now();
    long total = 0, longest = 0;
    for (int s = min_s; s <= max_s; s++)
        for (int n = 1; n <= max_n; n++)
            for (int m = 1; m <= max_m; m++) {
                int length = play(n, m, s);
                if (length == LOST) return 1;
                total += length;
                if (length > longest) longest = length;
            }
    printf("%ld %ld %f\n", longest, total, now() - started);
    return 0;
}

/* Do all games with s stones end well? The fields that were lost last are tried first. */
static int wins(int s) {
    static int killers[KILLERS][2], latest;
    for (int k = 0; k < KILLERS; k++) {
        int *field = killers[(latest + KILLERS - k) % KILLERS];
        if (field[0] && play_list(field[0], field[1], s) == LOST) return 0;
    }
    for (int n = 1; n <= max_n; n++)
        for (int m = 1; m <= max_m; m++)
            if (play_list(n, m, s) == LOST) {
                latest = (latest + 1) % KILLERS;
                killers[latest][0] = n, killers[latest][1] = m;
                return 0;
            }
    return 1;
}

static long rejected;
static double deadline;

/* Choose rows z and up, sending stones only right and down, in the order that Stonefield uses.
 * Gives 1 for a table, 0 for none, and -1 when time is up. */
static int extend(int z) {
    if (z > max_s) return 1;
    for (int few = 0; few <= z; few++)
        for (int side = 0; side < 2; side++)
            for (int light = few, heavy = z - few; light >= (z >= min_s); light--) {
                if (light > heavy - side) continue;
                rows[z][RIGHT] = side ? heavy : light, rows[z][DOWN] = side ? light : heavy;
                if (z >= min_s && !wins(z)) {
                    if (++rejected % 1024 == 0 && now() > deadline) return -1;
                    continue;
                }
                int end = extend(z + 1);
                if (end) return end;
            }
    return 0;
}

static int search(void) {
    double started = now();
    deadline = started + PATIENCE;
    int found = extend(1) == 1;
    printf("%ld %f\n", rejected, now() - started);
    for (int z = 1; found && z <= max_s; z++) printf("0 %d %d 0\n", rows[z][RIGHT], rows[z][DOWN]);
    return 0;
}

/* The ways to choose rows z and up. From MINS on a row sends stones right and down, and no way else. */
static long winners(int z) {
    if (z > max_s) return 1;
    long found = 0;
    int *row = rows[z], least = z >= min_s, back = least ? 0 : z;
    for (row[UP] = 0; row[UP] <= back; row[UP]++)
        for (row[LEFT] = 0; row[UP] + row[LEFT] <= back; row[LEFT]++)
            for (row[RIGHT] = least; row[RIGHT] <= z; row[RIGHT]++)
                for (row[DOWN] = least; row[UP] + row[LEFT] + row[RIGHT] + row[DOWN] <= z; row[DOWN]++)
                    if (z < min_s || wins(z)) found += winners(z + 1);
    return found;
}

static int count_winners(void) {
    double started = now();
    long found = winners(1);
    printf("%ld %f\n", found, now() - started);
    return 0;
}

int main(int count, char **words) {
    if (count != 7) return 2;
    max_n = atoi(words[2]), max_m = atoi(words[3]), min_s = atoi(words[4]);
    max_s = atoi(words[5]), horizon = atoi(words[6]);
    if (max_n > SIDE || max_m > SIDE) return 2;
    rows = calloc(max_s + 1, sizeof *rows);
    if (!strcmp(words[1], "search")) return search();
    if (!strcmp(words[1], "count")) return count_winners();
    return verify(strcmp(words[1], "dense") ? play_list : play_dense);
}
