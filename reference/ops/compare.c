// The comparisons, with broadcasting. All are false for a NaN.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status compare(gg_call *call, unsigned true_for) {
    const gg_tensor *a = call->in[0], *b = call->in[1];
    gg_dtype type = gg_is_floating(a->type) ? GG_FLOAT32 : a->type;
    for (gg_walk w = gg_walk_inputs(call, 2); gg_walk_next(&w);) {
        const gg_element *left = a->elements + w.offset[0], *right = b->elements + w.offset[1];
        int64_t *y = call->out[0]->integer + w.position;
        for (int64_t i = 0, n = w.length, step_a = w.step[0], step_b = w.step[1]; i < n; i++)
            y[i] = (true_for & gg_order(type, left[i * step_a], right[i * step_b])) != 0;
    }
    return GG_OK;
}

static double compare_kink_distance(const gg_call *call) {
    const gg_tensor *a = call->in[0], *b = call->in[1];
    if (!gg_is_floating(a->type))
        return INFINITY;
    double nearest = DBL_MAX;
    for (gg_walk w = gg_walk_inputs(call, 2); gg_walk_next(&w);)
        for (int64_t i = 0; i < w.length; i++)
            nearest = gg_nearer_kink(nearest, a->real[w.offset[0] + i * w.step[0]] -
                                                  b->real[w.offset[1] + i * w.step[1]]);
    return nearest;
}

#define COMPARISON                                                                                 \
    .inputs = {{"A", GG_T, .fills = &gg_compared_values},                                          \
               {"B", GG_T, .fills = &gg_compared_values}},                                         \
    .attributes = {GG_LEGACY_BROADCAST}, .flags = GG_OP_ELEMENTWISE,                               \
    .shape = gg_shape_broadcast_to_bool, .bound = gg_bound_exact,                                  \
    .kink_distance = compare_kink_distance, .upgrade = gg_upgrade_broadcast

static gg_status equal_forward(gg_call *call) {
    return compare(call, GG_EQUAL);
}

static void equal_fuzz(gg_fuzz *f) {
    gg_fuzz_types_since(f, GG_FLOATS, 11);
    gg_fuzz_default(f);
}

const gg_op gg_op_equal = {
    .name = "Equal",
    .versions = {1, 7, 11, 13, 19},
    .types = GG_NUMBERS | GG_BOOLEANS,
    .forward = equal_forward,
    COMPARISON,
    .fuzz = equal_fuzz,
};

static gg_status greater_forward(gg_call *call) {
    return compare(call, GG_GREATER);
}

const gg_op gg_op_greater = {
    .name = "Greater",
    .versions = {1, 7, 9, 13},
    .types = GG_NUMBERS,
    .forward = greater_forward,
    COMPARISON,
};

static gg_status greater_or_equal_forward(gg_call *call) {
    return compare(call, GG_GREATER | GG_EQUAL);
}

const gg_op gg_op_greater_or_equal = {
    .name = "GreaterOrEqual",
    .versions = {12, 16},
    .types = GG_NUMBERS,
    .forward = greater_or_equal_forward,
    COMPARISON,
};

static gg_status less_forward(gg_call *call) {
    return compare(call, GG_LESS);
}

const gg_op gg_op_less = {
    .name = "Less",
    .versions = {1, 7, 9, 13},
    .types = GG_NUMBERS,
    .forward = less_forward,
    COMPARISON,
};

static gg_status less_or_equal_forward(gg_call *call) {
    return compare(call, GG_LESS | GG_EQUAL);
}

const gg_op gg_op_less_or_equal = {
    .name = "LessOrEqual",
    .versions = {12, 16},
    .types = GG_NUMBERS,
    .forward = less_or_equal_forward,
    COMPARISON,
};
