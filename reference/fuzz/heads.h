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

// As gg_pick_heads, with as many keys as queries.
gg_fuzz_heads gg_pick_self_heads(gg_fuzz *f, bool grouped);

int64_t gg_pick_value_size(gg_fuzz *f, const gg_fuzz_heads *h);

// The two products, over `keys` that include the past.
void gg_fuzz_spend_on_heads(gg_fuzz *f, const gg_fuzz_heads *h, int64_t keys, int64_t value_size);

// The input that a rotary embedding turns, and the attributes that describe it.
gg_fuzz_heads gg_fuzz_rotated(gg_fuzz *f, const char *name, int64_t *pairs);

// An input of [batch, heads, length, size], or if `is_merged` [batch, length, heads * size].
gg_fuzz_tensor *gg_fuzz_head_input(gg_fuzz *f, const char *name, const gg_shape *shape,
                                   bool is_merged);
