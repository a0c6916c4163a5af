// Which features have met in one case, alone, in pairs and in triples. A feature is a choice with
// one of its options, such as "rows = 1".
#pragma once

#include "core/base/map.h"
#include "core/base/text.h"

// Starts with its arena.
typedef struct gg_coverage {
    gg_arena *arena;
    gg_map by_name;
    struct gg_feature **features;
    int count;
} gg_coverage;

// The features of one case.
typedef struct gg_features {
    int *items;
    int count;
} gg_features;

// Its number. It is added if it is new.
int gg_feature_of(gg_coverage *coverage, const char *choice, const char *option);

// How much a case with these features gains by one more: new features count for more than new
// pairs, and those for more than new triples. From now on, all of them count as possible.
double gg_coverage_gain(gg_coverage *coverage, gg_features others, int feature);

typedef enum gg_coverage_mark {
    GG_WANTED, // in a draw, which may yet be refused or cut down; after a few, it gains nothing
    GG_DRAWN,
    GG_JUDGED,
} gg_coverage_mark;

void gg_coverage_add(gg_coverage *coverage, gg_features features, gg_coverage_mark mark);

typedef struct gg_coverage_count {
    int64_t possible, judged;
} gg_coverage_count;

void gg_coverage_totals(const gg_coverage *coverage, gg_coverage_count *pairs,
                        gg_coverage_count *triples);
