// The requests about one node, which serve_node.c answers.
#include "harness/device/link.h"

#include "core/formats/onnx.h"
#include "harness/load/arithmetic_yaml.h"

#include <sys/param.h>

// The worker keeps only the values of so many recent bytes. To send an older one again takes less
// time than to fault in the memory that would have held it.
enum { RESIDENT_BYTES = 64 << 20 };

struct gg_device_values {
    gg_arena *arena;
    gg_device *device;
    int id_count;             // of values and of operations, whichever are more
    bool *resident;           // by value
    int *dropped, drop_count; // since the last call

    const gg_value **arrivals; // in order; those from `oldest` on add up to `recent_bytes`
    int arrival_count, oldest;
    int64_t recent_bytes;
};

static gg_status put_node(gg_arena *arena, gg_channel *channel, const gg_operation *node) {
    gg_bytes bytes;
    gg_node plain = *node->call.node;
    plain.attributes = NULL;
    plain.attribute_count = 0;
    for (const gg_attribute *a = node->call.node->attributes;
         plain.attribute_count < node->call.node->attribute_count; a++)
        GG_PUSH(arena, plain.attributes, plain.attribute_count,
                a->graph ? (gg_attribute){.name = a->name, .type = GG_INT_LIST} : *a);
    GG_TRY(gg_onnx_serialize_node(arena, &plain, &bytes));
    gg_channel_put(channel, plain.opset);
    gg_channel_put_bytes(channel, bytes.data, bytes.size);
    for (int i = 0; i < node->input_count; i++) {
        const gg_value *input = node->inputs[i];
        gg_channel_put_shape(channel, input ? input->type : GG_NO_TYPE,
                             input ? &input->shape : &GG_SCALAR_SHAPE);
        gg_channel_put(channel, node->backward && node->backward->outputs[i]);
    }
    for (int i = 0; i < node->output_count; i++) {
        const gg_value *output = node->outputs[i];
        gg_channel_put_shape(channel, output ? output->type : GG_NO_TYPE,
                             output ? &output->shape : &GG_SCALAR_SHAPE);
    }
    return GG_OK;
}

static gg_status ask_support(gg_arena *arena, gg_device *device, const gg_operation *node,
                             uint32_t *answer) {
    gg_channel *channel;
    GG_TRY(gg_request_begin(device, GG_REQUEST_SUPPORTS, &channel));
    GG_TRY(put_node(arena, channel, node));
    GG_TRY(gg_request_exchange(device));
    *answer = (uint32_t)gg_channel_get(channel);
    *answer = *answer & GG_BACKEND_FORWARD ? *answer : 0;
    return GG_OK;
}

gg_status gg_device_supports(gg_device *device, const gg_operation *node, uint32_t *answer) {
    gg_arena arena = {0};
    gg_status status = ask_support(&arena, device, node, answer);
    gg_arena_free(&arena);
    return status;
}

static gg_status ask_arithmetic(gg_arena *arena, gg_device *device, const gg_operation *node,
                                gg_arithmetic *arithmetic) {
    gg_channel *channel;
    GG_TRY(gg_request_begin(device, GG_REQUEST_ARITHMETIC, &channel));
    GG_TRY(put_node(arena, channel, node));
    GG_TRY(gg_request_exchange(device));
    const char *text = gg_channel_get_text(channel, arena);
    if (!text[0] || gg_arithmetic_parse("its text", text, arithmetic) == GG_OK)
        return GG_OK;
    *arithmetic = (gg_arithmetic){0};
    return GG_FAIL(GG_MISBEHAVED, "the backend declares the arithmetic '%.200s' for %s: %s", text,
                   node->call.node->op_type, gg_text_copy(arena, gg_error_message()));
}

gg_status gg_device_arithmetic(gg_device *device, const gg_operation *node,
                               gg_arithmetic *arithmetic) {
    const gg_backend_spec *backend = device->backend;
    *arithmetic = backend->level == GG_LEVEL_OP && !backend->declares_arithmetic
                      ? GG_STRICT_ARITHMETIC
                      : (gg_arithmetic){0};
    if (!backend->declares_arithmetic)
        return GG_OK;
    gg_arena arena = {0};
    gg_status status = ask_arithmetic(&arena, device,
                                      node->role == GG_BACKWARD ? node->forward : node, arithmetic);
    gg_arena_free(&arena);
    return status;
}

gg_device_values *gg_device_begin_program(gg_arena *arena, gg_device *device,
                                          const gg_program *program) {
    gg_device_values *values = GG_NEW(arena, gg_device_values, 1);
    *values = (gg_device_values){.arena = arena,
                                 .device = device,
                                 .id_count = MAX(program->value_count, program->operation_count),
                                 .resident = GG_NEW(arena, bool, program->value_count),
                                 .dropped = GG_NEW(arena, int, program->value_count)};
    return values;
}

void gg_device_release(gg_device_values *values, const gg_value *value) {
    if (values->resident[value->id])
        values->dropped[values->drop_count++] = value->id;
    values->resident[value->id] = false;
}

static int64_t bytes_of(const gg_value *value) {
    return gg_shape_count(&value->shape) * gg_dtype_bytes(value->type);
}

static void note_arrival(gg_device_values *values, const gg_value *value) {
    values->resident[value->id] = true;
    values->recent_bytes += bytes_of(value);
    GG_PUSH(values->arena, values->arrivals, values->arrival_count, value);
}

static void make_room(gg_device_values *values, const gg_operation *next) {
    for (int end = values->arrival_count;
         values->oldest < end && values->recent_bytes > RESIDENT_BYTES;) {
        const gg_value *value = values->arrivals[values->oldest++];
        bool is_read = false;
        for (int i = 0; i < next->input_count; i++)
            is_read |= next->inputs[i] == value;
        values->recent_bytes -= bytes_of(value);
        if (is_read && values->resident[value->id])
            note_arrival(values, value);
        else
            gg_device_release(values, value);
    }
}

void gg_device_forget_inputs(gg_device_values *values, const gg_operation *node) {
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i])
            values->resident[node->inputs[i]->id] = false;
}

gg_status gg_device_end_program(gg_device_values *values) {
    GG_TRY(gg_request_begin(values->device, GG_REQUEST_RESET, &(gg_channel *){0}));
    return gg_request_exchange(values->device);
}

void gg_device_abandon_program(gg_arena *arena, gg_device_values *values) {
    gg_device *device = values->device;
    gg_saved_error error = gg_error_save(arena);
    if (!device->backend->recovers || !device->link || gg_device_end_program(values) != GG_OK)
        gg_device_stop(device);
    gg_error_restore(error);
}

static void put_call(gg_channel *channel, gg_device_values *values, const gg_operation *node,
                     const gg_node_call *call) {
    const gg_operation *operation = call->operation;
    gg_channel_put(channel, values->id_count);
    make_room(values, operation);
    while (values->drop_count)
        gg_channel_put(channel, values->dropped[--values->drop_count]);
    gg_channel_put(channel, -1);
    gg_channel_put(channel, call->layout);
    gg_channel_put(channel, node->id);

    gg_channel_put(channel, operation->input_count);
    for (int i = 0; i < operation->input_count; i++) {
        const gg_value *value = operation->inputs[i];
        gg_channel_put(channel, value ? value->id : -1);
        if (!value)
            continue;
        gg_channel_put(channel, !values->resident[value->id]);
        if (values->resident[value->id])
            continue;
        gg_put_tensor(channel, call->inputs[i]);
        note_arrival(values, value);
    }
    gg_channel_put(channel, operation->output_count);
    for (int i = 0; i < operation->output_count; i++) {
        const gg_value *value = operation->outputs[i];
        gg_channel_put(channel, value ? value->id : -1);
        gg_channel_put(channel, value ? value->type : GG_NO_TYPE);
    }
}

gg_status gg_device_call(gg_arena *arena, gg_device_values *values, gg_node_call *call) {
    const gg_operation *operation = call->operation;
    bool backward = operation->role == GG_BACKWARD;
    const gg_operation *node = backward ? operation->forward : operation;
    gg_channel *channel;
    GG_TRY(gg_request_begin(values->device, backward ? GG_REQUEST_BACKWARD : GG_REQUEST_FORWARD,
                            &channel));
    GG_TRY(put_node(arena, channel, node));
    put_call(channel, values, node, call);
    GG_TRY(gg_request_exchange(values->device));

    call->input_faults = GG_NEW(arena, const char *, operation->input_count);
    call->output_faults = GG_NEW(arena, const char *, operation->output_count);
    call->outputs = GG_NEW(arena, gg_tensor *, operation->output_count);
    for (int i = 0; i < operation->input_count; i++) {
        call->input_faults[i] = gg_get_fault(channel, arena);
        if (call->input_faults[i] && operation->inputs[i])
            values->resident[operation->inputs[i]->id] = false;
    }
    for (int i = 0; i < operation->output_count; i++) {
        GG_TRY(gg_get_result(channel, arena, &call->outputs[i], &call->output_faults[i]));
        if (operation->outputs[i] && call->layout == GG_LAYOUT_PLAIN)
            note_arrival(values, operation->outputs[i]);
    }
    return GG_OK;
}
