// Shrink: y = x + bias below -lambd, x - bias above lambd, and 0 between them.
// An integer result drops its fraction.
#include "reference/kernels/narrow.h"
#include "reference/kernels/pointwise.h"

enum { BIAS, LAMBDA };

static double shrink(double x, const double *p) {
    return x < -p[LAMBDA] ? x + p[BIAS] : x > p[LAMBDA] ? x - p[BIAS] : 0;
}

// The whole part of the shift is added to the bits, since a double cannot hold every int64.
static int64_t shrink_integer(const gg_tensor *x, int64_t i, const double *p) {
    double number = gg_tensor_at(x, i), result = shrink(number, p);
    if (result == 0)
        return 0;
    double shift = number < -p[LAMBDA] ? p[BIAS] : -p[BIAS];
    shift = result < 0 ? ceil(shift) : floor(shift);
    return (int64_t)((uint64_t)x->integer[i] + (uint64_t)gg_truncate(shift));
}

static gg_status shrink_forward(gg_call *call) {
    const double p[] = {[BIAS] = gg_float(call, "bias"), [LAMBDA] = gg_float(call, "lambd")};
    if (gg_is_floating(call->in[0]->type))
        return gg_map_reals_with(call, shrink, p);
    for (int64_t i = 0; i < call->in[0]->count; i++)
        call->out[0]->integer[i] = shrink_integer(call->in[0], i, p);
    return GG_OK;
}

// dx = |x| > lambd ? dy : 0
static void shrink_gradient(gg_builder *b, gg_backward *g) {
    gg_value *size = gg_unary(b, "Abs", g->x[0]);
    g->dx[0] = gg_only_where(b, gg_test(b, size, "Greater", gg_float(g->call, "lambd")), g->dy[0]);
}

static gg_status shrink_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_rounded(call, scale));
    return gg_bound_nan_open(call, scale);
}

static double shrink_kink_distance(const gg_call *call) {
    double lambda = gg_float(call, "lambd");
    return fmin(gg_kink_distance_from(call, -lambda), gg_kink_distance_from(call, lambda));
}

static void shrink_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    double lambda = gg_float(call, "lambd");
    if (lambda >= 0)
        gg_kinks_at(call, dy[0], (gg_corner){.at = lambda, .left = 0, .right = 1, .taken = 0},
                    kinks);
    if (lambda > 0)
        gg_kinks_at(call, dy[0], (gg_corner){.at = -lambda, .left = 1, .right = 0, .taken = 0},
                    kinks);
}

// With another bias, an integer result could have a fraction or leave its type's range.
static void shrink_fuzz(gg_fuzz *f) {
    gg_fuzz_default(f);
    if (!gg_is_real(f->type))
        gg_fuzz_float(f, "bias", gg_fuzz_attribute(f, "lambd") >= 1);
}

const gg_op gg_op_shrink = {
    .name = "Shrink",
    .versions = {9},
    .types = GG_NUMBERS,
    .attributes = {{"bias", GG_FLOAT, 0, .tries = "default|1|0.5|-2"},
                   {"lambd", GG_FLOAT, 0.5, .tries = "default|0|1|2.5"}},
    .forward = shrink_forward,
    .gradient = shrink_gradient,
    .is_formula = true,
    .bound = shrink_bound,
    .kink_distance = shrink_kink_distance,
    .subgradients = shrink_subgradients,
    GG_UNARY("input"),
    .fuzz = shrink_fuzz,
};
