// Whether the values of one attempt are right.
#pragma once

#include "harness/judge/node/allowance.h"

// Of the result that is furthest off.
typedef struct gg_finding {
    int output;
    gg_scores scores;
    double shares[GG_TEST_COUNT]; // the largest of all results that were put to the four tests
    gg_dtype overflowed;          // the type of a result that rightly did, if any
} gg_finding;

static inline bool gg_is_wrong(const gg_finding *finding) {
    return finding->scores.comparison.used > 1;
}

// `c` has its bounds. Only the plain call of a node may take other subgradients. If the
// attempt is wrong, its outputs are widened.
gg_status gg_node_compare(gg_node_check *c, const gg_attempt *attempt, gg_finding *finding);

// The declaration under which an attempt, whose `result` is wrong, would pass, or NULL.
const gg_arithmetic *gg_node_explain(const gg_node_check *c, const gg_attempt *attempt, int result);

bool gg_node_has_subgradients(const gg_node_check *c);
