// DFT: y[k] = sum over n of x[n] exp(-2 pi i k n / N) along one axis; the inverse has the other
// sign and a factor of 1 / N. The last axis holds the real part, and perhaps the imaginary one.
// `onesided` means that the spectrum, of a real signal, has only its bins up to N / 2.
#include "reference/kernels/fourier.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/stack.h"

enum { INPUT, LENGTH, AXIS };

typedef struct {
    int axis;
    int64_t length;
    bool inverse, onesided;
} dft_plan;

static gg_status dft_shape(gg_call *call) {
    gg_shape shape = call->in[INPUT]->shape;
    int last = shape.rank - 1;
    GG_REQUIRE(last >= 1 && (shape.dim[last] == 1 || shape.dim[last] == 2),
               "the input has shape %s, but needs a signal axis and a last axis of 1 or 2",
               GG_SHAPE_TEXT(&shape));
    dft_plan *plan = GG_PLAN(call, dft_plan);
    int64_t axis = call->version < 20 ? gg_int(call, "axis") : -2;
    GG_TRY(gg_require_integer(call, AXIS, &axis));
    GG_TRY(gg_axis(axis, shape.rank, &plan->axis));
    GG_REQUIRE(plan->axis != last, "axis %" PRId64 " holds the real and imaginary parts", axis);
    plan->inverse = gg_int(call, "inverse");
    plan->onesided = gg_int(call, "onesided");
    GG_REQUIRE(!plan->onesided || shape.dim[last] == 1 + plan->inverse,
               "the input has shape %s, but a one-sided transform takes a %s",
               GG_SHAPE_TEXT(&shape), plan->inverse ? "complex spectrum" : "real signal");

    bool to_real = plan->onesided && plan->inverse;
    plan->length = to_real ? 2 * (shape.dim[plan->axis] - 1) : shape.dim[plan->axis];
    GG_TRY(gg_require_integer(call, LENGTH, &plan->length));
    GG_REQUIRE(plan->length > 0, "the length is %" PRId64 ", but must be positive", plan->length);
    shape.dim[plan->axis] = plan->onesided && !to_real ? plan->length / 2 + 1 : plan->length;
    shape.dim[last] = to_real ? 1 : 2;
    gg_set_output(call, 0, call->in[INPUT]->type, &shape);
    return GG_OK;
}

static gg_samples lane_of(const gg_tensor *x, int axis, int64_t lane) {
    int64_t count = x->shape.dim[axis], parts = x->shape.dim[x->shape.rank - 1];
    int64_t inner = gg_shape_span(&x->shape, axis + 1, x->shape.rank - 1);
    int64_t start = (lane / inner * inner * count + lane % inner) * parts;
    return (gg_samples){count ? x->real + start : NULL, count, inner * parts, parts};
}

// The spectrum of a real signal has X[N - k] = conj X[k], so bins 0 and N / 2 are real. A kernel
// may instead drop the imaginary part of its result, so for the bound they are left as they are.
static void mirror(const gg_fourier *f, bool is_for_bound) {
    for (int64_t k = 0; k <= f->length / 2; k++) {
        int64_t twin = (f->length - k) % f->length;
        bool is_real = twin == k && !is_for_bound;
        f->signal[twin] = (gg_complex){f->signal[k].real, is_real ? 0 : -f->signal[k].imaginary};
    }
}

static gg_status each_lane(const gg_call *call, gg_fourier_use *use, const gg_tensor *y) {
    const dft_plan *plan = call->plan;
    int64_t lanes = y->count / y->shape.dim[plan->axis] / y->shape.dim[y->shape.rank - 1];
    gg_fourier f;
    GG_TRY(gg_fourier_start(call->arena, plan->length, plan->inverse, &f));
    for (int64_t lane = 0; lane < lanes; lane++) {
        gg_fourier_load(&f, lane_of(call->in[INPUT], plan->axis, lane));
        if (plan->onesided && plan->inverse)
            mirror(&f, use == gg_fourier_bound);
        use(&f, lane_of(y, plan->axis, lane));
    }
    return GG_OK;
}

static gg_status dft_forward(gg_call *call) {
    return each_lane(call, gg_fourier_transform, call->out[0]);
}

static gg_status dft_bound(const gg_call *call, gg_tensor **scale) {
    return each_lane(call, gg_fourier_bound, scale[0]);
}

static gg_value *emit_dft(gg_builder *b, gg_value *x, dft_plan plan) {
    bool axis_is_input = b->opset >= 20;
    gg_value *length = gg_scalar(b, GG_INT64, (double)plan.length);
    return gg_emit(
        b, "DFT", GG_IN(x, length, axis_is_input ? gg_scalar(b, GG_INT64, plan.axis) : NULL),
        GG_WITH(axis_is_input ? (gg_attribute){0} : GG_AN_INT("axis", plan.axis),
                GG_AN_INT("inverse", plan.inverse), GG_AN_INT("onesided", plan.onesided)));
}

static gg_value *conjugate(gg_builder *b, gg_value *z) {
    gg_tensor *signs;
    gg_status status = gg_tensor_create_in(b->arena, z->type, &GG_SHAPE(2), &signs);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    signs->real[0] = 1;
    signs->real[1] = -1;
    return gg_mul(b, z, gg_constant(b, signs));
}

// How often `mirror` uses each part of each bin, over N.
static gg_value *mirror_weights(gg_builder *b, const gg_value *spectrum, const dft_plan *plan) {
    gg_shape shape = {.rank = spectrum->shape.rank - plan->axis};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.dim[axis] = axis == 0 ? plan->length / 2 + 1 : axis == shape.rank - 1 ? 2 : 1;
    gg_tensor *weights;
    gg_status status = gg_tensor_create_in(b->arena, spectrum->type, &shape, &weights);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    for (int64_t k = 0; k < shape.dim[0]; k++) {
        bool alone = k == 0 || 2 * k == plan->length;
        weights->real[2 * k] = (alone ? 1 : 2) / (double)plan->length;
        weights->real[2 * k + 1] = (alone ? 0 : 2) / (double)plan->length;
    }
    return gg_constant(b, weights);
}

// The adjoint. Of the transform F that is conj(F conj dy), and of the inverse F dy / N. Samples
// that the length cut off get zeros.
static void dft_gradient(gg_builder *b, gg_backward *g) {
    const dft_plan *plan = g->call->plan;
    const gg_shape *shape = &g->x[INPUT]->shape;
    dft_plan adjoint = {plan->axis, plan->length, false, plan->onesided && plan->inverse};
    gg_value *dx = emit_dft(b, plan->inverse ? g->dy[0] : conjugate(b, g->dy[0]), adjoint);
    if (b->status != GG_OK)
        return;
    dx = !plan->inverse   ? conjugate(b, dx)
         : plan->onesided ? gg_mul(b, dx, mirror_weights(b, dx, plan))
                          : gg_scale(b, dx, 1 / (double)plan->length);
    int axis = plan->axis, last = shape->rank - 1;
    int64_t unread = shape->dim[axis] - dx->shape.dim[axis];
    dx = gg_slice(b, dx, last, 0, shape->dim[last]);
    g->dx[INPUT] = unread > 0 ? gg_concat(b, GG_IN(dx, gg_zeros_along(b, dx, axis, unread)), axis)
                              : gg_slice(b, dx, axis, 0, shape->dim[axis]);
}

// The default axis changed in version 20.
static gg_status dft_upgrade(gg_builder *b, gg_expansion *e) {
    e->y[0] = emit_dft(b, e->x[INPUT], *(const dft_plan *)e->call->plan);
    return GG_OK;
}

static void dft_fuzz(gg_fuzz *f) {
    enum { NONE, SAME, ANOTHER };
    bool inverse = gg_fuzz_attribute(f, "inverse") != 0,
         onesided = gg_fuzz_attribute(f, "onesided") != 0;
    gg_shape shape = gg_pick_filled_shape(f, 2, 4);
    int axis = gg_pick_axis(f, "axis", shape.rank), rank = shape.rank + 1;
    int64_t size = shape.dim[axis], lanes = gg_shape_count(&shape) / size;
    shape.dim[shape.rank++] = 1 + (onesided ? inverse : gg_pick_flag(f, "a complex input"));
    gg_fuzz_input(f, "input", shape, &gg_summed_values);
    if (axis != (f->version < 20 ? 1 : rank - 2) || gg_pick_flag(f, "the default axis spelt out"))
        gg_fuzz_int(f, "axis", gg_spell_axis(f, axis, rank));
    gg_fuzz_omit(f, "axis");
    int form = gg_pick_index(f, "dft_length", "none|that of the input|another");
    int64_t length = onesided && inverse ? 2 * (size - 1) + (form == SAME) : size;
    length = form == ANOTHER ? gg_pick_count(f, "length") : length;
    if (form != NONE || !length)
        gg_fuzz_int(f, "dft_length", MAX(length, 1));
    gg_fuzz_spend(f, 2 * (double)lanes * gg_fourier_cost(length));
}

const gg_op gg_op_dft = {
    .name = "DFT",
    .versions = {17, 20},
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T},
               {"dft_length", GG_INDEX | GG_OPTIONAL | GG_SHAPING},
               {"axis", GG_INDEX | GG_OPTIONAL | GG_SHAPING, .since = 20}},
    .attributes = {{"axis", GG_INT, 1, .until = 20}, {"inverse", GG_INT}, {"onesided", GG_INT}},
    .shape = dft_shape,
    .forward = dft_forward,
    .gradient = dft_gradient,
    .bound = dft_bound,
    .upgrade = dft_upgrade,
    .fuzz = dft_fuzz,
};
