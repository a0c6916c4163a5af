// The cases of a search, in an order that depends on nothing but the seed and what is searched.
#pragma once

#include "harness/run/fuzz/draft.h"

// The cases of one operator, or the graphs. Each is steered by those before it.
typedef struct gg_series {
    gg_fuzz_subject subject;
    const char *name; // "Gemm", or "graph"
    gg_key key;
    gg_coverage coverage;
    gg_choices sizes;  // each that a case has had
    int64_t count;     // of its cases so far
    int64_t refused;   // draws that gave no valid case
    char refusal[256]; // why the last did not
    int most_choices;  // of a case
    bool is_unlisted;  // by the backend, which will then hardly run it
    bool is_over;      // no draw gave a valid case
} gg_series;

// All that it takes to draw a case again.
typedef struct gg_fuzzed {
    gg_series *series;
    int64_t number; // in its series, from 1
    gg_key key;
    gg_choices choices;
    const char *name, *yaml;
    gg_strings operators;
} gg_fuzzed;

// Starts with its first two members.
typedef struct gg_series_list {
    gg_arena *arena;
    int64_t seed;
    gg_series *items;
    int count;
    int64_t turn;
} gg_series_list;

// A series for each operator that one of the globs matches, or for all if there is none.
gg_status gg_series_of_operators(gg_series_list *list, const gg_strings *globs, unsigned dtypes);

// One of graphs. If there are globs, each graph holds an operator that one of them matches.
gg_status gg_series_of_graphs(gg_series_list *list, const gg_strings *globs, unsigned dtypes);

// The next case, in the arena. False if no series has any left.
bool gg_series_next(gg_series_list *list, gg_arena *arena, gg_fuzzed *next);

// What the largest case may cost.
extern const double gg_most_fuzz_work;
