// Holding a result to its known failure.
#include "harness/run/known_failures.h"

gg_subject gg_subject_of(const gg_case *origin, const gg_result *result) {
    return (gg_subject){.origin = origin,
                        .backend = result->backend.name,
                        .options = result->backend.options,
                        .dtype = result->dtype};
}

bool gg_known_failure_may_pass(const gg_rule *entry) {
    return entry->sometimes ||
           gg_strings_have(&entry->failure.statuses, gg_outcome_name(GG_OUTCOME_PASS));
}

static void hold_failure(const gg_rule *entry, gg_result *result) {
    gg_arena *arena = &result->arena;
    gg_failure now = gg_result_failure(arena, result);
    if (!gg_failure_covers(&entry->failure, &now)) {
        gg_result_say(result,
                      "this is %s than the known failure at %s\n  known: %s: %s\n  now:   %s",
                      gg_failure_is_alike(&entry->failure, &now) ? "much worse" : "another failure",
                      entry->place, gg_failure_words(arena, &entry->failure), entry->reason,
                      gg_failure_words(arena, &now));
        return;
    }
    result->failed_as = result->outcome;
    result->outcome = GG_OUTCOME_XFAIL;
    result->covers_any = gg_failure_says_nothing(&entry->failure);
    result->reason = gg_text_copy(arena, entry->reason);
}

void gg_known_failures_apply(const gg_rules *known, const gg_case *origin, gg_result *result) {
    gg_subject subject = gg_subject_of(origin, result);
    int last = known->count - 1;
    while (last >= 0 && !gg_rule_selects(known->items[last], &subject))
        last--;
    if (last < 0)
        return;
    const gg_rule *entry = known->items[last];
    if (gg_result_has_failure(result)) {
        hold_failure(entry, result);
    } else if (result->outcome == GG_OUTCOME_PASS && !gg_known_failure_may_pass(entry)) {
        result->outcome = GG_OUTCOME_XPASS;
        result->reason = gg_text_copy(&result->arena, entry->reason);
        gg_result_say(result, "it passes, but %s lists it as a known failure", entry->place);
    }
}
