// How a result fails, and whether that is as before.
#include "core/result/failure.h"

#include <math.h>
#include <string.h>

// One bug's error varies less than this with the data and the processor.
static const double much_worse = 10;

static void add_once(gg_arena *arena, gg_strings *list, const char *text) {
    if (!gg_strings_have(list, text))
        gg_strings_add(arena, list, text);
}

// The peak of a tensor that should be zero, or as good as zero, is no measure.
static double size_of(const gg_worst *worst, double least_peak) {
    if (!worst->known || (worst->over && worst->over_special == worst->over))
        return NAN;
    return worst->over_special        ? INFINITY
           : worst->peak > least_peak ? worst->error / worst->peak
                                      : NAN;
}

static void add_culprit(gg_arena *arena, gg_failure *failure, const gg_result_culprit *culprit) {
    add_once(arena, &failure->culprits, gg_culprit_name(arena, culprit));
    failure->error = fmax(failure->error, size_of(&culprit->worst, 0));
}

bool gg_result_has_failure(const gg_result *result) {
    return result->outcome < GG_OUTCOME_XPASS || result->outcome == GG_OUTCOME_XFAIL;
}

gg_failure gg_result_failure(gg_arena *arena, const gg_result *result) {
    gg_outcome outcome = result->outcome == GG_OUTCOME_XFAIL ? result->failed_as : result->outcome;
    gg_failure failure = {.error = NAN};
    gg_strings_add(arena, &failure.statuses, gg_outcome_name(outcome));
    if (result->culprit)
        add_culprit(arena, &failure, result->culprit);
    else
        gg_strings_add(arena, &failure.culprits,
                       outcome == GG_OUTCOME_FAIL ? gg_result_symptom(arena, result) : "no node");
    for (int i = 0; i < result->later_count; i++)
        add_culprit(arena, &failure, &result->later[i]);
    for (const gg_tensor_verdict *v = result->tensors; v < result->tensors + result->tensor_count;
         v++)
        if (v->status == GG_TENSOR_FAIL)
            failure.error = fmax(failure.error, size_of(&v->worst, v->atol));
    return failure;
}

bool gg_failure_says_nothing(const gg_failure *known) {
    return !known->statuses.count && !known->culprits.count && isnan(known->error);
}

void gg_failure_join(gg_arena *arena, gg_failure *known, const gg_failure *other) {
    bool is_first = gg_failure_says_nothing(known);
    for (int i = 0; i < other->statuses.count; i++)
        add_once(arena, &known->statuses, other->statuses.items[i]);
    for (int i = 0; i < other->culprits.count; i++)
        add_once(arena, &known->culprits, other->culprits.items[i]);
    if (is_first || isnan(other->error) || other->error > known->error)
        known->error = other->error;
}

static bool lists_all(const gg_strings *known, const gg_strings *texts) {
    for (int i = 0; i < texts->count && known->count; i++) {
        bool is_listed = false;
        for (int k = 0; k < known->count; k++)
            is_listed |= gg_starts_with(texts->items[i], known->items[k]) &&
                         strchr(" :", texts->items[i][strlen(known->items[k])]);
        if (!is_listed)
            return false;
    }
    return true;
}

bool gg_failure_is_alike(const gg_failure *known, const gg_failure *now) {
    return lists_all(&known->statuses, &now->statuses) &&
           lists_all(&known->culprits, &now->culprits);
}

bool gg_failure_covers(const gg_failure *known, const gg_failure *now) {
    return gg_failure_is_alike(known, now) &&
           (isnan(known->error) || now->error <= much_worse * known->error);
}

const char *gg_failure_words(gg_arena *arena, const gg_failure *failure) {
    const char *words =
        failure->statuses.count ? gg_strings_join(arena, &failure->statuses, " or ") : "a failure";
    if (failure->culprits.count)
        words =
            gg_format(arena, "%s (%s)", words, gg_strings_join(arena, &failure->culprits, "; "));
    return isnan(failure->error)
               ? words
               : gg_format(arena, "%s with an error of %.2g", words, failure->error);
}
