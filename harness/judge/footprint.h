// The memory that judging a traced case takes, known before any kernel runs.
#pragma once

#include "harness/case/traced.h"
#include "harness/device/device.h"

// Whether its values have more elements than GG_LIMIT_NOISE.
bool gg_is_large(const gg_traced_case *traced);

// How far a verdict goes: node checks on samples, whole ones and the reference's run, or noise too.
typedef enum { GG_SAMPLED, GG_WITHOUT_NOISE, GG_WITH_NOISE } gg_depth;

bool gg_fits_memory(const gg_traced_case *traced, const gg_backend_spec *backend, gg_depth depth);

// Fails if the estimate is over the limit. Otherwise it waits until other jobs of this process
// leave room, and holds that room for as long as the arena lives.
gg_status gg_reserve_memory(gg_arena *arena, const gg_traced_case *traced,
                            const gg_backend_spec *backend, gg_depth depth);
