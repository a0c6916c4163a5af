// A kernel from an expansion that ends in QuantizeLinear.
#include "reference/kernels/qlinear.h"

#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/fuzz_windows.h"
#include "reference/program/execute.h"

static void require_scalars(gg_builder *b, const gg_expansion *e, int scale) {
    for (int k = scale; k < scale + 2 && b->status == GG_OK; k++)
        gg_builder_fail(b, gg_require_scalar(e->call, k));
}

static gg_value *as_scalar(gg_builder *b, gg_value *x) {
    return x ? gg_reshape(b, x, &GG_SCALAR_SHAPE) : NULL;
}

gg_value *gg_dequantized(gg_builder *b, const gg_expansion *e, int input) {
    require_scalars(b, e, input + 1);
    gg_value *scale = as_scalar(b, e->x[input + 1]), *zero = as_scalar(b, e->x[input + 2]);
    return gg_emit(b, "DequantizeLinear", GG_IN(e->x[input], scale, zero), GG_PLAIN);
}

gg_status gg_requantize(gg_builder *b, gg_expansion *e, gg_value *y, int scale) {
    require_scalars(b, e, scale);
    gg_value *zero = e->x[scale + 1] ? e->x[scale + 1] : gg_like(b, e->x[0], 0);
    e->y[0] = gg_emit(b, "QuantizeLinear", GG_IN(y, as_scalar(b, e->x[scale]), zero), GG_PLAIN);
    return b->status;
}

gg_status gg_qlinear_binary(gg_builder *b, gg_expansion *e, const char *op_type) {
    gg_value *left = gg_dequantized(b, e, 0), *right = gg_dequantized(b, e, 3);
    return gg_requantize(b, e, gg_binary(b, op_type, left, right), 6);
}

gg_status gg_qlinear_pool(gg_builder *b, gg_expansion *e, const char *op_type,
                          gg_attributes attributes) {
    int last = e->x[0]->shape.rank - 1;
    bool moves = gg_int(e->call, "channels_last");
    int64_t there[GG_MAX_RANK] = {0}, back[GG_MAX_RANK] = {0};
    for (int axis = 1; axis <= last; axis++) {
        there[axis] = !moves ? axis : axis == 1 ? last : axis - 1;
        back[there[axis]] = axis;
    }
    gg_value *x = gg_transpose(b, gg_dequantized(b, e, 0), there);
    return gg_requantize(b, e, gg_transpose(b, gg_emit(b, op_type, GG_IN(x), attributes), back), 3);
}

// Expands the call in a program of its own. A shape rule has no elements, so it takes zeros.
static gg_status expand_apart(const gg_call *call, bool has_elements, gg_builder *b, gg_value **y) {
    static const gg_model no_model;
    gg_builder_start(b, call->arena, call->key, &no_model);
    b->prefix = call->node->name;
    gg_value **x = GG_NEW(call->arena, gg_value *, MAX(call->input_count, GG_MAX_FORMALS));
    for (int k = 0; k < call->input_count; k++)
        if (call->in[k])
            x[k] = has_elements ? gg_given(b, "x", call->in[k])
                                : gg_filled(b, call->in[k]->type, &call->in[k]->shape, 0);
    GG_TRY(b->status);
    GG_TRY(call->op->expand(b, &(gg_expansion){call, x, y}));
    return b->status;
}

gg_status gg_qlinear_shape(gg_call *call) {
    gg_builder b;
    gg_value *y;
    GG_TRY(expand_apart(call, false, &b, &y));
    gg_set_output(call, 0, y->type, &y->shape);
    return GG_OK;
}

// The result before it is quantised. QGemm may leave it at that, with no scale or zero point.
typedef struct {
    const gg_tensor *real, *scale, *zero;
} unrounded;

static gg_status compute(const gg_call *call, unrounded *u) {
    gg_builder b;
    gg_value *y;
    *u = (unrounded){0};
    GG_TRY(expand_apart(call, true, &b, &y));
    if (gg_is_real(y->type))
        return gg_value_known(b.program, y, &u->real);
    gg_value **inputs = y->producer->inputs;
    GG_TRY(gg_value_known(b.program, inputs[1], &u->scale));
    GG_TRY(gg_value_known(b.program, inputs[2], &u->zero));
    return gg_value_known(b.program, inputs[0], &u->real);
}

static gg_quantum quantum_at(const unrounded *u, int64_t i) {
    return (gg_quantum){u->zero->type, true, u->real->real[i] / gg_declared_at(u->scale, 0),
                        gg_declared_at(u->zero, 0)};
}

gg_status gg_qlinear_forward(gg_call *call) {
    unrounded u;
    GG_TRY(compute(call, &u));
    for (int64_t i = 0; i < u.real->count; i++)
        call->out[0]->elements[i] = u.scale ? gg_quantize(quantum_at(&u, i)) : u.real->elements[i];
    return GG_OK;
}

// The floating inputs are the scales.
static void scale_range(const gg_call *call, double *smallest, double *largest) {
    *smallest = INFINITY;
    *largest = 0;
    for (int k = 0; k < call->input_count; k++) {
        const gg_tensor *x = call->in[k];
        for (int64_t i = 0; x && gg_is_real(x->type) && i < x->count; i++) {
            *smallest = fmin(*smallest, fabs(x->real[i]));
            *largest = fmax(*largest, fabs(x->real[i]));
        }
    }
}

// A kernel works in float32, and may scale an operand and its zero point apart. So its terms can be
// as large as 256 steps of an operand, however small the result.
gg_status gg_qlinear_bound(const gg_call *call, gg_tensor **scale) {
    if (gg_is_real(call->out[0]->type))
        return gg_bound_rounded(call, scale);
    unrounded u;
    double smallest, largest, roundings = 8 * gg_unit_roundoff(GG_FLOAT32);
    GG_TRY(compute(call, &u));
    scale_range(call, &smallest, &largest);
    double terms = 256 * largest / fabs(gg_declared_at(u.scale, 0));
    for (int64_t i = 0; i < scale[0]->count; i++) {
        gg_quantum q = quantum_at(&u, i);
        scale[0]->real[i] = gg_quantize_slack(q, roundings * (fabs(q.steps) + terms));
    }
    return GG_OK;
}

// The smallest scale reaches a tie first.
double gg_qlinear_kink_distance(const gg_call *call) {
    unrounded u;
    double smallest, largest, nearest = DBL_MAX;
    if (compute(call, &u) != GG_OK || !u.scale)
        return nearest;
    scale_range(call, &smallest, &largest);
    for (int64_t i = 0; i < u.real->count; i++) {
        gg_quantum q = quantum_at(&u, i);
        nearest = gg_nearer_kink(nearest, smallest * gg_quantize_distance(q) / q.steps);
    }
    return nearest;
}

// ONNX Runtime takes a zero point that is left out for uint8.
void gg_qlinear_fuzz_scale(gg_fuzz *f, int scale) {
    gg_fuzz_input(f, f->op->inputs[scale].name, GG_SCALAR_SHAPE, &gg_scale_values);
    (f->type == GG_UINT8 ? gg_fuzz_zero_point : gg_fuzz_given_zero_point)(
        f, f->op->inputs[scale + 1].name, f->type, GG_SCALAR_SHAPE);
}

void gg_qlinear_fuzz_operand(gg_fuzz *f, int input, gg_shape shape) {
    gg_fuzz_codes(f, f->op->inputs[input].name, f->type, shape);
    gg_qlinear_fuzz_scale(f, input + 1);
}

void gg_qlinear_unary_fuzz(gg_fuzz *f) {
    gg_qlinear_fuzz_operand(f, 0, gg_pick_shape(f, 0, 4));
    gg_qlinear_fuzz_scale(f, 3);
}

void gg_qlinear_binary_fuzz(gg_fuzz *f) {
    gg_shape whole = gg_pick_shape(f, 0, 4),
             part = gg_pick_broadcast(f, "the narrower input", whole);
    bool is_swapped = gg_pick_flag(f, "the last input is the widest");
    gg_qlinear_fuzz_operand(f, 0, is_swapped ? part : whole);
    gg_qlinear_fuzz_operand(f, 3, is_swapped ? whole : part);
    gg_qlinear_fuzz_scale(f, 6);
}

void gg_qlinear_pool_fuzz(gg_fuzz *f) {
    gg_shape x = gg_pick_pool(f);
    gg_qlinear_fuzz_operand(f, 0,
                            gg_fuzz_attribute(f, "channels_last") != 0 ? gg_channels_last(x) : x);
    gg_qlinear_fuzz_scale(f, 3);
}
