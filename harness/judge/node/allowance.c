// A kernel is held to its operator's rounding bound and to what its arithmetic adds, and a
// composite or a backward step to the noise of its body.
#include "harness/judge/node/allowance.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/tensor/codec.h"
#include "harness/judge/noise/kernel_error.h"
#include "harness/judge/noise/pass.h"
#include "harness/judge/noise/special_values.h"
#include "reference/program/bound.h"
#include "reference/program/kinks.h"

#include <sys/param.h>

// The error of a kernel's arithmetic is worked out, not sampled, so its limits are tighter.
static const double kernel_element_limit = 8, kernel_slice_limit = 6, kernel_whole_limit = 4;

enum { PEAK_ROUNDINGS = 64 };

// The type that a result is computed in.
static gg_dtype computed_in(const gg_node_check *c, gg_dtype type) {
    gg_arithmetic arithmetic = gg_arithmetic_at(&c->context, c->operation);
    return type == GG_FLOAT64 && !gg_arithmetic_narrows_float64(&arithmetic) ? GG_FLOAT64
                                                                             : GG_FLOAT32;
}

static void expect_exact(gg_node_check *c) {
    c->expected =
        gg_arena_copy(c->arena, c->exact, c->operation->output_count, sizeof(gg_tensor *));
}

gg_status gg_node_expect(gg_node_check *c) {
    const gg_operation *operation = c->operation;
    if (operation->role == GG_KERNEL) {
        GG_TRY(gg_evaluate(c->arena, operation, c->inputs, &c->call));
        c->exact = c->call.out;
        expect_exact(c);
        return GG_OK;
    }
    c->pass = (gg_pass){.bound = operation->inputs,
                        .bound_tensors = c->inputs,
                        .bound_count = operation->input_count,
                        .wanted = operation->outputs,
                        .wanted_count = operation->output_count};
    c->exact = GG_NEW(c->arena, gg_tensor *, operation->output_count);
    gg_exact_pass exact = {.pass = c->pass,
                           .record = c->run->branches,
                           .arena = c->run->arena,
                           .results_in = c->arena};
    GG_TRY(gg_simulate_exact(&c->context, &exact, c->exact));
    expect_exact(c);
    return GG_OK;
}

typedef struct {
    const gg_tensor *x;
    double factor, not_finite, *y;
} scaling;

// y = factor |x|
GG_VECTORISED static void scale_chunk(void *context, int64_t first, int64_t end) {
    const scaling s = *(scaling *)context;
    double *y = s.y + first;
    const double *x = (const double *)gg_tensor_read(s.x, first, end - first, (gg_element *)y);
    for (int64_t i = 0; i < end - first; i++)
        y[i] = fabs(x[i]) < INFINITY ? s.factor * fabs(x[i]) : s.not_finite;
}

static gg_status allow_by_bound(gg_node_check *c) {
    gg_tensor **scales;
    GG_TRY(gg_bound_scales(&c->call, &scales));

    for (int k = 0; k < c->operation->output_count; k++) {
        if (!c->operation->outputs[k])
            continue;
        gg_dtype type = c->expected[k]->type;
        double factor =
            gg_is_floating(type) ? GG_BOUND_FACTOR * gg_unit_roundoff(computed_in(c, type)) : 1;
        if (scales[k])
            gg_in_chunks(scales[k]->count, scale_chunk,
                         &(scaling){scales[k], factor, INFINITY, scales[k]->real});
        c->bounds[k] = (gg_allowance){.atol = gg_smallest_normal(computed_in(c, type)),
                                      .each = scales[k] ? scales[k]->real : NULL,
                                      .rounds_once = true};
    }
    return GG_OK;
}

static bool has_arithmetic(const gg_operation *operation) {
    return operation->role == GG_BACKWARD ||
           (operation->role == GG_KERNEL && operation->call.op->bound != gg_bound_exact);
}

// What any body may be off by, before its noise is measured: some roundings of its peak. An
// elementwise gradient is held to each element's own size and its cotangent's instead.
static gg_status allow_by_size(gg_node_check *c, int k) {
    const gg_operation *operation = c->operation;
    const gg_tensor *expected = c->expected[k];
    gg_dtype type = expected->type;
    if (!gg_is_floating(type))
        return GG_OK;
    double unit = gg_unit_roundoff(computed_in(c, type));
    gg_allowance *allowance = &c->bounds[k];
    *allowance =
        (gg_allowance){.atol = gg_smallest_normal(computed_in(c, type)), .rounds_once = true};
    if (!gg_operation_any(operation, has_arithmetic))
        return GG_OK;
    const gg_tensor *dy =
        operation->role == GG_BACKWARD && operation->forward->call.op->flags & GG_OP_ELEMENTWISE
            ? GG_COTANGENTS(operation, c->inputs)[0]
            : NULL;
    if (!dy || dy->count != expected->count) {
        allowance->atol += PEAK_ROUNDINGS * unit * gg_tensor_peak(expected);
        return GG_OK;
    }
    gg_tensor *each;
    GG_TRY(gg_tensor_allocate(GG_FLOAT64, &dy->shape, &each));
    allowance->rtol = GG_BOUND_FACTOR * unit;
    allowance->each = gg_tensor_keep(c->arena, each)->real;
    gg_in_chunks(dy->count, scale_chunk, &(scaling){dy, allowance->rtol, 0, each->real});
    return GG_OK;
}

gg_status gg_node_bound(gg_node_check *c) {
    c->bounds = GG_NEW(c->arena, gg_allowance, c->operation->output_count);
    if (c->operation->role == GG_KERNEL)
        GG_TRY(allow_by_bound(c));
    for (int k = 0; c->operation->role != GG_KERNEL && k < c->operation->output_count; k++)
        if (c->expected[k])
            GG_TRY(allow_by_size(c, k));
    return GG_OK;
}

// Exactly on a kink, the expected gradient becomes the valid one that is nearest to the backend's.
gg_status gg_node_allow_subgradients(gg_node_check *c, gg_tensor *const *actual) {
    const gg_operation *step = c->operation, *node = step->forward;
    gg_device_run *run = c->run;
    gg_call call;
    gg_tensor **shifts = GG_NEW(c->arena, gg_tensor *, node->input_count);
    GG_TRY(gg_evaluate(c->arena, node, c->inputs, &call));
    gg_tensor **dy = gg_arena_copy(c->arena, GG_COTANGENTS(step, c->inputs), node->output_count,
                                   sizeof(gg_tensor *));
    GG_TRY(gg_tensors_widen(c->arena, dy, node->output_count));
    GG_TRY(gg_subgradient_shifts(&call, (const gg_tensor *const *)dy, c->expected, actual, shifts));
    for (int k = 0; k < node->input_count; k++) {
        if (!shifts[k])
            continue;
        run->shifts[step->outputs[k]->id] = gg_tensor_keep(run->arena, gg_tensor_retain(shifts[k]));
        GG_TRY(gg_tensor_copy(c->expected[k], &c->expected[k]));
        gg_tensor_keep(c->arena, c->expected[k]);
        for (int64_t i = 0; i < shifts[k]->count; i++) {
            c->expected[k]->real[i] = gg_shifted(c->expected[k]->real[i], shifts[k]->real[i]);
            run->subgradients += shifts[k]->real[i] != 0;
        }
    }
    return GG_OK;
}

gg_status gg_node_allow_special_values(gg_node_check *c, gg_tensor *const *actual) {
    gg_arithmetic arithmetic = gg_arithmetic_at(&c->context, c->operation);
    gg_tensor *other;
    GG_TRY(gg_other_special_values(&c->call, &arithmetic, &other));
    if (!other || !actual[0])
        return GG_OK;
    for (int64_t i = 0; i < other->count; i++)
        if (fpclassify(actual[0]->real[i]) == fpclassify(c->exact[0]->real[i]) ||
            (isfinite(actual[0]->real[i]) && isfinite(c->exact[0]->real[i])))
            other->real[i] = c->exact[0]->real[i];
    c->expected[0] = other;
    return GG_OK;
}

// What all elements may share is slack. The element test adds the scatter, and half a unit in the
// last place.
static gg_scores score_result(const gg_node_check *c, int k, const gg_kernel_error *error,
                              const gg_tensor *expected, const gg_tensor *actual) {
    const gg_dtype_info *format = gg_dtype_describe(expected->type);
    double scale = gg_unit_roundoff(computed_in(c, expected->type)) / gg_unit_roundoff(GG_FLOAT32);
    double *noise = GG_NEW(c->arena, double, actual->count),
           *shared = GG_NEW(c->arena, double, actual->count),
           *each = GG_NEW(c->arena, double, actual->count);
    for (int64_t i = 0; i < actual->count; i++) {
        double y = gg_finite_magnitude(expected->real[i]),
               scatter = error->declared ? scale * error->declared[i] : 0;
        shared[i] = (c->bounds[k].each ? c->bounds[k].each[i] : 0) +
                    scale * (2 * error->shared * y + (error->lean ? error->lean[i] : 0));
        each[i] = shared[i] + kernel_element_limit * scatter;
        noise[i] =
            hypot(scatter, gg_last_place(y, format->precision, format->min_exponent) / sqrt(12));
    }
    gg_allowance bound = c->bounds[k];
    bound.each = each;
    gg_tests tests = {.noise = noise,
                      .slack = {.atol = bound.atol, .each = shared},
                      .bound = &bound,
                      .element = kernel_element_limit,
                      .slice = kernel_slice_limit,
                      .whole = kernel_whole_limit};
    return gg_score(c->arena, expected, actual, expected->type, &tests);
}

static gg_status score_kernel(gg_node_check *c, const gg_tensor *const *expected,
                              gg_tensor *const *actual, gg_scores *scores) {
    gg_arithmetic arithmetic = gg_arithmetic_at(&c->context, c->operation);
    gg_dtype type = c->exact[0] && gg_is_real(c->exact[0]->type) ? c->exact[0]->type : GG_FLOAT32;
    gg_kernel_error *errors;
    GG_TRY(gg_kernel_errors(&c->call, &arithmetic,
                            MIN(gg_dtype_describe(type)->precision, GG_FLOAT32_BITS), &errors));
    for (int k = 0; k < c->operation->output_count; k++)
        if (expected[k] && (errors[k].declared || errors[k].lean))
            scores[k] = score_result(c, k, &errors[k], expected[k], actual[k]);
    return GG_OK;
}

// A result that no arithmetic went into has no noise.
static gg_status score_body(gg_node_check *c, const gg_tensor *const *expected,
                            gg_tensor *const *actual, gg_scores *scores) {
    int count = c->operation->output_count;
    if (!c->noisy)
        c->noisy = GG_NEW(c->arena, gg_noisy_tensor, count);
    for (int k = 0; k < count; k++) {
        gg_noisy_tensor *t = &c->noisy[k];
        t->actual = scores[k].comparison.over && gg_is_real(expected[k]->type) ? actual[k] : NULL;
        if (!t->actual)
            continue;
        t->noise.exact = c->exact[k];
        t->noise.type = expected[k]->type;
        t->expected = expected[k];
        t->slack = c->bounds[k];
        t->slack.rounds_once = false;
    }
    gg_noise_plan plan = {.context = &c->context,
                          .pass = c->pass,
                          .node = c->operation,
                          .follow = c->run->branches,
                          .hiding = GG_HIDDEN_IN_BODIES};
    GG_TRY(gg_judge_by_noise(c->arena, gg_source_of(&plan), c->noisy, 1, c->most_passes));
    for (int k = 0; k < count; k++) {
        const gg_noisy_tensor *t = &c->noisy[k];
        if (t->actual && t->is_rounded)
            scores[k] = t->scores.comparison.used > 1
                            ? gg_score_by_noise(c->arena, t, t->expected, t->actual)
                            : t->scores;
    }
    return GG_OK;
}

gg_status gg_node_score(gg_node_check *c, const gg_tensor *const *expected,
                        gg_tensor *const *actual, gg_scores *scores) {
    return (c->operation->role == GG_KERNEL ? score_kernel : score_body)(c, expected, actual,
                                                                         scores);
}
