// The driver for op-level backends: one call for each node, and one more for each layout that the
// backend says it can take.
#include "harness/judge/observe.h"

#include "core/onnx.h"

#include <gradgate/backend.h>
#include <sys/param.h>
#include <zlib.h>

typedef struct {
    gg_observation *o;
    gg_worker *worker;
    uint32_t *answers; // by operation, from `supports`
    bool *resident;    // by value
    int *dropped, drop_count;
    gg_map large_calls;
} driver;

static gg_status put_node(gg_arena *arena, gg_channel *channel, const gg_operation *node) {
    gg_bytes bytes;
    gg_node plain = *node->call.node;
    plain.attributes = NULL;
    plain.attribute_count = 0;
    for (const gg_attribute *a = node->call.node->attributes;
         plain.attribute_count < node->call.node->attribute_count; a++)
        GG_PUSH(arena, plain.attributes, plain.attribute_count,
                a->graph ? (gg_attribute){a->name, GG_INT_LIST} : *a);
    GG_TRY(gg_onnx_serialize_node(arena, &plain, &bytes));
    gg_channel_put(channel, plain.opset);
    gg_channel_put_bytes(channel, bytes.data, bytes.size);
    for (int i = 0; i < node->input_count; i++) {
        const gg_value *input = node->inputs[i];
        gg_channel_put_shape(channel, input ? input->type : GG_NO_TYPE,
                             input ? &input->shape : &GG_SCALAR_SHAPE);
        gg_channel_put(channel, node->backward && node->backward->outputs[i]);
    }
    for (int i = 0; i < node->output_count; i++)
        gg_channel_put(channel, node->outputs[i] ? node->outputs[i]->type : GG_NO_TYPE);
    return GG_OK;
}

static gg_status ask_support(gg_arena *arena, gg_worker *worker, const gg_operation *node,
                             uint32_t *answer) {
    GG_TRY(gg_worker_begin(worker, GG_REQUEST_SUPPORTS));
    GG_TRY(put_node(arena, &worker->channel, node));
    GG_TRY(gg_worker_exchange(worker));
    *answer = (uint32_t)gg_channel_get(&worker->channel);
    *answer = *answer & GG_BACKEND_FORWARD ? *answer : 0;
    return GG_OK;
}

// If the backend fails here, the node stays whole, so that it fails again where that is reported.
bool gg_worker_claims(void *context, const gg_operation *composite) {
    gg_worker *worker = context;
    if (worker->spec->graph_level)
        return ((const gg_function *)composite->call.plan)->defined;
    gg_arena arena = {0};
    uint32_t answer;
    bool claims = ask_support(&arena, worker, composite, &answer) != GG_OK || answer;
    gg_arena_free(&arena);
    return claims;
}

static void put_call(driver *d, const gg_operation *operation, gg_tensor *const *inputs,
                     int layout) {
    gg_channel *channel = &d->worker->channel;
    const gg_program *program = d->o->trial->program;
    gg_channel_put(channel, MAX(program->value_count, program->operation_count));
    while (d->drop_count)
        gg_channel_put(channel, d->dropped[--d->drop_count]);
    gg_channel_put(channel, -1);
    gg_channel_put(channel, layout);
    gg_channel_put(channel, (operation->role == GG_BACKWARD ? operation->forward : operation)->id);
    gg_channel_put(channel, operation->input_count);
    for (int i = 0; i < operation->input_count; i++) {
        const gg_value *value = operation->inputs[i];
        gg_channel_put(channel, value ? value->id : -1);
        if (!value)
            continue;
        gg_channel_put(channel, !d->resident[value->id]);
        if (!d->resident[value->id])
            gg_worker_put_tensor(d->worker, inputs[i]);
        d->resident[value->id] = true;
    }
    gg_channel_put(channel, operation->output_count);
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *value = operation->outputs[i];
        gg_channel_put(channel, value ? value->id : -1);
        gg_channel_put(channel, value ? value->type : GG_NO_TYPE);
    }
}

static gg_status attempt(driver *d, gg_arena *arena, const gg_operation *operation,
                         gg_tensor *const *inputs, int layout, const char *how,
                         gg_attempts *attempts) {
    bool backward = operation->role == GG_BACKWARD;
    gg_worker *worker = d->worker;
    GG_TRY(gg_worker_begin(worker, backward ? GG_REQUEST_BACKWARD : GG_REQUEST_FORWARD));
    GG_TRY(put_node(arena, &worker->channel, backward ? operation->forward : operation));
    put_call(d, operation, inputs, layout);
    GG_TRY_AT(gg_worker_exchange(worker), "%s", how);
    gg_attempt made = {how, GG_NEW(arena, gg_tensor *, operation->output_count), NULL};
    for (int i = 0; i < operation->input_count; i++) {
        const char *fault = gg_channel_get_text(&worker->channel, arena);
        if (!fault[0] || !operation->inputs[i])
            continue;
        made.fault = gg_format(arena, "its input %s %s", operation->inputs[i]->name, fault);
        d->resident[operation->inputs[i]->id] = false;
    }
    for (int i = 0; i < operation->output_count; i++) {
        const char *fault;
        GG_TRY(gg_worker_get_result(worker, arena, &made.outputs[i], &fault));
        if (!operation->outputs[i])
            continue;
        if (fault[0] && !made.fault)
            made.fault = gg_format(arena, "%s %s", gg_result_name(arena, operation, i), fault);
        if (layout == GG_LAYOUT_PLAIN)
            d->resident[operation->outputs[i]->id] = true;
    }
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
    gg_map_put(d->o->arena, &d->large_calls, gg_format(d->o->arena, "%s", kind), operation);
    return false;
}

// The plain call gets aligned buffers, as in production, so that a kernel's fast path is the one
// that is judged.
static gg_status try_layouts(driver *d, gg_arena *arena, const gg_operation *operation,
                             gg_tensor *const *inputs, uint32_t answer, gg_attempts *attempts) {
    bool backward = operation->role == GG_BACKWARD;
    if (repeats_a_large_call(d, arena, operation))
        return GG_OK;
    if (!d->worker->spec->needs_alignment)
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

static gg_status run(void *context, gg_arena *arena, const gg_operation *operation,
                     gg_tensor *const *inputs, gg_attempts *attempts) {
    driver *d = context;
    const gg_operation *node = operation->role == GG_BACKWARD ? operation->forward : operation;
    uint32_t *answer = &d->answers[node->id];
    if (node == operation)
        GG_TRY(ask_support(arena, d->worker, node, answer));
    if (node == operation ? !*answer
                          : !(*answer & GG_BACKEND_BACKWARD) || node->backward != operation)
        return GG_OK;
    gg_status status = attempt(d, arena, operation, inputs, GG_LAYOUT_PLAIN, "", attempts);
    if (status == GG_UNSUPPORTED) {
        *answer = 0;
        return GG_OK;
    }
    if (status == GG_OK && d->o->node_checks && !d->o->culprit.operation)
        status = try_layouts(d, arena, operation, inputs, *answer, attempts);
    return status == GG_UNSUPPORTED ? GG_MISBEHAVED : status;
}

static void release(void *context, const gg_value *value) {
    driver *d = context;
    if (d->resident[value->id])
        d->dropped[d->drop_count++] = value->id;
    d->resident[value->id] = false;
}

gg_status gg_observe_operators(gg_observation *o, gg_worker *worker) {
    const gg_program *program = o->trial->program;
    driver d = {o,
                worker,
                GG_NEW(o->arena, uint32_t, program->operation_count),
                GG_NEW(o->arena, bool, program->value_count),
                GG_NEW(o->arena, int, program->value_count),
                0};
    gg_status status = gg_observe(o, &(gg_driver){run, release, &d, false});
    if (status != GG_OK) {
        gg_worker_stop(worker);
        return status;
    }
    GG_TRY(gg_worker_begin(worker, GG_REQUEST_RESET));
    return gg_worker_exchange(worker);
}
