// QAttention: Attention whose projection is a product of quantised matrices.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/masked_attention.h"
#include "reference/kernels/quantize.h"

enum { X, WEIGHTS, BIAS, X_SCALE, WEIGHT_SCALE, MASK, X_ZERO, WEIGHT_ZERO, PAST };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *const *x = e->x;
    GG_TRY(gg_require_rank(e->call, X, 3));
    GG_TRY(gg_require_rank(e->call, WEIGHTS, 2));
    GG_TRY(gg_require_row(e->call, BIAS, x[WEIGHTS]));
    GG_TRY(gg_require_scalar(e->call, X_SCALE));
    GG_TRY(gg_require_scalar(e->call, X_ZERO));
    gg_value *scale = gg_mul(b, x[X_SCALE], x[WEIGHT_SCALE]);
    gg_value *projected =
        gg_scaled_product(b, x[X], x[X_ZERO], x[WEIGHTS], x[WEIGHT_ZERO], scale, x[BIAS]);
    return gg_attend_projected(b, e, projected, MASK, PAST, NULL);
}

// The input's scale keeps the projections of any codes about 1.
static void fuzz(gg_fuzz *f) {
    gg_fuzz_heads h = gg_pick_self_heads(f, false);
    int64_t depth = gg_pick_count(f, "input size"), keys = h.keys + gg_fuzz_joint_past(f, &h);
    int64_t columns = 3 * h.key_heads * h.head_size;
    gg_dtype type = gg_pick_type(f, "type of input", GG_BYTES);
    gg_fuzz_limit_depth(f, depth);
    gg_fuzz_int(f, "num_heads", h.key_heads);
    gg_fuzz_codes(f, "input", type, GG_SHAPE(h.batch, h.queries, depth));
    gg_fuzz_input(f, "input_scale", GG_SCALAR_SHAPE, NULL)->fill =
        gg_format(f->arena, "%.2g", 0.002 / sqrt((double)depth));
    gg_fuzz_zero_point(f, "input_zero_point", type, GG_SCALAR_SHAPE);
    gg_fuzz_columns(f, (const char *[]){"weight", "weight_scale", "weight_zero_point"},
                    gg_pick_type(f, "type of weight", GG_BYTES), GG_SHAPE(depth, columns), columns);
    gg_fuzz_input(f, "bias", GG_SHAPE(columns), &gg_moderate_values);
    gg_fuzz_key_mask(f, "mask_index", &h, keys);
    gg_fuzz_spend(f, (double)(h.batch * h.queries) * (double)(depth * columns));
    gg_fuzz_spend_on_heads(f, &h, keys, h.head_size);
}

const gg_op gg_op_microsoft_q_attention = {
    GG_MICROSOFT("QAttention"),
    .types = GG_BYTES,
    .inputs = {{"input", GG_T},
               {"weight", GG_INDEX},
               {"bias", GG_REAL},
               {"input_scale", GG_REAL},
               {"weight_scale", GG_REAL},
               {"mask_index", GG_INDEX | GG_OPTIONAL},
               {"input_zero_point", GG_T | GG_OPTIONAL},
               {"weight_zero_point", GG_INDEX | GG_OPTIONAL},
               {"past", GG_REAL | GG_OPTIONAL}},
    .outputs = 2,
    .attributes = {GG_MASKED_ATTENTION_ATTRIBUTES,
                   {"do_rotary", GG_INT, .tries = "default"},
                   {"past_present_share_buffer", GG_INT, .tries = "default"}},
    .flags = GG_OP_NO_DERIVATIVE,
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SCALE_FLOATS,
};
