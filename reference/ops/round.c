// Floor, Ceil and Round, which takes halves to the even neighbour.
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

// For jumps at every whole number plus `offset`.
static double distance_from_steps(const gg_tensor *x, double offset) {
    double nearest = DBL_MAX;
    for (int64_t i = 0; i < x->count; i++)
        nearest = gg_nearer_kink(nearest, fabs(x->real[i] - gg_round_even(x->real[i])) - offset);
    return nearest;
}

static double whole_kink_distance(const gg_call *call) {
    return distance_from_steps(call->in[0], 0);
}

static double half_kink_distance(const gg_call *call) {
    return distance_from_steps(call->in[0], 0.5);
}

static const gg_fills step_values = {
    "{normal: [0, 8]}|{choice: [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 0.49999997, "
    "8388609]}|special|wide_range|large_mean|{normal: [0, 0.001]}"};

#define STEPS                                                                                      \
    .types = GG_FLOATS, .gradient = gg_step_gradient, .bound = gg_bound_exact,                     \
    GG_UNARY_ON("X", &step_values)

static gg_status floor_forward(gg_call *call) {
    return gg_map_reals(call, floor);
}

const gg_op gg_op_floor = {
    .name = "Floor",
    .versions = {1, 6, 13},
    .forward = floor_forward,
    .kink_distance = whole_kink_distance,
    STEPS,
};

static gg_status ceil_forward(gg_call *call) {
    return gg_map_reals(call, ceil);
}

const gg_op gg_op_ceil = {
    .name = "Ceil",
    .versions = {1, 6, 13},
    .forward = ceil_forward,
    .kink_distance = whole_kink_distance,
    STEPS,
};

static gg_status round_forward(gg_call *call) {
    return gg_map_reals(call, gg_round_even);
}

const gg_op gg_op_round = {
    .name = "Round",
    .versions = {11, 22},
    .forward = round_forward,
    .kink_distance = half_kink_distance,
    STEPS,
};
