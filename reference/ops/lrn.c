// LRN: y = x / (bias + alpha / size * sum x^2)^beta, with the sum over a window of `size` channels.
// A window of even size reaches one further up than down.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"

typedef struct {
    gg_lanes channels;
    int64_t below, above; // cut to what can reach another channel
    double bias, weight, beta;
} lrn_plan;

static gg_status lrn_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    int64_t size = gg_int(call, "size");
    GG_REQUIRE(x->rank >= 2, "the input has shape %s, but needs axes of samples and channels",
               GG_SHAPE_TEXT(x));
    GG_REQUIRE(size > 0, "size is %" PRId64 ", but must be positive", size);
    int64_t reach = gg_shape_count(x) ? x->dim[1] - 1 : 0;
    *GG_PLAN(call, lrn_plan) = (lrn_plan){.channels = gg_lanes_over(x, 1, 2),
                                          .below = MIN((size - 1) / 2, reach),
                                          .above = MIN(size / 2, reach),
                                          .bias = gg_float(call, "bias"),
                                          .weight = gg_float(call, "alpha") / (double)size,
                                          .beta = gg_float(call, "beta")};
    return gg_shape_like_input(call);
}

static double window_squares(const lrn_plan *plan, const double *x, int64_t position) {
    int64_t step = plan->channels.step, c = position / step % plan->channels.length;
    double total = 0;
    for (int64_t i = -MIN(plan->below, c); i <= MIN(plan->above, plan->channels.length - 1 - c);
         i++)
        total += x[position + i * step] * x[position + i * step];
    return total;
}

static gg_status lrn_forward(gg_call *call) {
    const lrn_plan *plan = call->plan;
    const double *x = call->in[0]->real;
    for (int64_t i = 0; i < call->out[0]->count; i++)
        call->out[0]->real[i] =
            x[i] / gg_pow(plan->bias + plan->weight * window_squares(plan, x, i), plan->beta);
    return GG_OK;
}

// The power multiplies the relative error of its base by beta. Kernels slide the window by adding
// and subtracting squares, so the rounding of all lower channels is still in the sum. A NaN
// or an infinity there may not stay in it.
static gg_status lrn_bound(const gg_call *call, gg_tensor **scale) {
    const lrn_plan *plan = call->plan;
    lrn_plan seen = *plan;
    seen.below = plan->channels.length;
    for (int64_t i = 0; i < scale[0]->count; i++) {
        double base = plan->bias + plan->weight * window_squares(plan, call->in[0]->real, i);
        double squares = window_squares(&seen, call->in[0]->real, i);
        double error =
            isfinite(squares) ? fabs(plan->bias) + fabs(plan->weight) * squares : fabs(base);
        double relative = 1 + fabs(plan->beta) * (error / fabs(base) + fabs(gg_log(fabs(base))));
        scale[0]->real[i] = gg_finite_magnitude(call->out[0]->real[i] * relative);
    }
    return GG_OK;
}

static gg_value *window_sum(gg_builder *b, gg_value *x, int64_t below, int64_t above) {
    int64_t pads[2 * GG_MAX_RANK] = {0}, channels = x->shape.dim[1];
    pads[1] = below;
    pads[x->shape.rank + 1] = above;
    gg_value *padded = gg_binary(b, "Pad", x, gg_int64s(b, pads, 2 * (int64_t)x->shape.rank));
    gg_value *total = NULL;
    for (int64_t i = 0; i <= below + above && b->status == GG_OK; i++)
        total = gg_add(b, total, gg_slice(b, padded, 1, i, i + channels));
    return total ? total : padded;
}

// With t = dy / base^beta: dx = t - 2 beta alpha / size * x * sum(t x / base), over the windows
// that hold this channel.
static void lrn_gradient(gg_builder *b, gg_backward *g) {
    const lrn_plan *plan = g->call->plan;
    gg_value *x = gg_widen(b, g->x[0]);
    gg_value *squares = window_sum(b, gg_squared(b, x), plan->below, plan->above);
    gg_value *base = gg_add(b, gg_scale(b, squares, plan->weight), gg_like(b, x, plan->bias));
    gg_value *t =
        gg_div(b, gg_widen(b, g->dy[0]), gg_binary(b, "Pow", base, gg_like(b, x, plan->beta)));
    gg_value *total = window_sum(b, gg_div(b, gg_mul(b, t, x), base), plan->above, plan->below);
    gg_value *through_base = gg_scale(b, gg_mul(b, x, total), 2 * plan->beta * plan->weight);
    gg_set_gradient(b, g, 0, gg_sub(b, t, through_base));
}

// The bound looks at all lower channels, and the gradient has nodes for each place in the window.
static void lrn_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 3, 5);
    int64_t size = gg_pick_count(f, "size"), channels = shape.dim[1];
    double count = (double)gg_shape_count(&shape), window = (double)MIN(size, 2 * channels);
    gg_fuzz_input(f, "X", shape, &gg_normalised_values);
    gg_fuzz_int(f, "size", size);
    gg_fuzz_spend(f, 4 * count * (double)channels + 128 * window * (count + 96));
}

const gg_op gg_op_lrn = {
    .name = "LRN",
    .versions = {1, 13},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}},
    .attributes = {{"alpha", GG_FLOAT, 1e-4, .tries = "default|1|0.05"},
                   {"beta", GG_FLOAT, 0.75, .tries = "default|0.5|1|1.7"},
                   {"bias", GG_FLOAT, 1, .tries = "default|2|0.1"},
                   {"size", GG_INT, .required = true}},
    .shape = lrn_shape,
    .forward = lrn_forward,
    .gradient = lrn_gradient,
    .is_formula = true,
    .bound = lrn_bound,
    .fuzz = lrn_fuzz,
};
