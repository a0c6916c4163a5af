// Softmax: y = exp(x - max x) / sum exp(x - max x) along one axis, and LogSoftmax, its logarithm.
// Before opset 13 the lane is all the axes from that one on.
#include "reference/kit.h"

typedef struct {
    gg_lanes lanes;
    unsigned axes;
    int axis;
} softmax_plan;

static gg_status softmax_shape(gg_call *call) {
    const gg_shape *shape = &call->in[0]->shape;
    softmax_plan *plan = GG_PLAN(call, softmax_plan);
    GG_TRY(gg_axis(gg_int(call, "axis"), shape->rank, &plan->axis));
    int end = call->version < 13 ? shape->rank : plan->axis + 1;
    plan->lanes = gg_lanes_over(shape, plan->axis, end);
    plan->axes = gg_axis_range(plan->axis, end);
    return gg_shape_like_input(call);
}

static double lane_peak(const double *x, gg_lanes lanes) {
    double peak = -INFINITY;
    for (int64_t i = 0; i < lanes.length; i++)
        peak = MAX(peak, x[i * lanes.step]);
    return peak;
}

static gg_status normalise(gg_call *call, bool logarithm) {
    gg_lanes lanes = ((const softmax_plan *)call->plan)->lanes;
    for (int64_t lane = 0; lane < lanes.count; lane++) {
        const double *x = call->in[0]->real + gg_lane_start(lanes, lane);
        double *y = call->out[0]->real + gg_lane_start(lanes, lane);
        double peak = lane_peak(x, lanes), total = 0;
        for (int64_t i = 0; i < lanes.length * lanes.step; i += lanes.step)
            total += y[i] = gg_exp(x[i] - peak);
        double log_total = gg_log(total);
        for (int64_t i = 0; i < lanes.length * lanes.step; i += lanes.step)
            y[i] = logarithm ? x[i] - peak - log_total : y[i] / total;
    }
    return GG_OK;
}

// The exponent x - max x may be off by u (|x| + |max x|), and the sum of K terms by u sqrt(K).
static gg_status normalise_bound(const gg_call *call, bool logarithm, gg_tensor *scale) {
    gg_lanes lanes = ((const softmax_plan *)call->plan)->lanes;
    double root = sqrt((double)lanes.length);
    for (int64_t lane = 0; lane < lanes.count; lane++) {
        int64_t start = gg_lane_start(lanes, lane);
        const double *x = call->in[0]->real + start, *y = call->out[0]->real + start;
        double peak = fabs(lane_peak(x, lanes));
        for (int64_t i = 0; i < lanes.length * lanes.step; i += lanes.step) {
            double exponent = isfinite(x[i]) ? fabs(x[i]) + peak : NAN;
            scale->real[start + i] =
                logarithm ? root * (fabs(y[i]) + 1) + exponent : y[i] * (root + exponent);
        }
    }
    return GG_OK;
}

static gg_status softmax_upgrade(gg_builder *b, gg_expansion *e) {
    const softmax_plan *plan = e->call->plan;
    gg_shape flat = e->x[0]->shape;
    if (e->call->version < 13) {
        flat.rank = plan->axis + 1;
        flat.dim[plan->axis] = plan->lanes.length;
    }
    gg_value *y = gg_emit(b, e->call->op->name, GG_IN(gg_reshape(b, e->x[0], &flat)),
                          GG_WITH(GG_AN_INT("axis", plan->axis)));
    e->y[0] = gg_reshape(b, y, &e->x[0]->shape);
    return GG_OK;
}

#define SOFTMAX_FAMILY                                                                             \
    .versions = {1, 11, 13}, .types = GG_FLOATS, .inputs = {{"input", GG_T}},                      \
    .attributes = {{"axis", GG_INT, 1, .until = 13}, {"axis", GG_INT, -1, .since = 13}},           \
    .shape = softmax_shape, .upgrade = softmax_upgrade

static gg_status softmax_forward(gg_call *call) {
    return normalise(call, false);
}

// dx = y * (dy - sum(dy * y))
static void softmax_gradient(gg_builder *b, gg_backward *g) {
    const softmax_plan *plan = g->call->plan;
    gg_value *y = g->y[0], *dy = g->dy[0];
    gg_value *mean = gg_reduce(b, "ReduceSum", gg_mul(b, dy, y), plan->axes);
    g->dx[0] = gg_mul(b, y, gg_sub(b, dy, mean));
}

static gg_status softmax_bound(const gg_call *call, gg_tensor **scale) {
    return normalise_bound(call, false, scale[0]);
}

const gg_op gg_op_softmax = {
    .name = "Softmax",
    .forward = softmax_forward,
    .gradient = softmax_gradient,
    .bound = softmax_bound,
    SOFTMAX_FAMILY,
};

static gg_status log_softmax_forward(gg_call *call) {
    return normalise(call, true);
}

// dx = dy - exp(y) * sum(dy)
static void log_softmax_gradient(gg_builder *b, gg_backward *g) {
    const softmax_plan *plan = g->call->plan;
    gg_value *total = gg_reduce(b, "ReduceSum", g->dy[0], plan->axes);
    g->dx[0] = gg_sub(b, g->dy[0], gg_mul(b, gg_unary(b, "Exp", g->y[0]), total));
}

static gg_status log_softmax_bound(const gg_call *call, gg_tensor **scale) {
    return normalise_bound(call, true, scale[0]);
}

const gg_op gg_op_log_softmax = {
    .name = "LogSoftmax",
    .forward = log_softmax_forward,
    .gradient = log_softmax_gradient,
    .bound = log_softmax_bound,
    SOFTMAX_FAMILY,
};
