// The part of a run that `gradgate fuzz` adds.
#pragma once

#include "core/result/result.h"

#include <jansson.h>

// No lines for any other run.
gg_strings gg_describe_fuzz(gg_arena *arena, const json_t *run);

// Results that are counted, but are not among the run's `results`.
long long gg_fuzz_unlisted(const json_t *run, gg_outcome outcome);

// Cases add up. Which pairs two shards have in common is not known, so the larger count stands.
void gg_fuzz_merge(json_t *merged, const json_t *run);
