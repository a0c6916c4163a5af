// They are made from the node's own inputs, so that they stay in its domain.
#include "harness/judge/drive/earlier_calls.h"

#include "harness/judge/drive/drive.h"
#include "reference/program/builder.h"
#include "reference/program/execute.h"

enum { MOST_ELEMENTS = 1 << 20 };

static bool may_keep_state(const gg_operation *node) {
    if (node->role == GG_BACKWARD || gg_operation_is_random(node) ||
        node->call.op->flags & (GG_OP_ELEMENTWISE | GG_OP_RELABEL | GG_OP_BOOKKEEPING))
        return false;
    int64_t elements = 0;
    for (int i = 0; i < node->input_count; i++)
        elements += node->inputs[i] ? gg_shape_count(&node->inputs[i]->shape) : 0;
    return elements > 0 && elements <= MOST_ELEMENTS;
}

// Data and weights are halved, quantised ones too. What is a size, an index or a flag stays.
static gg_status other_values(gg_arena *arena, const gg_operation *node, int index, gg_tensor *own,
                              gg_tensor **other) {
    bool is_floating = gg_is_floating(own->type);
    *other = own;
    if (node->inputs[index]->known || gg_input_is(&node->call, index, GG_SHAPING) ||
        (!is_floating && gg_dtype_describe(own->type)->bits > 8))
        return GG_OK;
    GG_TRY(gg_tensor_create_in(arena, own->type, &own->shape, other));
    for (int64_t i = 0; i < own->count; i++)
        if (is_floating)
            (*other)->real[i] = gg_round(own->type, gg_tensor_at(own, i) / 2);
        else
            (*other)->integer[i] = own->integer[i] - own->integer[i] / 2;
    return GG_OK;
}

// The batch is the first axis of input 0, and with `shared` also that of every input where it has
// the same size. An input that is not yet computed is zeros.
static gg_status empty_input(gg_arena *arena, const gg_operation *node, int index, bool shared,
                             gg_tensor **tensor) {
    const gg_value *value = node->inputs[index];
    gg_tensor *own = value->known ? value->known : value->given;
    gg_shape shape = value->shape;
    if (index == 0 || (shared && shape.rank && shape.dim[0] == node->inputs[0]->shape.dim[0] &&
                       !gg_input_is(&node->call, index, GG_SHAPING)))
        shape.dim[0] = 0;
    return own && gg_shape_count(&shape) ? other_values(arena, node, index, own, tensor)
                                         : gg_tensor_create_in(arena, value->type, &shape, tensor);
}

static gg_value *with_shape(gg_arena *arena, const gg_value *value, const gg_shape *shape) {
    gg_value *copy = gg_arena_copy(arena, value, 1, sizeof *copy);
    copy->shape = *shape;
    return copy;
}

// Fails unless the reference takes it: an index has no place in an empty tensor, for one.
static gg_status make_empty_call(const gg_device_run *run, const gg_operation *node, bool shared,
                                 gg_node_call *call) {
    gg_arena *arena = run->arena;
    gg_builder *b = GG_NEW(arena, gg_builder, 1);
    gg_builder_start(b, arena, run->traced->key, &run->traced->loaded->model);
    gg_operation *empty = gg_arena_copy(arena, node, 1, sizeof *node);
    gg_tensor **tensors = GG_NEW(arena, gg_tensor *, node->input_count);
    gg_value **inputs = GG_NEW(arena, gg_value *, node->input_count),
             **outputs = GG_NEW(arena, gg_value *, node->output_count);
    empty->inputs = GG_NEW(arena, gg_value *, node->input_count);
    empty->outputs = GG_NEW(arena, gg_value *, node->output_count);
    for (int i = 0; i < node->input_count; i++) {
        if (!node->inputs[i])
            continue;
        GG_TRY(empty_input(arena, node, i, shared, &tensors[i]));
        inputs[i] = gg_given(b, node->inputs[i]->name, tensors[i]);
        empty->inputs[i] = with_shape(arena, node->inputs[i], &tensors[i]->shape);
        for (int k = 0; k < i; k++)
            GG_REQUIRE(node->inputs[k] != node->inputs[i] || tensors[k]->count == tensors[i]->count,
                       "one value has two shapes");
    }
    GG_TRY(gg_apply(b, node->call.node, run->traced->scope, inputs, outputs));
    GG_REQUIRE(outputs[0] && !gg_shape_count(&outputs[0]->shape), "the result is not empty");
    gg_tensor **results = GG_NEW(arena, gg_tensor *, node->output_count);
    GG_TRY(gg_execute(&(gg_pass){.wanted = outputs, .wanted_count = node->output_count}, results));
    gg_tensors_release(results, node->output_count);
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] && outputs[i])
            empty->outputs[i] = with_shape(arena, node->outputs[i], &outputs[i]->shape);
    *call = (gg_node_call){.operation = empty, .inputs = tensors};
    return GG_OK;
}

// A table in this process gets none, since its crash would be the caller's.
static bool may_get_empty_batch(const gg_device *device, const gg_operation *node) {
    for (int i = 0; i < device->fragile_count; i++)
        if (device->fragile[i] == node->call.op)
            return false;
    return device->backend->path && device->fragile_count < GG_COUNT(device->fragile) &&
           node->inputs[0] && node->inputs[0]->shape.rank &&
           gg_shape_count(&node->inputs[0]->shape);
}

static gg_node_call *try_empty_batch(gg_device_run *run, gg_device *device,
                                     const gg_operation *node) {
    gg_node_call *call = GG_NEW(run->arena, gg_node_call, 1);
    if (!may_get_empty_batch(device, node) || (make_empty_call(run, node, false, call) != GG_OK &&
                                               make_empty_call(run, node, true, call) != GG_OK))
        return NULL;
    double seconds_left = device->seconds_left;
    gg_status status = gg_call_once(run->arena, device, run->traced->program, call);
    device->seconds_left = seconds_left;
    if (status != GG_OK && !device->link)
        device->fragile[device->fragile_count++] = node->call.op;
    if (status == GG_CRASHED || status == GG_TIMED_OUT)
        gg_note(run, "%s %s on an empty batch, which is not part of this case",
                node->call.node->op_type, status == GG_CRASHED ? "crashed" : "hung");
    return status == GG_OK ? call : NULL;
}

gg_earlier_calls *gg_begin_earlier_calls(gg_device_run *run, gg_device *device) {
    const gg_program *program = run->traced->program;
    gg_earlier_calls *calls = GG_NEW(run->arena, gg_earlier_calls, program->operation_count);
    gg_map seen = {0};
    for (int i = 0; run->earlier_calls && i < run->traced->model_operations; i++) {
        const gg_operation *node = program->top.items[i];
        if (!may_keep_state(node) || gg_map_get(&seen, node->call.node->op_type))
            continue;
        gg_map_put(run->arena, &seen, node->call.node->op_type, node);
        calls[node->id] = (gg_earlier_calls){true, try_empty_batch(run, device, node)};
    }
    return calls;
}

static gg_status call_unjudged(gg_arena *arena, gg_device_values *values, gg_node_call call) {
    const gg_operation *node = call.operation;
    gg_device_forget_inputs(values, node);
    gg_status status = gg_device_call(arena, values, &call);
    gg_device_forget_inputs(values, node);
    return status == GG_UNSUPPORTED ? GG_OK : status;
}

gg_status gg_call_on_other_values(gg_arena *arena, gg_device_values *values,
                                  const gg_operation *node, gg_tensor *const *inputs) {
    gg_tensor **others = GG_NEW(arena, gg_tensor *, node->input_count);
    for (int i = 0; i < node->input_count; i++)
        if (inputs[i])
            GG_TRY(other_values(arena, node, i, inputs[i], &others[i]));
    return call_unjudged(arena, values, (gg_node_call){.operation = node, .inputs = others});
}

gg_status gg_call_on_empty_batch(gg_arena *arena, gg_device_values *values,
                                 const gg_earlier_calls *calls) {
    gg_node_call call = *calls->empty;
    call.layout = GG_LAYOUT_AGAIN;
    return call_unjudged(arena, values, call);
}
