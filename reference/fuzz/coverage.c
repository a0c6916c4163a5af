// A byte for each feature, pair and triple. It lies with the member that has the highest number.
#include "reference/fuzz/coverage.h"

#include <stdio.h>
#include <sys/param.h>

// The states of such a byte. Each draw that wants it in vain adds 1 to POSSIBLE.
enum { UNSEEN, POSSIBLE, GIVEN_UP = POSSIBLE + 4, DRAWN, JUDGED };

// A graph has many choices, and those that lie far apart seldom meet in a kernel.
enum { MOST_NEIGHBOURS = 28 };

typedef struct gg_feature {
    int number;
    uint8_t alone, *pairs, *triples;
} gg_feature;

int gg_feature_of(gg_coverage *coverage, const char *choice, const char *option) {
    char name[256];
    snprintf(name, sizeof name, "%s\n%s", choice, option);
    gg_feature *feature = gg_map_get(&coverage->by_name, name);
    if (feature)
        return feature->number;
    gg_arena *arena = coverage->arena;
    int64_t number = coverage->count;
    feature = GG_NEW(arena, gg_feature, 1);
    *feature = (gg_feature){.number = coverage->count,
                            .pairs = GG_NEW(arena, uint8_t, number),
                            .triples = GG_NEW(arena, uint8_t, number * (number - 1) / 2)};
    gg_map_put(arena, &coverage->by_name, gg_text_copy(arena, name), feature);
    GG_PUSH(arena, coverage->features, coverage->count, feature);
    return feature->number;
}

static uint8_t *pair_of(const gg_coverage *coverage, int a, int b) {
    return &coverage->features[MAX(a, b)]->pairs[MIN(a, b)];
}

static uint8_t *triple_of(const gg_coverage *coverage, int a, int b, int c) {
    int high = MAX(a, MAX(b, c)), low = MIN(a, MIN(b, c)), middle = a + b + c - high - low;
    return &coverage->features[high]->triples[(int64_t)middle * (middle - 1) / 2 + low];
}

// Passes each combination of `feature` with its neighbours among `others` through `next_state`, and
// sums the worth of the states that they had.
static inline double visit(gg_coverage *coverage, gg_features others, int feature,
                           const uint8_t next_state[JUDGED + 1]) {
    static const int worth[JUDGED + 1] = {8, 8, 4, 2, 1};
    int near[MOST_NEIGHBOURS], count = 0;
    for (int i = MAX(others.count - MOST_NEIGHBOURS, 0); i < others.count; i++) {
        bool repeats = others.items[i] == feature;
        for (int k = 0; k < count; k++)
            repeats |= near[k] == others.items[i];
        if (!repeats)
            near[count++] = others.items[i];
    }
    uint8_t *state = &coverage->features[feature]->alone;
    int alone = worth[*state], pairs = 0, triples = 0;
    *state = next_state[*state];
    for (int i = 0; i < count; i++) {
        state = pair_of(coverage, near[i], feature);
        pairs += worth[*state];
        *state = next_state[*state];
        for (int k = 0; k < i; k++) {
            state = triple_of(coverage, near[k], near[i], feature);
            triples += worth[*state];
            *state = next_state[*state];
        }
    }
    return 1e8 * alone + 1e4 * pairs + triples;
}

static void fill_table(uint8_t next_state[JUDGED + 1], int least) {
    for (int state = UNSEEN; state <= JUDGED; state++)
        next_state[state] = (uint8_t)MAX(state, least);
}

double gg_coverage_gain(gg_coverage *coverage, gg_features others, int feature) {
    uint8_t next_state[JUDGED + 1];
    fill_table(next_state, POSSIBLE);
    return visit(coverage, others, feature, next_state);
}

void gg_coverage_add(gg_coverage *coverage, gg_features features, gg_coverage_mark mark) {
    uint8_t next_state[JUDGED + 1];
    fill_table(next_state, mark == GG_JUDGED ? JUDGED : mark == GG_DRAWN ? DRAWN : UNSEEN);
    for (int state = POSSIBLE; mark == GG_WANTED && state < GIVEN_UP; state++)
        next_state[state]++;
    for (int i = 0; i < features.count; i++)
        visit(coverage, (gg_features){features.items, i}, features.items[i], next_state);
}

static void count_states(const uint8_t *states, int64_t count, gg_coverage_count *total) {
    for (int64_t i = 0; i < count; i++) {
        total->possible += states[i] != UNSEEN;
        total->judged += states[i] == JUDGED;
    }
}

void gg_coverage_totals(const gg_coverage *coverage, gg_coverage_count *pairs,
                        gg_coverage_count *triples) {
    *pairs = *triples = (gg_coverage_count){0};
    for (int64_t i = 0; i < coverage->count; i++) {
        count_states(coverage->features[i]->pairs, i, pairs);
        count_states(coverage->features[i]->triples, i * (i - 1) / 2, triples);
    }
}
