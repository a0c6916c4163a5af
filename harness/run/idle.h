// Warnings of what a user wrote and that matches nothing, since a slip there weakens a gate unseen.
#pragma once

#include "harness/run/plan.h"

// These add to the plan's warnings. Of each -k and --op, once the cases are chosen.
void gg_warn_of_idle_filters(gg_plan *plan);

// Of the entries of --expect, once the backends are open.
void gg_warn_of_idle_known_failures(gg_plan *plan);

// Of rules and of --require-backward, once every job of a whole run has its result.
void gg_warn_of_idle_rules(gg_plan *plan, const gg_result *const *results, int count);

// Of a case's own rules, in its finished result.
void gg_warn_of_idle_case_rules(const gg_rules *rules, const gg_backend_spec *backend,
                                const gg_run_options *options, gg_result *result);
