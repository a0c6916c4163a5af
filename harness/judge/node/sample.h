// Checking a large node on a keyed sample of its results.
#pragma once

#include "harness/judge/node/allowance.h"
#include "harness/judge/node/check.h"

// True if the node could be cut down to about `run->sample` elements of each result, and passed.
// The run then has the figures of that check. Otherwise the node is still to be checked whole.
bool gg_sample_passes(gg_device_run *run, const gg_operation *operation, gg_tensor *const *inputs,
                      const gg_node_outputs *attempts);

// For a large result that is wrong: whether a sample of it is wrong too. `found` is then the
// declaration under which that sample would pass, or NULL.
bool gg_explain_by_sample(const gg_node_check *c, const gg_attempt *attempt, int result,
                          const gg_arithmetic **found);
