// ArgMax and ArgMin: the index of the extreme along an axis. Hardmax: a 1 in the place of the first
// maximum, among zeros. The specification does not say what a NaN does; here it wins, as in NumPy.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"
#include "reference/kernels/softmax.h"

typedef struct {
    gg_axis_plan along;
    unsigned wins; // how a new winner compares with the old one
} arg_plan;

static bool is_nan(gg_dtype type, gg_element x) {
    return gg_order(type, x, x) != GG_EQUAL;
}

// The winner's position in the input.
static int64_t winner(const gg_call *call, int64_t lane) {
    const arg_plan *plan = call->plan;
    const gg_tensor *x = call->in[0];
    int64_t start = gg_lane_start(plan->along.lanes, lane), best = start;
    for (int64_t i = 1; i < plan->along.lanes.length && !is_nan(x->type, x->elements[best]); i++) {
        int64_t at = start + i * plan->along.lanes.step;
        unsigned order = gg_order(x->type, x->elements[at], x->elements[best]);
        if (!order || order & plan->wins)
            best = at;
    }
    return best;
}

static double winner_kink_distance(const gg_call *call) {
    const gg_tensor *x = call->in[0];
    if (!gg_is_floating(x->type))
        return INFINITY;
    gg_lanes lanes = ((const arg_plan *)call->plan)->along.lanes;
    double nearest = DBL_MAX;
    for (int64_t lane = 0; lanes.length && lane < lanes.count; lane++) {
        const double *first = x->real + gg_lane_start(lanes, lane),
                     best = x->real[winner(call, lane)];
        for (int64_t i = 0; i < lanes.length; i++)
            nearest = gg_nearer_kink(nearest, first[i * lanes.step] - best);
    }
    return nearest;
}

static bool is_open(const gg_call *call, int64_t lane) {
    return is_nan(call->in[0]->type, call->in[0]->elements[winner(call, lane)]);
}

static gg_status arg_shape(gg_call *call, unsigned wins) {
    const gg_shape *x = &call->in[0]->shape;
    arg_plan *plan = GG_PLAN(call, arg_plan);
    GG_TRY(gg_plan_axis(x, gg_int(call, "axis"), false, &plan->along));
    GG_REQUIRE(plan->along.lanes.length, "axis %d of %s is empty, so it has no extreme",
               plan->along.axis, GG_SHAPE_TEXT(x));
    plan->wins = gg_int(call, "select_last_index") ? wins | GG_EQUAL : wins;
    gg_reduction over = gg_reduction_over(x, plan->along.axes);
    gg_shape shape = gg_reduced_shape(&over, gg_int(call, "keepdims"));
    gg_set_output(call, 0, GG_INT64, &shape);
    return GG_OK;
}

static gg_status arg_forward(gg_call *call) {
    gg_lanes lanes = ((const arg_plan *)call->plan)->along.lanes;
    for (int64_t lane = 0; lane < lanes.count; lane++)
        call->out[0]->integer[lane] = winner(call, lane) / lanes.step % lanes.length;
    return GG_OK;
}

static gg_status arg_bound(const gg_call *call, gg_tensor **scale) {
    for (int64_t lane = 0; lane < scale[0]->count; lane++)
        scale[0]->real[lane] = is_open(call, lane) ? INFINITY : 0;
    return GG_OK;
}

#define ARG_FAMILY                                                                                 \
    .versions = {1, 11, 12, 13}, .types = GG_NUMBERS,                                              \
    .inputs = {{"data", GG_T, .fills = &gg_ranked_values}},                                        \
    .attributes = {{"axis", GG_INT},                                                               \
                   {"keepdims", GG_INT, 1},                                                        \
                   {"select_last_index", GG_INT, .since = 12}},                                    \
    .forward = arg_forward, .bound = arg_bound, .kink_distance = winner_kink_distance

static gg_status arg_max_shape(gg_call *call) {
    return arg_shape(call, GG_GREATER);
}

const gg_op gg_op_arg_max = {.name = "ArgMax", .shape = arg_max_shape, ARG_FAMILY};

static gg_status arg_min_shape(gg_call *call) {
    return arg_shape(call, GG_LESS);
}

const gg_op gg_op_arg_min = {.name = "ArgMin", .shape = arg_min_shape, ARG_FAMILY};

static gg_status hardmax_shape(gg_call *call) {
    arg_plan *plan = GG_PLAN(call, arg_plan);
    plan->wins = GG_GREATER;
    return gg_softmax_shape(call, &plan->along);
}

static gg_status hardmax_forward(gg_call *call) {
    const arg_plan *plan = call->plan;
    for (int64_t lane = 0; lane < plan->along.lanes.count; lane++)
        call->out[0]->real[winner(call, lane)] = 1;
    return GG_OK;
}

static gg_status hardmax_bound(const gg_call *call, gg_tensor **scale) {
    gg_lanes lanes = ((const arg_plan *)call->plan)->along.lanes;
    for (int64_t lane = 0; lane < lanes.count; lane++)
        if (is_open(call, lane))
            for (int64_t i = 0; i < lanes.length; i++)
                scale[0]->real[gg_lane_start(lanes, lane) + i * lanes.step] = INFINITY;
    return GG_OK;
}

// Zeros, as for the other step functions.
static void hardmax_gradient(gg_builder *b, gg_backward *g) {
    g->dx[0] = gg_zeros_like(b, g->x[0]);
}

static void hardmax_fuzz(gg_fuzz *f) {
    gg_fuzz_input(f, "input", gg_pick_shape(f, 1, 5), &gg_ranked_values);
}

const gg_op gg_op_hardmax = {
    .name = "Hardmax",
    .shape = hardmax_shape,
    .forward = hardmax_forward,
    .gradient = hardmax_gradient,
    .bound = hardmax_bound,
    .kink_distance = winner_kink_distance,
    GG_SOFTMAX_FAMILY,
    .fuzz = hardmax_fuzz,
};
