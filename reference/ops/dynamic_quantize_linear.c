// DynamicQuantizeLinear: quantises to uint8, with the scale and zero point that make 0 to 255 span
// the data and 0. They decide every step, so they are computed in the declared type.
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/quantize.h"

enum { SCALE = 1, ZERO_POINT = 2 };

typedef struct {
    double scale;
    gg_quantum zero;
} span;

static gg_status dynamic_shape(gg_call *call) {
    gg_set_output(call, 0, GG_UINT8, &call->in[0]->shape);
    gg_set_output(call, SCALE, call->in[0]->type, &GG_SCALAR_SHAPE);
    gg_set_output(call, ZERO_POINT, GG_UINT8, &GG_SCALAR_SHAPE);
    return GG_OK;
}

// scale = (max - min) / 255, zero = round(-min / scale)
static span span_of(const gg_tensor *x) {
    double low = 0, high = 0;
    for (int64_t i = 0; i < x->count; i++) {
        low = fmin(low, gg_declared_at(x, i));
        high = fmax(high, gg_declared_at(x, i));
    }
    double scale = gg_round(x->type, gg_round(x->type, high - low) / 255);
    return (span){scale, {.type = GG_UINT8, .steps = gg_round(x->type, -low / scale)}};
}

static gg_quantum quantum_at(const gg_tensor *x, int64_t i, span s) {
    return (gg_quantum){.type = GG_UINT8,
                        .steps = gg_round(x->type, gg_declared_at(x, i) / s.scale),
                        .zero = (double)gg_quantize(s.zero).integer};
}

static gg_status dynamic_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    span s = span_of(x);
    call->out[SCALE]->real[0] = s.scale;
    call->out[ZERO_POINT]->elements[0] = gg_quantize(s.zero);
    for (int64_t i = 0; i < x->count; i++)
        call->out[0]->elements[i] = gg_quantize(quantum_at(x, i, s));
    return GG_OK;
}

// A zero point that is off moves every element. Data that is all zeros has a scale of 0 by the
// formula; kernels put some other number in its place, so it is left open.
static gg_status dynamic_bound(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *x = call->in[0];
    span s = span_of(x);
    double roundings = 8 * gg_unit_roundoff(x->type);
    scale[SCALE]->real[0] = s.scale == 0 ? INFINITY : s.scale;
    if (s.scale == 0)
        return GG_OK;
    double shift = scale[ZERO_POINT]->real[0] = gg_quantize_slack(s.zero, roundings * s.zero.steps);
    for (int64_t i = 0; i < x->count; i++) {
        gg_quantum q = quantum_at(x, i, s);
        scale[0]->real[i] = shift + gg_quantize_slack(q, roundings * fabs(q.steps));
    }
    return GG_OK;
}

static double dynamic_kink_distance(const gg_call *call) {
    const gg_tensor *x = call->in[0];
    span s = span_of(x);
    double nearest = gg_nearer_kink(DBL_MAX, gg_quantize_distance(s.zero) * s.scale);
    for (int64_t i = 0; i < x->count; i++) {
        gg_quantum q = quantum_at(x, i, s);
        q.steps = x->real[i] / s.scale;
        nearest = gg_nearer_kink(nearest, gg_quantize_distance(q) * s.scale);
    }
    return nearest;
}

static void dynamic_fuzz(gg_fuzz *f) {
    gg_fuzz_input(f, "x", gg_pick_filled_shape(f, 0, 4), &gg_spanned_values);
}

const gg_op gg_op_dynamic_quantize_linear = {
    .name = "DynamicQuantizeLinear",
    .versions = {11},
    .inputs = {{"x", GG_SINGLE}},
    .outputs = 3,
    .required_outputs = 3,
    .flags = GG_OP_NO_DERIVATIVE,
    .shape = dynamic_shape,
    .forward = dynamic_forward,
    .bound = dynamic_bound,
    .kink_distance = dynamic_kink_distance,
    .fuzz = dynamic_fuzz,
    .fuzz_types = GG_TYPE_BIT(GG_FLOAT32),
};
