// Sum and Mean of any number of inputs, with broadcasting.

#include "reference/kernels/pointwise.h"

static gg_status add_inputs(gg_call *call, int divisor) {
    gg_tensor *y = call->out[0];
    for (int k = 0; k < call->input_count; k++)
        for (gg_walk w = gg_walk_input(call, k); gg_walk_next(&w);)
            for (int64_t i = 0; i < w.length; i++)
                y->real[w.position + i] += call->in[k]->real[w.offset[0] + i * w.step[0]];
    for (int64_t i = 0; divisor != 1 && i < y->count; i++)
        y->real[i] /= divisor;
    return GG_OK;
}

static void hand_to_inputs(gg_builder *b, gg_backward *g, gg_value *gradient) {
    for (int k = 0; k < g->call->input_count; k++)
        if (g->wants[k])
            gg_unbroadcast(b, g, k, gradient);
}

static gg_status sum_bound(const gg_call *call, gg_tensor **scale) {
    return gg_bound_sum(call, call->input_count, scale);
}

// The specification adds them two at a time.
static gg_status sum_terms(const gg_call *call, gg_terms *terms) {
    bool mean = gg_equal(call->op->name, "Mean");
    *terms = (gg_terms){.count = call->input_count, .is_finished = mean || call->input_count > 2};
    return gg_square_terms(call, mean ? 1.0 / call->input_count : 1, terms);
}

#define SUM_FAMILY                                                                                 \
    .versions = {1, 6, 8, 13}, .types = GG_FLOATS,                                                 \
    .inputs = {{"data_0", GG_T | GG_VARIADIC, .fills = &gg_summed_values}},                        \
    .flags = GG_OP_ELEMENTWISE, .shape = gg_shape_broadcast_inputs, .bound = sum_bound,            \
    .terms = sum_terms

static gg_status sum_forward(gg_call *call) {
    return add_inputs(call, 1);
}

static void sum_gradient(gg_builder *b, gg_backward *g) {
    hand_to_inputs(b, g, g->dy[0]);
}

const gg_op gg_op_sum = {
    .name = "Sum", .forward = sum_forward, .gradient = sum_gradient, SUM_FAMILY};

static gg_status mean_forward(gg_call *call) {
    return add_inputs(call, call->input_count);
}

static void mean_gradient(gg_builder *b, gg_backward *g) {
    hand_to_inputs(b, g, gg_scale(b, g->dy[0], 1.0 / g->call->input_count));
}

const gg_op gg_op_mean = {
    .name = "Mean", .forward = mean_forward, .gradient = mean_gradient, SUM_FAMILY};
