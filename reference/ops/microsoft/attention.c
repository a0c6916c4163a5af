// Attention: self-attention, with the projection that gives Q, K and V.
#include "reference/fuzz/products.h"
#include "reference/kernels/masked_attention.h"

enum { X, WEIGHTS, BIAS, MASK, PAST, ATTENTION_BIAS, PAST_LENGTH };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(gg_without_input(e->call, PAST_LENGTH));
    GG_TRY(gg_only_default(e->call, "rotary_embedding_dim"));
    GG_TRY(gg_require_rank(e->call, X, 3));
    GG_TRY(gg_require_rank(e->call, WEIGHTS, 2));
    GG_TRY(gg_require_row(e->call, BIAS, e->x[WEIGHTS]));
    gg_value *projected = gg_add(b, gg_binary(b, "MatMul", e->x[X], e->x[WEIGHTS]), e->x[BIAS]);
    return gg_attend_projected(b, e, projected, MASK, PAST, e->x[ATTENTION_BIAS]);
}

// A past holds keys and values of one size, and goes with no attention_bias.
static void fuzz(gg_fuzz *f) {
    gg_fuzz_heads h = gg_pick_self_heads(f, false);
    int64_t depth = gg_pick_count(f, "input size"), keys = h.keys + gg_fuzz_joint_past(f, &h);
    int64_t width = f->outputs == 1 ? gg_pick_value_size(f, &h) : h.head_size;
    const int64_t sizes[] = {h.key_heads * h.head_size, h.key_heads * h.head_size,
                             h.key_heads * width};
    int64_t columns = sizes[0] + sizes[1] + sizes[2];
    gg_fuzz_int(f, "num_heads", h.key_heads);
    if (width != h.head_size)
        gg_fuzz_ints(f, "qkv_hidden_sizes", sizes, 3);
    gg_fuzz_input(f, "input", GG_SHAPE(h.batch, h.queries, depth), &gg_moderate_values);
    gg_fuzz_weights(f, "weights", GG_SHAPE(depth, columns), depth);
    if (!gg_equal(gg_pick_rarely(f, "bias", "given|none", 8), "none"))
        gg_fuzz_input(f, "bias", GG_SHAPE(columns), &gg_moderate_values);
    gg_fuzz_key_mask(f, "mask_index", &h, keys);
    if (f->outputs == 1)
        gg_fuzz_attention_bias(f, &h, keys);
    gg_fuzz_spend(f, (double)(h.batch * h.queries) * (double)(depth * columns));
    gg_fuzz_spend_on_heads(f, &h, keys, width);
}

const gg_op gg_op_microsoft_attention = {
    GG_MICROSOFT("Attention"),
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T},
               {"weights", GG_T},
               {"bias", GG_T | GG_OPTIONAL},
               {"mask_index", GG_INDEX | GG_OPTIONAL},
               {"past", GG_T | GG_OPTIONAL},
               {"attention_bias", GG_T | GG_OPTIONAL},
               {"past_sequence_length", GG_INDEX | GG_OPTIONAL}},
    .outputs = 2,
    .attributes = {GG_MASKED_ATTENTION_ATTRIBUTES,
                   {"qkv_hidden_sizes", GG_INT_LIST},
                   {"do_rotary", GG_INT, .tries = "default"},
                   {"rotary_embedding_dim", GG_INT, .tries = "default"},
                   {"past_present_share_buffer", GG_INT, .tries = "default"}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
