// LeakyRelu and PRelu: y = x < 0 ? slope x : x. The slope is an attribute of the first, and an
// input of the second that broadcasts to x.
#include "reference/kernels/pointwise.h"

static double leak(double x, const double *slope) {
    return x < 0 ? *slope * x : x;
}

static gg_status leaky_relu_forward(gg_call *call) {
    return gg_map_reals_with(call, leak, (double[]){gg_float(call, "alpha")});
}

// dx = x > 0 ? dy : alpha dy
static void leaky_relu_gradient(gg_builder *b, gg_backward *g) {
    gg_value *leaked = gg_scale(b, g->dy[0], gg_float(g->call, "alpha"));
    g->dx[0] = gg_where(b, gg_test(b, g->x[0], "Greater", 0), g->dy[0], leaked);
}

static void leaky_relu_subgradients(const gg_call *call, const gg_tensor *const *dy,
                                    gg_kinks *kinks) {
    double alpha = gg_float(call, "alpha");
    gg_kinks_at(call, dy[0], (gg_corner){.at = 0, .left = alpha, .right = 1, .taken = alpha},
                kinks);
}

const gg_op gg_op_leaky_relu = {
    .name = "LeakyRelu",
    .versions = {1, 6, 16},
    .types = GG_FLOATS,
    .attributes = {{"alpha", GG_FLOAT, 0.01, .tries = "default|0.2|0|1|2.5|-0.5"}},
    .forward = leaky_relu_forward,
    .gradient = leaky_relu_gradient,
    .bound = gg_bound_rounded,
    .subgradients = leaky_relu_subgradients,
    GG_UNARY("X"),
    .is_formula = true,
};

// The shape under which the slope broadcasts. Before opset 7, a vector ran along the channels.
static gg_shape slope_shape(const gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    gg_shape shape = call->in[1]->shape;
    if (call->version < 7 && shape.rank == 1 && x->rank > 1 && shape.dim[0] == x->dim[1])
        while (shape.rank < x->rank - 1)
            shape.dim[shape.rank++] = 1;
    return shape;
}

static gg_status prelu_shape(gg_call *call) {
    gg_shape slope = slope_shape(call);
    GG_REQUIRE(gg_shape_broadcasts_to(&slope, &call->in[0]->shape),
               "the slope has shape %s, which does not broadcast to %s", GG_SHAPE_TEXT(&slope),
               GG_SHAPE_TEXT(&call->in[0]->shape));
    return gg_shape_like_input(call);
}

static gg_walk walk_slopes(const gg_call *call) {
    gg_walk walk = gg_walk_over(&call->in[0]->shape);
    gg_shape slope = slope_shape(call);
    gg_walk_broadcast(&walk, &slope);
    return walk;
}

static gg_status prelu_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    gg_tensor *y = call->out[0];
    bool floating = gg_is_floating(x->type);
    for (gg_walk w = walk_slopes(call); gg_walk_next(&w);)
        for (int64_t i = 0, at = w.position; i < w.length; i++, at++) {
            gg_element slope = call->in[1]->elements[w.offset[0] + i * w.step[0]];
            if (floating)
                y->real[at] = leak(x->real[at], &slope.real);
            else if (gg_tensor_at(x, at) < 0)
                y->integer[at] = (int64_t)((uint64_t)x->integer[at] * (uint64_t)slope.integer);
            else
                y->integer[at] = x->integer[at];
        }
    return GG_OK;
}

// dx = x > 0 ? dy : slope dy, dslope = x > 0 ? 0 : x dy
static void prelu_gradient(gg_builder *b, gg_backward *g) {
    gg_shape shape = slope_shape(g->call);
    gg_value *x = g->x[0], *dy = g->dy[0], *positive = gg_test(b, x, "Greater", 0);
    if (g->wants[0])
        g->dx[0] = gg_where(b, positive, dy, gg_mul(b, dy, gg_reshape(b, g->x[1], &shape)));
    if (g->wants[1]) {
        gg_value *terms = gg_mul(b, dy, gg_where(b, positive, gg_like(b, x, 0), x));
        g->dx[1] = gg_reshape(b, gg_sum_to(b, terms, &shape), &g->x[1]->shape);
    }
}

static void prelu_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    for (gg_walk w = walk_slopes(call); gg_walk_next(&w);)
        for (int64_t i = 0, at = w.position; i < w.length; i++, at++) {
            double slope = call->in[1]->real[w.offset[0] + i * w.step[0]];
            if (isnan(call->in[0]->real[at])) {
                gg_nan_kink(kinks, (gg_place){0, at});
                gg_nan_kink(kinks, (gg_place){1, w.offset[0] + i * w.step[0]});
            } else if (call->in[0]->real[at] == 0) {
                gg_kink(kinks, (gg_place){0, at}, dy[0]->real[at], slope, slope, 1);
            }
        }
}

static gg_status prelu_upgrade(gg_builder *b, gg_expansion *e) {
    gg_shape shape = slope_shape(e->call);
    e->y[0] = gg_binary(b, "PRelu", e->x[0], gg_reshape(b, e->x[1], &shape));
    return GG_OK;
}

static void prelu_fuzz(gg_fuzz *f) {
    static const gg_fills slopes = {"default|exact|some_zeros|0.25|{uniform: [1, 2]}"};
    gg_shape shape = gg_pick_shape(f, 0, 5), slope = {0};
    if (shape.rank > 2 && gg_pick_flag(f, "a slope for each channel"))
        for (int axis = 1; axis < shape.rank; axis++)
            slope.dim[slope.rank++] = axis == 1 ? shape.dim[1] : 1;
    else
        slope = gg_pick_broadcast(f, "shape of slope", shape);
    gg_fuzz_input(f, "X", shape, &gg_any_values);
    gg_fuzz_input(f, "slope", slope, &slopes);
}

const gg_op gg_op_prelu = {
    .name = "PRelu",
    .versions = {1, 6, 7, 9, 16},
    .types = GG_NUMBERS,
    .inputs = {{"X", GG_T}, {"slope", GG_T}},
    .flags = GG_OP_ELEMENTWISE,
    .shape = prelu_shape,
    .forward = prelu_forward,
    .gradient = prelu_gradient,
    .bound = gg_bound_rounded,
    .subgradients = prelu_subgradients,
    .upgrade = prelu_upgrade,
    .fuzz = prelu_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
