// Targets that the node checks answer for, in a case that is too large for more than its verdict
// needs.
#pragma once

#include "harness/judge/end_to_end/reference_run.h"

// Whether `auto` cannot fail, as every node that gave the targets passed, and the case is large.
bool gg_nodes_vouch(const gg_device_run *run);

// A `preview` for such a run. It judges the target unless that takes its noise, and then marks it
// in the verdict's `is_covered`.
gg_status gg_judge_vouched(const gg_reference_run *ref, int target, bool *is_needed);
