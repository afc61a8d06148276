/* The rules of solved/inarow.py, line for line, as plain C with no checks, playing at random and
 * storing nothing. It shows what any compiler could make of that code.
 * Takes the rules wide, high, need and drop. Prints games per CPU second, then the first seat's wins. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct { long wide, high, need, drop; } Rules;
typedef struct { long to_move, cell[48], placed, winner; } State;

static uint64_t counter;

static long below(long n) {
    uint64_t z = counter += 0x9e3779b97f4a7c15ULL;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
    return ((z ^ (z >> 31)) >> 32) * n >> 32;
}

static long list_moves(const State *state, Rules rules, long *moves) {
    long count = 0;
    for (long x = 0; x < rules.wide; x++)
        for (long y = 0; y < rules.high; y++)
            if (state->cell[y * 8 + x] == 0) {
                moves[count++] = y * 8 + x;
                if (rules.drop) break;
            }
    return count;
}

static inline long reach(const State *state, Rules rules, long x, long y, long dx, long dy) {
    long n = 0;
    for (x += dx, y += dy; 0 <= x && x < rules.wide && 0 <= y && y < rules.high &&
                           state->cell[y * 8 + x] == state->to_move + 1; x += dx, y += dy)
        n++;
    return n;
}

static long winner(Rules rules) {
    static const long ways[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    State state = {0};
    for (long moves[48];; state.to_move = 1 - state.to_move) {
        long place = moves[below(list_moves(&state, rules, moves))], y = place / 8, x = place % 8;
        state.cell[place] = state.to_move + 1;
        state.placed++;
        for (int way = 0; way < 4; way++) {
            long dx = ways[way][0], dy = ways[way][1];
            if (1 + reach(&state, rules, x, y, dx, dy) + reach(&state, rules, x, y, -dx, -dy) >= rules.need)
                state.winner = state.to_move + 1;
        }
        if (state.winner || state.placed == rules.wide * rules.high) return state.winner;
    }
}

int main(int count, char **given) {
    if (count != 5) return 2;
    Rules rules = {atol(given[1]), atol(given[2]), atol(given[3]), atol(given[4])};
    const long games = 300000;
    long first_seat_wins = 0;
    clock_t start = clock();
    for (long game = 0; game < games; game++) first_seat_wins += winner(rules) == 1;
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%.0f %.4f\n", games / seconds, (double)first_seat_wins / games);
}
