// BatchNormalization: statistics for each channel, over all other axes. In inference they are
// given. In training they are measured, and blended into the running ones by `momentum`.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/normalise.h"

// Outputs 1 to 4: the running mean and variance, and before opset 14 those of the batch.
enum { RUNNING = 1, SAVED = 3, OUTPUTS = 5, GIVEN = 3 };

static bool is_training(const gg_call *call) {
    if (call->version < 7)
        return !gg_int(call, "is_test");
    bool has_statistics = false;
    for (int k = RUNNING; k < OUTPUTS; k++)
        has_statistics |= gg_wants_output(call, k);
    return call->version < 14 ? has_statistics : gg_int(call, "training_mode") != 0;
}

// With spatial = 0, each position of each channel is a channel of its own.
static gg_status batch_shape(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    GG_REQUIRE(x->rank, "the input is a scalar, but needs an axis of samples");
    int end = call->version < 9 && !gg_int(call, "spatial") ? x->rank : MIN(x->rank, 2);
    gg_shape view = GG_SHAPE(x->dim[0], gg_shape_span(x, 1, end), gg_shape_span(x, end, x->rank));
    gg_shape channels = {MAX(end - 1, 1), {1}};
    for (int axis = 1; axis < end; axis++)
        channels.dim[axis - 1] = x->dim[axis];
    for (int k = 1; k < call->input_count; k++)
        GG_TRY(gg_require_shape(call, k, &channels));
    gg_reduction over = gg_reduction_over(&view, 1U << 0 | 1U << 2);
    *GG_PLAN(call, gg_normalisation) =
        (gg_normalisation){over, over.kept, over.kept, .epsilon = gg_float(call, "epsilon")};
    for (int k = RUNNING; k < OUTPUTS; k++)
        if (is_training(call) && (k < SAVED || call->version < 14))
            gg_set_output(call, k, call->in[GIVEN + (k - RUNNING) % 2]->type, &channels);
        else
            GG_REQUIRE(!gg_wants_output(call, k), "it has no output %d %s", k,
                       is_training(call) ? "since opset 14" : "outside training");
    return gg_shape_like_input(call);
}

static gg_status moments_of(const gg_call *call, gg_moments **moments) {
    return is_training(call)
               ? gg_moments_measure(call, moments)
               : gg_moments_given(call, call->in[GIVEN]->real, call->in[GIVEN + 1]->real, moments);
}

static gg_status batch_forward(gg_call *call) {
    gg_moments *moments;
    GG_TRY(moments_of(call, &moments));
    gg_normalise(call, moments);
    double momentum = gg_float(call, "momentum");
    for (int i = 0; i < 2 && call->out[RUNNING]; i++)
        for (int64_t c = 0; c < call->out[RUNNING]->count; c++) {
            double measured = i ? moments[c].variance : moments[c].mean;
            call->out[RUNNING + i]->real[c] =
                call->in[GIVEN + i]->real[c] * momentum + measured * (1 - momentum);
            if (call->out[SAVED])
                call->out[SAVED + i]->real[c] = measured;
        }
    return GG_OK;
}

static gg_status batch_bound(const gg_call *call, gg_tensor **scale) {
    gg_moments *moments;
    GG_TRY(moments_of(call, &moments));
    gg_normalise_error(call, moments, scale[0]);
    double share = fabs(1 - gg_float(call, "momentum"));
    for (int i = 0; i < 2 && scale[RUNNING]; i++)
        for (int64_t c = 0; c < scale[RUNNING]->count; c++) {
            double error = i ? moments[c].variance_error : moments[c].mean_error;
            scale[RUNNING + i]->real[c] =
                gg_finite_magnitude(fabs(call->in[GIVEN + i]->real[c]) + share * error);
            if (scale[SAVED])
                scale[SAVED + i]->real[c] = gg_finite_magnitude(error);
        }
    return GG_OK;
}

// With d the cotangent of the normal n, and s the deviation:
// dx = d / s, dmean = -sum(d) / s, dvariance = -sum(d n) / (2 s^2).
static void inference_gradient(gg_builder *b, gg_backward *g) {
    const gg_reduction *over = g->call->plan;
    gg_normal_values v = gg_emit_normal(b, g->call, g->x[0], g->x[GIVEN], g->x[GIVEN + 1]);
    gg_value *d = gg_affine_gradient(b, g, &v);
    if (!d)
        return;
    gg_value *dx = gg_div(b, d, v.deviation);
    if (g->wants[0])
        gg_set_gradient(b, g, 0, dx);
    if (g->wants[GIVEN])
        gg_set_gradient(b, g, GIVEN, gg_unary(b, "Neg", gg_sum_to(b, dx, &over->kept)));
    if (g->wants[GIVEN + 1]) {
        gg_value *total = gg_sum_to(b, gg_mul(b, dx, v.normal), &over->kept);
        gg_set_gradient(b, g, GIVEN + 1, gg_div(b, total, gg_scale(b, v.deviation, -2)));
    }
}

// The cotangent of the batch's mean (i = 0) or variance (1), or NULL.
static gg_value *statistic_cotangent(gg_builder *b, const gg_backward *g, int i,
                                     const gg_value *statistic) {
    gg_value *running = g->dy[RUNNING + i], *saved = g->dy[SAVED + i];
    gg_value *total = saved ? gg_cast(b, saved, statistic->type) : NULL;
    if (running)
        total = gg_add(
            b, total,
            gg_scale(b, gg_cast(b, running, statistic->type), 1 - gg_float(g->call, "momentum")));
    return total ? gg_reshape(b, total, &statistic->shape) : NULL;
}

static void training_gradient(gg_builder *b, gg_backward *g) {
    gg_normal_values v = gg_emit_normal(b, g->call, g->x[0], NULL, NULL);
    if (g->wants[0]) {
        v.d_mean = statistic_cotangent(b, g, 0, v.mean);
        v.d_variance = statistic_cotangent(b, g, 1, v.variance);
    }
    gg_measured_gradient(b, g, &v);
    for (int i = 0; i < 2; i++)
        if (g->wants[GIVEN + i] && g->dy[RUNNING + i])
            g->dx[GIVEN + i] = gg_scale(b, g->dy[RUNNING + i], gg_float(g->call, "momentum"));
}

static void batch_gradient(gg_builder *b, gg_backward *g) {
    (is_training(g->call) ? training_gradient : inference_gradient)(b, g);
}

static gg_status batch_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    const gg_reduction *over = call->plan;
    bool training = is_training(call), spatial = e->x[1]->shape.rank == 1;
    gg_value *x[OUTPUTS] = {spatial ? e->x[0] : gg_reshape(b, e->x[0], &over->shape)};
    for (int k = 1; k < call->input_count; k++)
        x[k] = gg_reshape(b, e->x[k], &GG_SHAPE(over->rows));
    gg_emit_many(b, call->op->name, (gg_values){x, call->input_count},
                 GG_WITH(gg_same(call, "epsilon"), gg_same(call, "momentum"),
                         GG_AN_INT("training_mode", training)),
                 e->y, training ? SAVED : RUNNING);
    if (gg_wants_output(call, SAVED) || gg_wants_output(call, SAVED + 1)) {
        gg_normal_values v = gg_emit_normal(b, call, e->x[0], NULL, NULL);
        e->y[SAVED] = v.mean;
        e->y[SAVED + 1] = v.variance;
    }
    for (int k = 0; k < OUTPUTS; k++)
        if (gg_wants_output(call, k))
            e->y[k] = gg_reshape(b, gg_cast(b, e->y[k], call->out[k]->type), &call->out[k]->shape);
    return GG_OK;
}

// Before version 14 the specification does not say what training's saved variance holds.
static void batch_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, f->version < 9 ? 2 : 1, 5);
    gg_shape channels = GG_SHAPE(shape.rank > 1 ? shape.dim[1] : 1);
    for (int axis = 2; axis < shape.rank && f->version < 9 && gg_fuzz_attribute(f, "spatial") == 0;
         axis++)
        channels.dim[channels.rank++] = shape.dim[axis];
    bool trains = gg_fuzz_attribute(f, "training_mode") != 0;
    f->outputs = trains ? SAVED : RUNNING;
    gg_fuzz_statistics(f, &shape, trains ? gg_shape_count(&shape) : 1);
    gg_fuzz_input(f, "X", shape, &gg_normalised_values);
    gg_dtype statistics =
        f->version >= 14 && gg_pick_flag(f, "statistics in float32") ? GG_FLOAT32 : f->type;
    gg_dtype weights =
        f->version >= 15 && gg_pick_flag(f, "weights in float32") ? GG_FLOAT32 : f->type;
    gg_fuzz_typed(f, "scale", weights, channels, &gg_moderate_values);
    gg_fuzz_typed(f, "B", weights, channels, &gg_moderate_values);
    gg_fuzz_typed(f, "input_mean", statistics, channels, &gg_summed_values);
    gg_fuzz_typed(f, "input_var", statistics, channels, &gg_positive_values);
}

const gg_op gg_op_batch_normalization = {
    .name = "BatchNormalization",
    .versions = {1, 6, 7, 9, 14, 15},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T},
               {"scale", GG_REAL},
               {"B", GG_REAL},
               {"input_mean", GG_REAL | GG_STATISTIC},
               {"input_var", GG_REAL | GG_STATISTIC}},
    .outputs = OUTPUTS,
    .attributes = {{"epsilon", GG_FLOAT, 1e-5},
                   {"momentum", GG_FLOAT, 0.9, .tries = "default|0.1|0|1"},
                   {"is_test", GG_INT, .until = 7},
                   {"spatial", GG_INT, 1, .until = 9},
                   {"training_mode", GG_INT, .since = 14}},
    .shape = batch_shape,
    .forward = batch_forward,
    .gradient = batch_gradient,
    .is_formula = true,
    .bound = batch_bound,
    .upgrade = batch_upgrade,
    .fuzz = batch_fuzz,
};
