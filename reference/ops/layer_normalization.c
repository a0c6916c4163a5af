// LayerNormalization and RMSNormalization: statistics over the axes from `axis` on. The second
// takes the mean as 0 and has no bias.
#include "reference/fuzz/rows.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/normalise.h"

static gg_status plan_layers(gg_call *call, bool uncentred) {
    const gg_shape *x = &call->in[0]->shape;
    int axis;
    GG_TRY(gg_axis(gg_int(call, "axis"), x->rank, &axis));
    gg_dtype stash;
    GG_TRY(gg_stash_type(call, &stash));
    for (int k = 1; k < 3; k++)
        GG_REQUIRE(!call->in[k] || gg_shape_broadcasts_to(&call->in[k]->shape, x),
                   "the %s has shape %s, which does not broadcast to %s", k == 1 ? "scale" : "bias",
                   GG_SHAPE_TEXT(&call->in[k]->shape), GG_SHAPE_TEXT(x));
    *GG_PLAN(call, gg_normalisation) =
        (gg_normalisation){.over = gg_reduction_over(x, gg_axis_range(axis, x->rank)),
                           .scale = call->in[1]->shape,
                           .bias = call->in[2] ? call->in[2]->shape : GG_SCALAR_SHAPE,
                           .epsilon = gg_float(call, "epsilon"),
                           .uncentred = uncentred,
                           .stash = stash};
    gg_set_output(call, 0, call->in[1]->type, x);
    return GG_OK;
}

static void label_rows(const gg_call *call, gg_axis_labels labels) {
    gg_label_all_but(call, ((const gg_normalisation *)call->plan)->over.axes, labels);
}

#define LAYER_ATTRIBUTES(stash_types)                                                              \
    .attributes = {{"axis", GG_INT, -1},                                                           \
                   {"epsilon", GG_FLOAT, 1e-5},                                                    \
                   {"stash_type", GG_INT, 1, .tries = (stash_types)}}

static gg_status layer_shape(gg_call *call) {
    GG_TRY(plan_layers(call, false));
    const gg_normalisation *plan = call->plan;
    for (int k = 1; k < 3; k++)
        gg_set_output(call, k, plan->stash, &plan->over.kept);
    return GG_OK;
}

static gg_status layer_forward(gg_call *call) {
    gg_moments *moments;
    GG_TRY(gg_moments_measure(call, &moments));
    gg_normalise(call, moments);
    for (int64_t row = 0; row < call->out[1]->count; row++) {
        call->out[1]->real[row] = moments[row].mean;
        call->out[2]->real[row] = moments[row].inverse;
    }
    return GG_OK;
}

static gg_status layer_bound(const gg_call *call, gg_tensor **scale) {
    gg_moments *moments;
    GG_TRY(gg_moments_measure(call, &moments));
    gg_normalise_error(call, moments, scale[0]);
    for (int64_t row = 0; row < scale[1]->count; row++) {
        scale[1]->real[row] = gg_finite_magnitude(moments[row].mean_error);
        scale[2]->real[row] = gg_finite_magnitude(moments[row].inverse_error);
    }
    return GG_OK;
}

// d(1 / deviation) / d variance = -1 / (2 deviation^3)
static void layer_gradient(gg_builder *b, gg_backward *g) {
    gg_normal_values v = gg_emit_normal(b, g->call, g->x[0], NULL, NULL);
    if (g->dy[1])
        v.d_mean = gg_cast(b, g->dy[1], v.mean->type);
    if (g->dy[2]) {
        gg_value *cube = gg_mul(b, v.deviation, gg_squared(b, v.deviation));
        v.d_variance = gg_div(b, gg_cast(b, g->dy[2], cube->type), gg_scale(b, cube, -2));
    }
    gg_measured_gradient(b, g, &v);
}

static void layer_fuzz(gg_fuzz *f) {
    gg_shape scale = gg_fuzz_layers(f, f->type);
    if (gg_fuzz_wants(f, "B"))
        gg_fuzz_input(f, "B", scale, &gg_moderate_values);
    // A stash that is coarser than the data would hide most faults.
    if (f->type != GG_BFLOAT16)
        gg_fuzz_omit(f, "stash_type");
}

const gg_op gg_op_layer_normalization = {
    .name = "LayerNormalization",
    .versions = {17},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"Scale", GG_T}, {"B", GG_T | GG_OPTIONAL}},
    .outputs = 3,
    .shape = layer_shape,
    .forward = layer_forward,
    .gradient = layer_gradient,
    .is_formula = true,
    .bound = layer_bound,
    .label = label_rows,
    LAYER_ATTRIBUTES("default|bfloat16"),
    .fuzz = layer_fuzz,
    .fuzz_types = GG_FLOATS & ~GG_TYPE_BIT(GG_FLOAT64), // ONNX allows no stash that wide
};

static gg_status rms_shape(gg_call *call) {
    return plan_layers(call, true);
}

static void rms_fuzz(gg_fuzz *f) {
    bool is_mixed = !f->source && f->type != GG_FLOAT64 && gg_pick_rare_flag(f, "mixed types", 3);
    gg_fuzz_layers(f, is_mixed
                          ? gg_pick_type(f, "type of scale", GG_FLOATS & ~GG_TYPE_BIT(GG_FLOAT64))
                          : f->type);
}

const gg_op gg_op_rms_normalization = {
    .name = "RMSNormalization",
    .versions = {23},
    .inputs = {{"X", GG_T}, {"scale", GG_REAL}},
    .shape = rms_shape,
    .label = label_rows,
    GG_NORMALISATION_FAMILY,
    LAYER_ATTRIBUTES("default|float64"),
    .fuzz = rms_fuzz,
};
