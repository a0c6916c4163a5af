// Dropout: in training, y = x mask / (1 - ratio) with a random mask; otherwise y = x.
// Opsets 7 to 11 have no training mode, and before opset 10 the mask has the type of x.
#include "reference/kernels/draw.h"
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

enum { RATIO = 1, TRAINING_MODE = 2, MASK = 1 };

static bool is_training(const gg_call *call) {
    return call->version < 7 ? !gg_int(call, "is_test")
                             : call->in[TRAINING_MODE] && call->in[TRAINING_MODE]->integer[0];
}

// 0 outside training.
static double ratio_of(const gg_call *call) {
    if (!is_training(call))
        return 0;
    return call->in[RATIO]      ? call->in[RATIO]->real[0]
           : call->version < 12 ? gg_float(call, "ratio")
                                : 0.5;
}

static bool dropout_is_random(const gg_call *call) {
    return ratio_of(call) > 0;
}

static gg_status dropout_shape(gg_call *call) {
    for (int k = RATIO; k <= TRAINING_MODE; k++)
        GG_TRY(gg_require_scalar(call, k));
    GG_TRY(gg_require_type(call, RATIO, GG_FLOATS | GG_FLOAT8S));
    double ratio = ratio_of(call);
    GG_REQUIRE(ratio >= 0 && ratio < 1, "the ratio is %g, but must be in [0, 1)", ratio);
    gg_set_output(call, MASK, call->version < 10 ? call->in[0]->type : GG_BOOL,
                  &call->in[0]->shape);
    return gg_shape_like_input(call);
}

static gg_status dropout_forward(gg_call *call) {
    double ratio = ratio_of(call), factor = 1 / (1 - ratio);
    gg_key key = gg_draw_key(call);
    for (int64_t i = 0; i < call->in[0]->count; i++) {
        bool kept = call->mask ? gg_tensor_at(call->mask, i) != 0
                               : ratio == 0 || gg_random_uniform(key, i) >= ratio;
        call->out[0]->real[i] = factor * call->in[0]->real[i] * kept;
        gg_set_flag(call->out[MASK], i, kept);
    }
    return GG_OK;
}

// dx = dy mask / (1 - ratio). A node that does not give its mask shows it only in y.
static void dropout_gradient(gg_builder *b, gg_backward *g) {
    if (!g->dy[0])
        return;
    g->dx[0] = gg_scale(b, g->dy[0], 1 / (1 - ratio_of(g->call)));
    if (dropout_is_random(g->call))
        g->dx[0] =
            gg_only_where(b, gg_cast(b, g->y[MASK] ? g->y[MASK] : g->y[0], GG_BOOL), g->dx[0]);
}

// Without the mask, nothing tells whether an x of 0 was kept.
static void dropout_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    gg_corner unknown = {.at = 0, .left = 0, .right = 1 / (1 - ratio_of(call)), .taken = 0};
    if (dy[0] && dropout_is_random(call) && !gg_wants_output(call, MASK))
        gg_kinks_at(call, dy[0], unknown, kinks);
}

// Before opset 12 the specification does not say what the mask holds outside training.
static gg_status dropout_bound(const gg_call *call, gg_tensor **scale) {
    double ratio = ratio_of(call);
    bool mask_is_open = call->version < 12 && !is_training(call);
    for (int64_t i = 0; i < scale[0]->count; i++) {
        double y = call->out[0]->real[i];
        scale[0]->real[i] = ratio > 0 && isfinite(y) ? fabs(y) : 0;
        scale[MASK]->real[i] = mask_is_open ? INFINITY : 0;
    }
    return GG_OK;
}

static gg_status dropout_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    gg_value *ratio = e->x[RATIO], *training = e->x[TRAINING_MODE];
    if (call->version < 12 && is_training(call)) {
        ratio = gg_scalar(b, GG_FLOAT32, ratio_of(call));
        training = gg_scalar(b, GG_BOOL, true);
    }
    gg_emit_many(b, "Dropout", GG_IN(e->x[0], ratio, training), GG_WITH(gg_same(call, "seed")),
                 e->y, 1 + gg_wants_output(call, MASK));
    if (gg_wants_output(call, MASK) && call->version < 10)
        e->y[MASK] = gg_cast(b, e->y[MASK], e->x[0]->type);
    return GG_OK;
}

// Scaling is not defined for the 8-bit floats, so those never train.
static void dropout_fuzz(gg_fuzz *f) {
    gg_fuzz_typed(f, "data", f->type, gg_pick_shape(f, 0, 5), &gg_summed_values);
    if (gg_fuzz_wants(f, "ratio")) {
        gg_fuzz_tensor *ratio =
            gg_fuzz_float(f, "ratio", gg_pick_real(f, "the ratio", "0.25|0|0.1|0.9"));
        // The scale may be computed in the ratio's type, so that is no coarser than the data's.
        ratio->type =
            f->real != GG_FLOAT64 && gg_pick_flag(f, "a ratio in float32") ? GG_FLOAT32 : f->real;
    }
    gg_fuzz_omit(f, "ratio");
    if (gg_fuzz_wants(f, "training_mode"))
        gg_fuzz_int(f, "training_mode",
                    gg_is_real(f->type) && !f->step && gg_pick_flag(f, "training"));
}

const gg_op gg_op_dropout = {
    .name = "Dropout",
    .versions = {1, 6, 7, 10, 12, 13, 22},
    .types = GG_FLOATS | GG_FLOAT8S,
    .inputs = {{"data", GG_T},
               {"ratio", GG_ANY | GG_OPTIONAL | GG_SHAPING | GG_NO_GRADIENT, .since = 12},
               {"training_mode", GG_FLAG | GG_OPTIONAL | GG_SHAPING, .since = 12}},
    .outputs = 2,
    .attributes = {{"is_test", GG_INT, .until = 7},
                   {"ratio", GG_FLOAT, 0.5, .until = 12},
                   {"seed", GG_INT, .since = 12, .no_default = true, .tries = "default|7"}},
    .shape = dropout_shape,
    .forward = dropout_forward,
    .gradient = dropout_gradient,
    .is_formula = true,
    .bound = dropout_bound,
    .subgradients = dropout_subgradients,
    .upgrade = dropout_upgrade,
    .is_random = dropout_is_random,
    .fuzz = dropout_fuzz,
    .fuzz_types = GG_FLOATS | GG_FLOAT8S,
};
