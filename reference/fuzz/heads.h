// What the attention operators share in fuzzing.
#pragma once

#include "reference/fuzz/fuzz.h"

typedef struct gg_fuzz_heads {
    int64_t batch, query_heads, key_heads, queries, keys, head_size;
} gg_fuzz_heads;

// `keys` are the new ones, without a past. With `grouped`, several query heads may share one.
gg_fuzz_heads gg_pick_heads(gg_fuzz *f, bool grouped);

// At times, gives queries and keys data that puts all their scores far from 0. `past` may be NULL.
void gg_fuzz_scores(gg_fuzz *f, gg_fuzz_tensor *q, gg_fuzz_tensor *k, gg_fuzz_tensor *past);
