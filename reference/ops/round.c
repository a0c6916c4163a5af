// Floor, Ceil and Round, which takes halves to the even neighbour.
#include "reference/narrow.h"
#include "reference/pointwise.h"

// For jumps at every whole number plus `offset`.
static double margin_from_steps(const gg_tensor *x, double offset) {
    double margin = DBL_MAX;
    for (int64_t i = 0; i < x->count; i++)
        margin = gg_narrow_margin(margin, fabs(x->real[i] - gg_round_even(x->real[i])) - offset);
    return margin;
}

static double whole_margin(const gg_call *call) {
    return margin_from_steps(call->in[0], 0);
}

static double half_margin(const gg_call *call) {
    return margin_from_steps(call->in[0], 0.5);
}

#define STEPS                                                                                      \
    .types = GG_FLOATS, .gradient = gg_step_gradient, .bound = gg_bound_exact, GG_UNARY("X")

static gg_status floor_forward(gg_call *call) {
    return gg_map_reals(call, floor);
}

const gg_op gg_op_floor = {
    .name = "Floor",
    .versions = {1, 6, 13},
    .forward = floor_forward,
    .margin = whole_margin,
    STEPS,
};

static gg_status ceil_forward(gg_call *call) {
    return gg_map_reals(call, ceil);
}

const gg_op gg_op_ceil = {
    .name = "Ceil",
    .versions = {1, 6, 13},
    .forward = ceil_forward,
    .margin = whole_margin,
    STEPS,
};

static gg_status round_forward(gg_call *call) {
    return gg_map_reals(call, gg_round_even);
}

const gg_op gg_op_round = {
    .name = "Round",
    .versions = {11, 22},
    .forward = round_forward,
    .margin = half_margin,
    STEPS,
};
