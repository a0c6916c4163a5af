// A target's rule, and whether the two sides have one form.
#include "harness/judge/end_to_end/targets.h"

#include "reference/program/bound.h"

#include <math.h>

static const double onnx_rtol = 1e-3, onnx_atol = 1e-7, onnx_bfloat16_rtol = 0x1p-6;

static gg_tolerance tolerance_of(const gg_reference_run *ref, const gg_target *target) {
    const gg_loaded_case *loaded = ref->run->traced->loaded;
    gg_tolerance tolerance = {.rtol = {.given = true, .automatic = true},
                              .atol = {.given = true, .automatic = true},
                              .place = "default"};
    bool narrow = target->recorded && gg_is_floating(target->recorded->type) &&
                  target->recorded->type != GG_FLOAT64;
    bool stated =
        target->recorded && !(isnan(loaded->recorded_rtol) && isnan(loaded->recorded_atol));
    if (narrow || stated) {
        double rtol = target->recorded->type == GG_BFLOAT16 ? onnx_bfloat16_rtol : onnx_rtol;
        tolerance.rtol = (gg_tolerance_value){
            .given = true, .value = isnan(loaded->recorded_rtol) ? rtol : loaded->recorded_rtol};
        tolerance.atol = (gg_tolerance_value){
            .given = true,
            .value = isnan(loaded->recorded_atol) ? onnx_atol : loaded->recorded_atol};
        tolerance.place = stated ? gg_format(ref->run->arena, "%s/data.json", loaded->origin->path)
                                 : "ONNX's default for recordings";
    }
    gg_rules_apply(ref->context.rules, target->name, narrow || stated, &tolerance);
    if (target->value && !gg_is_floating(target->value->type))
        return (gg_tolerance){.place = "integers and booleans must be equal"};
    return tolerance;
}

// A narrow recording was rounded, so the reference's result is too.
static gg_status round_like(gg_arena *arena, const gg_tensor *recorded, const gg_tensor **actual) {
    gg_tensor *rounded;
    GG_TRY(gg_tensor_copy(*actual, &rounded));
    gg_round_each(recorded->type, rounded->real, rounded->real, rounded->count);
    *actual = gg_tensor_keep(arena, rounded);
    return GG_OK;
}

// Why the two cannot be compared at all, or NULL.
static const char *mismatch_of(const gg_reference_run *ref, int index) {
    gg_arena *arena = ref->run->arena;
    const gg_target *target = &ref->run->traced->targets[index];
    const gg_tensor *expected = ref->verdict->expected[index], *actual = ref->run->actual[index];
    if (!expected)
        return "the backend gives a gradient, but no output depends on this tensor, so it has none";
    if (!actual && target->source)
        return target->value ? "the backend gives no gradient, but there is one"
                             : "a gradient is recorded, but no output depends on this tensor";
    bool widened = target->value && target->recorded && gg_is_real(target->value->type) &&
                   (target->recorded->type == GG_FLOAT64 || ref->run->traced->loaded->retyped);
    const char *wrong = gg_compare_form(
        arena, widened && gg_is_real(expected->type) ? target->value->type : expected->type,
        &expected->shape, actual);
    return wrong ? gg_format(arena, "it %s", wrong) : NULL;
}

static bool draws_a_size(const gg_operation *kernel) {
    return kernel->role == GG_KERNEL && gg_operation_is_random(kernel) && kernel->outputs[0] &&
           kernel->outputs[0]->known;
}

// Why its sizes need not be the reference's, or NULL.
static const char *sizes_left_open(const gg_device_run *run, int index) {
    const gg_value *value = run->traced->targets[index].value;
    const gg_tensor *actual = run->actual[index];
    const gg_operations *top = &run->traced->program->top;
    if (!value || !actual || !run->unjudged[value->id].is_draw || actual->type != value->type ||
        actual->shape.rank != value->shape.rank)
        return NULL;
    for (int i = 0; i < top->count; i++)
        if (gg_operation_any(top->items[i], draws_a_size))
            return run->unjudged[value->id].reason;
    return NULL;
}

gg_status gg_start_target(const gg_reference_run *ref, int index, const gg_tensor **actual) {
    gg_device_run *run = ref->run;
    const gg_target *target = &run->traced->targets[index];
    const gg_tensor *expected = ref->verdict->expected[index],
                    *known = run->actual[index] ? run->actual[index] : expected;
    gg_tensor_verdict *v = &ref->verdict->tensors[index];
    *actual = NULL;
    if (!known)
        return GG_OK;
    *v = (gg_tensor_verdict){.name = target->name,
                             .type = gg_type_text(run->arena, known->type, &known->shape),
                             .compared = !run->is_reference || target->recorded,
                             .tolerance = tolerance_of(ref, target),
                             .noise = NAN,
                             .auto_atol = NAN,
                             .resolution = NAN};
    if ((v->message = mismatch_of(ref, index))) {
        const char *open = sizes_left_open(run, index);
        v->status = open ? GG_TENSOR_UNJUDGED : GG_TENSOR_FAIL;
        v->message = open ? open : v->message;
        v->worst.used = open ? 0 : INFINITY;
        return GG_OK;
    }
    if (!v->compared && run->traced->data.gradients.count) {
        v->status = GG_TENSOR_UNJUDGED;
        v->message = "not compared: the recording has gradients, but no output_K.pb";
        ref->verdict->is_covered[index] = true;
    }
    v->peak = gg_tensor_peak(expected);
    v->rtol = v->compared && !v->tolerance.rtol.automatic ? v->tolerance.rtol.value : 0;
    v->atol = v->compared && !v->tolerance.atol.automatic ? v->tolerance.atol.value : 0;
    *actual = v->compared ? run->actual[index] : NULL;
    return *actual && run->is_reference && gg_is_floating(known->type) &&
                   expected->type != GG_FLOAT64
               ? round_like(run->arena, expected, actual)
               : GG_OK;
}

const bool *gg_left_open(gg_arena *arena, const gg_target *target) {
    const gg_operation *kernel = target->value ? target->value->producer : NULL;
    if (!kernel)
        return NULL;
    gg_tensor **inputs = GG_NEW(arena, gg_tensor *, kernel->input_count), **scales;
    gg_pass pass = {.wanted = kernel->inputs, .wanted_count = kernel->input_count};
    if (gg_execute(&pass, inputs) != GG_OK)
        return NULL;
    for (int i = 0; i < kernel->input_count; i++)
        gg_tensor_keep(arena, inputs[i]);
    gg_call call;
    if (gg_evaluate(arena, kernel, inputs, &call) != GG_OK ||
        gg_bound_scales(&call, &scales) != GG_OK)
        return NULL;
    bool *open = GG_NEW(arena, bool, gg_shape_count(&target->value->shape));
    for (int k = 0; k < kernel->output_count; k++)
        for (int64_t i = 0;
             kernel->outputs[k] == target->value && scales[k] && i < scales[k]->count; i++)
            open[i] = scales[k]->real[i] == INFINITY;
    return open;
}
