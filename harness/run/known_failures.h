// Known failures: --expect and --write-expect. The last entry that selects a result decides.
#pragma once

#include "harness/run/plan.h"

gg_subject gg_subject_of(const gg_case *origin, const gg_result *result);

// Turns a failure into xfail if its entry covers it, and a listed pass into xpass.
void gg_known_failures_apply(const gg_rules *known, const gg_case *origin, gg_result *result);

// Whether this entry lets a case pass.
bool gg_known_failure_may_pass(const gg_rule *entry);

typedef struct gg_judged {
    const gg_case *origin;
    const gg_result *result;
} gg_judged;

typedef struct gg_judged_list {
    gg_judged *items;
    int count;
    bool is_whole; // every job of the plan's cases is here
} gg_judged_list;

// Refuses a file that is there and holds something else.
gg_status gg_known_failures_check_file(gg_arena *arena, const char *path);

// Brings the file up to date with these results, and keeps what they say nothing of.
gg_status gg_known_failures_write(const char *path, const gg_plan *plan,
                                  const gg_judged_list *judged);
