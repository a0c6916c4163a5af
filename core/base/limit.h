// Limits on what an input may ask for. An environment variable raises each.
#pragma once

#include "core/base/error.h"

#include <stdint.h>

typedef enum gg_limit {
    GG_LIMIT_NESTING, // of subgraphs, function calls and YAML collections
    GG_LIMIT_NODES,   // of one case, with loops unrolled and gradients added
    GG_LIMIT_YAML_ITEMS,
    GG_LIMIT_SWEEP,
    GG_LIMIT_TRIPS,
    GG_LIMIT_MEMORY,  // bytes
    GG_LIMIT_NOISE,   // elements of a case whose noise is measured though its verdict needs none
    GG_LIMIT_EXPOSED, // elements that a graph-level backend is to show in one run
    GG_LIMIT_INLINE,  // bytes of weights that are written into a model's own file
} gg_limit;

int64_t gg_limit_value(gg_limit limit);

// Fails with a message that names the limit and how to raise it.
gg_status gg_limit_check(gg_limit limit, double amount);
