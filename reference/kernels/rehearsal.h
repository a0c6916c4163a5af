// Whether a Loop with a condition ends within the limits. Unrolling it to find out would take
// gigabytes, so its further trips are rehearsed: only what the condition needs, and nothing is
// kept.
#pragma once

#include "reference/kernels/trips.h"

// `trips` has the inputs of the next trip. `most` is M, and a trip adds at least so many `nodes`.
// It fails only with a limit: any other error is left to the real trips.
gg_status gg_rehearse_trips(gg_builder *b, const gg_trips *trips, int64_t most, int nodes);
