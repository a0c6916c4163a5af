// How a result fails, in so few terms that another seed or machine gives the same. Known failures
// and baselines hold on to this, so that no new fault can hide behind an old one.
#pragma once

#include "core/result/result.h"

// Of a known failure, a list that is empty allows anything, and so does an error that is NAN.
typedef struct gg_failure {
    gg_strings statuses, culprits;
    double error; // the largest, as a share of its tensor's peak; NAN if no value is to blame
} gg_failure;

// Of a `fail`, a `crash`, a `timeout` or an `xfail`.
bool gg_result_has_failure(const gg_result *result);
gg_failure gg_result_failure(gg_arena *arena, const gg_result *result);

bool gg_failure_says_nothing(const gg_failure *known);

// Makes `known` cover another failure too.
void gg_failure_join(gg_arena *arena, gg_failure *known, const gg_failure *other);

// The same kind of failure, whatever its size. A known culprit may be cut short: "Relu" or "Relu
// forward" covers "Relu forward: loses a NaN".
bool gg_failure_is_alike(const gg_failure *known, const gg_failure *now);

// That, and not much worse.
bool gg_failure_covers(const gg_failure *known, const gg_failure *now);

// "fail (Tanh backward) with an error of 0.0001"
const char *gg_failure_words(gg_arena *arena, const gg_failure *failure);
