// CausalConvWithState: a depthwise convolution with k taps over a past of (k - 1) dilation samples
// and the input. As many of the last samples are the next past.
#include "reference/kernels/kit.h"
#include "reference/kernels/stack.h"

enum { INPUT, WEIGHT, BIAS, PAST_STATE };

static gg_status causal_conv_expand(gg_builder *b, gg_expansion *e) {
    gg_value *x = e->x[INPUT], *past = e->x[PAST_STATE];
    GG_TRY(gg_require_rank(e->call, INPUT, 3));
    GG_TRY(gg_require_rank(e->call, WEIGHT, 3));
    int64_t channels = x->shape.dim[1], length = x->shape.dim[2], taps = e->x[WEIGHT]->shape.dim[2];
    GG_REQUIRE(taps > 0, "'weight' has shape %s, but needs at least one tap",
               GG_SHAPE_TEXT(&e->x[WEIGHT]->shape));
    int64_t dilation = e->call->version < 29 ? 1 : gg_int(e->call, "dilation"), history = 0;
    GG_REQUIRE(dilation > 0 && !__builtin_mul_overflow(taps - 1, dilation, &history) &&
                   history < INT32_MAX,
               "dilation is %" PRId64
               ", but must be positive, and give a past of under 2^31 samples",
               dilation);
    GG_TRY(gg_require_shape(e->call, WEIGHT, &GG_SHAPE(channels, 1, taps)));
    GG_TRY(gg_require_shape(e->call, BIAS, &GG_SHAPE(channels)));
    GG_TRY(gg_require_shape(e->call, PAST_STATE, &GG_SHAPE(x->shape.dim[0], channels, history)));

    gg_value *all = gg_concat(b, GG_IN(past ? past : gg_zeros_along(b, x, 2, history), x), 2);
    gg_value *y = gg_shape_count(&x->shape)
                      ? gg_emit(b, "Conv", GG_IN(all, e->x[WEIGHT], e->x[BIAS]),
                                GG_WITH(GG_AN_INT("group", channels),
                                        GG_SOME_INTS("dilations", (int64_t[]){dilation}, 1)))
                      : x;
    e->y[0] = gg_is(e->call, "activation", "none") ? y : gg_mul(b, y, gg_unary(b, "Sigmoid", y));
    e->y[1] = gg_slice(b, all, 2, length, all->shape.dim[2]);
    return GG_OK;
}

static void causal_conv_fuzz(gg_fuzz *f) {
    int64_t batch = gg_pick_size(f, "batch"), channels = gg_pick_count(f, "channels");
    int64_t length = gg_pick_count(f, "length"), taps = gg_pick_int(f, "taps", "2|1|3|4|5|8|33");
    int64_t dilation = f->version < 29 ? 1 : (int64_t)gg_fuzz_attribute(f, "dilation");
    gg_fuzz_input(f, "input", GG_SHAPE(batch, channels, length), &gg_summed_values);
    gg_fuzz_input(f, "weight", GG_SHAPE(channels, 1, taps), &gg_moderate_values);
    if (gg_fuzz_wants(f, "bias"))
        gg_fuzz_input(f, "bias", GG_SHAPE(channels), &gg_moderate_values);
    if (gg_fuzz_wants(f, "past_state"))
        gg_fuzz_input(f, "past_state", GG_SHAPE(batch, channels, (taps - 1) * dilation),
                      &gg_summed_values);
    gg_fuzz_spend(f, 8 * (double)(batch * channels) * (double)(length * taps));
}

const gg_op gg_op_causal_conv_with_state = {
    .name = "CausalConvWithState",
    .versions = {27, 29},
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T},
               {"weight", GG_T},
               {"bias", GG_T | GG_OPTIONAL},
               {"past_state", GG_T | GG_OPTIONAL}},
    .outputs = 2,
    .required_outputs = 2,
    .attributes = {{"activation", GG_TEXT, .choices = "none|silu|swish"},
                   {"dilation", GG_INT, 1, .since = 29, .tries = "default|2|3|8"}},
    .expand = causal_conv_expand,
    .fuzz = causal_conv_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
