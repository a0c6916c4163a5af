// The attention of ONNX Runtime's Attention, QAttention and MultiHeadAttention.
#pragma once

#include "reference/fuzz/heads.h"
#include "reference/kernels/microsoft.h"

#define GG_MASKED_ATTENTION_ATTRIBUTES                                                             \
    {"num_heads", GG_INT, .required = true}, {"scale", GG_FLOAT, .tries = "default|0.02|1"},       \
        {"unidirectional", GG_INT}, {                                                              \
        "mask_filter_value", GG_FLOAT, -10000, .tries = "default|-30000"                           \
    }

typedef struct gg_attention {
    gg_value *q, *k, *v;             // [batch, heads, length, size]
    gg_value *past_key, *past_value; // the same; these and the rest may be NULL
    gg_value *mask, *bias;
} gg_attention;

// scale Q K^T. If the attribute `scale` is 0, it is 1 / sqrt(size).
gg_value *gg_attention_scores(gg_builder *b, const gg_call *call, gg_value *q, gg_value *k);

// Adds a bias of [batch or 1, heads or 1, queries, keys], which may be NULL.
gg_status gg_add_attention_bias(gg_builder *b, gg_value *bias, gg_value **scores);

// Gives y as [batch, length, heads * size], and puts the past in front of a->k and a->v.
gg_status gg_attend(gg_builder *b, const gg_call *call, gg_attention *a, gg_value **y);

// The same from [batch, length, Q K V side by side], and a past of [2, batch, heads, length, size].
// It sets output 0, and as output 1 the present in the past's layout.
gg_status gg_attend_projected(gg_builder *b, gg_expansion *e, gg_value *projected, int mask,
                              int past, gg_value *bias);

// For `fuzz`, where `keys` include the past: an optional mask of this name, the optional input
// attention_bias, and the optional `past` in one tensor, which gives its length.
void gg_fuzz_key_mask(gg_fuzz *f, const char *name, const gg_fuzz_heads *h, int64_t keys);
void gg_fuzz_attention_bias(gg_fuzz *f, const gg_fuzz_heads *h, int64_t keys);
int64_t gg_fuzz_joint_past(gg_fuzz *f, const gg_fuzz_heads *h);
