// The rounding bounds that many operators share.
#include "reference/program/bound.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "reference/program/axes.h"
#include "reference/program/execute.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

double gg_scale_allowing(gg_dtype type, double gap) {
    if (isnan(gap))
        return INFINITY;
    return gg_is_floating(type) ? gap / (GG_BOUND_FACTOR * gg_unit_roundoff(GG_FLOAT32)) : gap;
}

void gg_allow_flushed_half(const gg_call *call, gg_tensor **scale) {
    const gg_tensor *y = call->out[0];
    for (int64_t i = 0; y->type != GG_FLOAT64 && !call->exact_sums && i < y->count; i++)
        if (y->real[i] < 2 * FLT_MIN)
            scale[0]->real[i] += gg_scale_allowing(y->type, FLT_MIN);
}

GG_VECTORISED static bool has_nan(const double *x, int64_t count) {
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++)
        found += isnan(x[i]);
    return found;
}

// An infinite input makes a NaN of many a formula. The result's own size is left to go by.
static gg_status fill_scales(gg_call *call, gg_tensor **scale) {
    GG_TRY(call->op->bound(call, scale));
    for (int k = 0; k < MAX(call->output_count, call->op->outputs); k++) {
        if (!scale[k] || !has_nan(scale[k]->real, scale[k]->count))
            continue;
        for (int64_t i = 0; i < scale[k]->count; i++)
            if (isnan(scale[k]->real[i]))
                scale[k]->real[i] = gg_is_floating(call->out[k]->type)
                                        ? gg_finite_magnitude(call->out[k]->real[i])
                                        : 0;
    }
    return GG_OK;
}

gg_status gg_bound_scales(const gg_call *call, gg_tensor ***scales) {
    int slots = MAX(call->output_count, call->op->outputs);
    gg_tensor **scale = *scales = GG_NEW(call->arena, gg_tensor *, slots);
    if (call->op->bound == gg_bound_exact)
        return GG_OK;
    bool any_elements = false;
    for (int k = 0; k < slots; k++)
        if (call->out[k]) {
            GG_TRY(gg_tensor_allocate(GG_FLOAT64, &call->out[k]->shape, &scale[k]));
            any_elements |= gg_tensor_keep(call->arena, scale[k])->count > 0;
        }
    gg_call whole = *call;
    return any_elements ? gg_call_in_parts(&whole, scale, fill_scales) : GG_OK;
}

// y += factor |x|, where x is finite.
GG_VECTORISED static void add_magnitudes(double factor, const double *x, int64_t count, double *y) {
    for (int64_t i = 0; i < count; i++)
        y[i] += factor * gg_finite_magnitude(x[i]);
}

gg_status gg_bound_exact(const gg_call *call, gg_tensor **scale) {
    (void)call;
    (void)scale;
    return GG_OK;
}

gg_status gg_bound_rounded(const gg_call *call, gg_tensor **scale) {
    for (int k = 0; k < call->output_count; k++) {
        const gg_tensor *y = call->out[k];
        if (y && gg_is_floating(y->type))
            add_magnitudes(1, y->real, y->count, scale[k]->real);
    }
    return GG_OK;
}

gg_status gg_bound_relative(const gg_call *call, double factor, gg_tensor **scale) {
    GG_TRY(gg_bound_rounded(call, scale));
    for (int64_t i = 0; i < scale[0]->count; i++)
        scale[0]->real[i] *= factor;
    return GG_OK;
}

static const gg_tensor **copy_inputs(const gg_call *call) {
    return gg_arena_copy(call->arena, call->in, call->input_count, sizeof(gg_tensor *));
}

// |x df/dx| is measured by running the kernel with x a little nearer to zero.
gg_status gg_bound_elementwise(const gg_call *call, gg_tensor **scale) {
    const double nudge = 0x1p-30;
    const gg_tensor *y = call->out[0];
    GG_TRY(gg_bound_rounded(call, scale));
    for (int k = 0; k < call->input_count && gg_is_floating(y->type); k++) {
        if (!call->in[k] || !gg_is_floating(call->in[k]->type))
            continue;
        gg_tensor *nearer;
        GG_TRY(gg_tensor_copy(call->in[k], &nearer));
        const gg_tensor **inputs = copy_inputs(call);
        inputs[k] = gg_tensor_keep(call->arena, nearer);
        for (int64_t i = 0; i < nearer->count; i++)
            nearer->real[i] *= 1 - nudge;
        gg_call again;
        GG_TRY(gg_reevaluate(call, inputs, &again));
        for (int64_t i = 0; i < y->count; i++)
            scale[0]->real[i] += gg_finite_magnitude((again.out[0]->real[i] - y->real[i]) / nudge);
    }
    return GG_OK;
}

gg_status gg_bound_elementwise_plus_one(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_elementwise(call, scale));
    for (int64_t i = 0; gg_is_floating(call->out[0]->type) && i < scale[0]->count; i++)
        scale[0]->real[i] += 1;
    return GG_OK;
}

gg_status gg_bound_elementwise_plus_input(const gg_call *call, gg_tensor **scale) {
    GG_TRY(gg_bound_elementwise(call, scale));
    for (int64_t i = 0; gg_is_floating(call->out[0]->type) && i < scale[0]->count; i++)
        scale[0]->real[i] += gg_finite_magnitude(call->in[0]->real[i]);
    return GG_OK;
}

typedef struct {
    const double *x;
    double *y;
    bool square;
} mapping;

GG_VECTORISED static void map_chunk(void *context, int64_t first, int64_t end) {
    const mapping m = *(mapping *)context;
    for (int64_t i = first; i < end; i++)
        m.y[i] = m.square ? m.x[i] * m.x[i] : fabs(m.x[i]);
}

static gg_status map_floats(gg_arena *arena, const gg_tensor *tensor, bool square,
                            const gg_tensor **mapped) {
    *mapped = tensor;
    if (!tensor || !tensor->real || !gg_is_floating(tensor->type))
        return GG_OK;
    gg_tensor *copy;
    GG_TRY(gg_tensor_allocate(tensor->type, &tensor->shape, &copy));
    *mapped = gg_tensor_keep(arena, copy);
    gg_in_chunks(tensor->count, map_chunk, &(mapping){tensor->real, copy->real, square});
    return GG_OK;
}

gg_status gg_magnitudes(gg_arena *arena, const gg_tensor *tensor, const gg_tensor **magnitudes) {
    return map_floats(arena, tensor, false, magnitudes);
}

gg_status gg_squares(gg_arena *arena, const gg_tensor *tensor, const gg_tensor **squares) {
    return map_floats(arena, tensor, true, squares);
}

static gg_status sum_again(const gg_call *call, bool square, double **sums) {
    const gg_tensor **inputs = copy_inputs(call);
    for (int k = 0; k < call->input_count; k++)
        if (!gg_input_is(call, k, GG_SHAPING | GG_NO_GRADIENT))
            GG_TRY(map_floats(call->arena, call->in[k], square, &inputs[k]));
    gg_call again;
    GG_TRY(gg_reevaluate(call, inputs, &again));
    *sums = again.out[0]->real;
    return GG_OK;
}

gg_status gg_bound_sum(const gg_call *call, int64_t terms, gg_tensor **scale) {
    const gg_tensor *y = call->out[0];
    if (!gg_is_floating(y->type))
        return GG_OK;
    double *magnitudes, growth = gg_sum_growth(call, terms);
    GG_TRY(sum_again(call, false, &magnitudes));
    add_magnitudes(1, magnitudes, y->count, scale[0]->real);
    add_magnitudes(growth, y->real, y->count, scale[0]->real);
    return GG_OK;
}

gg_status gg_square_terms(const gg_call *call, double weight, gg_terms *terms) {
    GG_TRY(sum_again(call, true, &terms->squares));
    for (int64_t i = 0; weight != 1 && i < call->out[0]->count; i++)
        terms->squares[i] *= weight;
    return GG_OK;
}
