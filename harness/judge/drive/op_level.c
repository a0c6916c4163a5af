// The driver for op-level backends: one call for each node, and one more for each layout that the
// backend says it can take. Some nodes get earlier calls too.
#include "harness/judge/drive/drive.h"

#include "core/formats/onnx.h"
#include "harness/judge/drive/earlier_calls.h"

#include <gradgate/backend.h>
#include <zlib.h>

typedef struct {
    gg_device_run *run;
    gg_device *device;
    uint32_t *answers;               // by operation, from `supports`
    const gg_earlier_calls *earlier; // likewise
    gg_device_values *values;
    gg_map large_calls;
} driver;

// If the backend fails here, the node stays whole, so that it fails again where that is reported.
bool gg_device_claims(void *context, const gg_operation *composite) {
    gg_device *device = context;
    if (gg_is_graph_level(device))
        return ((const gg_function *)composite->call.plan)->defined;
    uint32_t answer;
    return gg_device_supports(device, composite, &answer) != GG_OK || answer;
}

// The device forgets its own copy, so that later nodes read the wrong values too.
static gg_status plant(const driver *d, gg_arena *arena, const gg_node_call *call) {
    const gg_planted *planted = &d->device->planted;
    const gg_operation *operation = call->operation;
    if (!planted->node || planted->phase != gg_phase_of(operation) ||
        !gg_equal(planted->node, gg_operation_origin(operation)->call.node->name))
        return GG_OK;
    GG_TRY(gg_tensors_widen(arena, call->outputs, operation->output_count));
    for (int i = 0; i < operation->output_count; i++) {
        gg_tensor *result = call->outputs[i];
        if (!result || !gg_is_real(result->type))
            continue;
        for (int64_t k = 0; k < result->count; k++)
            result->real[k] = gg_round(result->type, result->real[k] * planted->factor);
        gg_device_release(d->values, operation->outputs[i]);
    }
    return GG_OK;
}

static gg_status attempt(driver *d, gg_arena *arena, const gg_operation *operation,
                         gg_tensor *const *inputs, int layout, const char *how,
                         gg_node_outputs *attempts) {
    gg_node_call call = {.operation = operation, .inputs = inputs, .layout = layout};
    GG_TRY_AT(gg_device_call(arena, d->values, &call), "%s", how);
    GG_TRY(plant(d, arena, &call));
    gg_attempt made = {.how = how, .outputs = call.outputs};
    for (int i = 0; i < operation->input_count; i++)
        if (call.input_faults[i] && operation->inputs[i])
            made.fault = gg_format(arena, "its input %s %s", operation->inputs[i]->name,
                                   call.input_faults[i]);
    for (int i = 0; i < operation->output_count && !made.fault; i++)
        if (call.output_faults[i] && operation->outputs[i])
            made.fault = gg_format(arena, "%s %s", gg_result_name(arena, operation, i),
                                   call.output_faults[i]);
    GG_PUSH(arena, attempts->items, attempts->count, made);
    return GG_OK;
}

static bool may_alias(const gg_operation *operation, int index) {
    const gg_value *input = operation->inputs[index], *result = operation->outputs[0];
    return input && result && input->type == result->type &&
           gg_shape_equal(&input->shape, &result->shape) &&
           (operation->role != GG_BACKWARD ||
            operation->inputs + index == GG_COTANGENTS(operation, operation->inputs));
}

// A model repeats its layers, and what a layout changes depends on shapes, not on values. So a
// large node is tried in other layouts only if it is the first with its attributes and shapes.
static bool repeats_a_large_call(driver *d, gg_arena *arena, const gg_operation *operation) {
    enum { LARGE = 1 << 14 };
    bool large = false;
    for (int i = 0; i < operation->input_count; i++)
        large |= operation->inputs[i] && gg_shape_count(&operation->inputs[i]->shape) > LARGE;
    gg_node node = *(operation->role == GG_BACKWARD ? operation->forward : operation)->call.node;
    node.name = "";
    node.inputs = node.outputs = (gg_strings){0};
    gg_bytes bytes;
    if (!large || gg_onnx_serialize_node(arena, &node, &bytes) != GG_OK)
        return false;
    const char *kind = gg_format(arena, "%d %lx", node.opset, crc32_z(0, bytes.data, bytes.size));
    for (int i = 0; i < operation->input_count + operation->output_count; i++) {
        const gg_value *value = gg_operation_value(operation, i);
        kind = gg_format(arena, "%s,%s", kind,
                         value ? gg_type_text(arena, value->type, &value->shape) : "");
    }
    if (gg_map_get(&d->large_calls, kind))
        return true;
    gg_map_put(d->run->arena, &d->large_calls, gg_format(d->run->arena, "%s", kind), operation);
    return false;
}

// Each layout takes the backend as long as the plain call does.
static bool is_left_to_one_call(const driver *d, const gg_operation *operation) {
    enum { HUGE_TENSOR = 1 << 22 };
    bool huge = false;
    for (int i = 0; d->run->sample && i < operation->input_count + operation->output_count; i++) {
        const gg_value *value = gg_operation_value(operation, i);
        huge |= value && gg_shape_count(&value->shape) > HUGE_TENSOR;
    }
    return huge;
}

// The plain call gets aligned buffers, as in production, so that a kernel's fast path is the one
// that is judged.
static gg_status try_layouts(driver *d, gg_arena *arena, const gg_operation *operation,
                             gg_tensor *const *inputs, uint32_t answer, gg_node_outputs *attempts) {
    bool backward = operation->role == GG_BACKWARD;
    if (is_left_to_one_call(d, operation) || repeats_a_large_call(d, arena, operation))
        return GG_OK;
    if (!d->device->backend->needs_alignment)
        GG_TRY(attempt(d, arena, operation, inputs, GG_LAYOUT_MISALIGNED, "on misaligned buffers",
                       attempts));
    if (answer & (backward ? GG_BACKEND_STRIDED_BACKWARD : GG_BACKEND_STRIDED)) {
        GG_TRY(attempt(d, arena, operation, inputs, GG_LAYOUT_TRANSPOSED, "on transposed views",
                       attempts));
        GG_TRY(attempt(d, arena, operation, inputs, GG_LAYOUT_PADDED, "on padded views", attempts));
    }
    for (int i = 0; i < operation->input_count; i++)
        if (answer & (backward ? GG_BACKEND_IN_PLACE_BACKWARD : GG_BACKEND_IN_PLACE) &&
            may_alias(operation, i))
            GG_TRY(attempt(d, arena, operation, inputs, GG_LAYOUT_ALIASED + i,
                           gg_format(arena, "in place over %s", operation->inputs[i]->name),
                           attempts));
    return GG_OK;
}

static gg_status try_after_empty_batch(driver *d, gg_arena *arena, const gg_operation *operation,
                                       gg_tensor *const *inputs, gg_node_outputs *attempts) {
    GG_TRY_AT(gg_call_on_empty_batch(arena, d->values, &d->earlier[operation->id]),
              "on an empty batch, which it had taken before");
    return attempt(d, arena, operation, inputs, GG_LAYOUT_AGAIN, "after a call on an empty batch",
                   attempts);
}

static gg_status call_node(void *context, gg_arena *arena, const gg_operation *operation,
                           gg_tensor *const *inputs, gg_node_outputs *attempts) {
    driver *d = context;
    const gg_operation *node = operation->role == GG_BACKWARD ? operation->forward : operation;
    uint32_t *answer = &d->answers[node->id];
    if (node == operation)
        GG_TRY(gg_device_supports(d->device, node, answer));
    if (node == operation ? !*answer
                          : !(*answer & GG_BACKEND_BACKWARD) || node->backward != operation)
        return GG_OK;
    const gg_earlier_calls *earlier = &d->earlier[operation->id];
    if (earlier->is_chosen)
        GG_TRY(gg_call_on_other_values(arena, d->values, operation, inputs));
    gg_status status = attempt(d, arena, operation, inputs, GG_LAYOUT_PLAIN, "", attempts);
    if (status == GG_UNSUPPORTED) {
        *answer = 0;
        return GG_OK;
    }
    if (status == GG_OK && d->run->node_checks && !d->run->culprit.operation)
        status = try_layouts(d, arena, operation, inputs, *answer, attempts);
    if (status == GG_OK && earlier->empty && !d->run->culprit.operation)
        status = try_after_empty_batch(d, arena, operation, inputs, attempts);
    return status == GG_UNSUPPORTED ? GG_MISBEHAVED : status;
}

static void release(void *context, const gg_value *value) {
    gg_device_release(((driver *)context)->values, value);
}

static gg_status end_program(gg_arena *arena, gg_device_values *values, gg_status status) {
    if (status == GG_OK)
        return gg_device_end_program(values);
    gg_device_abandon_program(arena, values);
    return status;
}

gg_status gg_call_once(gg_arena *arena, gg_device *device, const gg_program *program,
                       gg_node_call *call) {
    uint32_t answer;
    GG_TRY(gg_device_supports(device, call->operation, &answer));
    if (!answer)
        return GG_UNSUPPORTED;
    gg_device_values *values = gg_device_begin_program(arena, device, program);
    GG_TRY(end_program(arena, values, gg_device_call(arena, values, call)));
    return gg_tensors_widen(arena, call->outputs, call->operation->output_count);
}

gg_status gg_drive_op_level(gg_device_run *run, gg_device *device) {
    const gg_program *program = run->traced->program;
    driver d = {.run = run,
                .device = device,
                .answers = GG_NEW(run->arena, uint32_t, program->operation_count),
                .earlier = gg_begin_earlier_calls(run, device),
                .values = gg_device_begin_program(run->arena, device, program)};
    run->backward_checked = true;
    gg_status status =
        gg_drive(run, &(gg_driver){.run = call_node, .release = release, .context = &d});
    return end_program(run->arena, d.values, status);
}
