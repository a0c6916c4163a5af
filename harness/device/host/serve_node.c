// Requests about one node. Tensors stay in the plug-in's memory between calls, under the
// harness's numbers, and so does the state that `forward` saves.
#include "harness/device/host/plugin.h"

#include "core/base/machine.h"
#include "core/formats/onnx.h"
#include "core/tensor/codec.h"
#include "reference/program/op.h"

#include <stdlib.h>

typedef struct {
    gg_buffer *buffer;
    void *saved;
} slot;

typedef struct gg_residents {
    int64_t count;
    slot slots[];
} gg_residents;

static gg_status reach(gg_residents **residents, int64_t count) {
    int64_t had = *residents ? (*residents)->count : 0;
    if (count <= had)
        return GG_OK;
    gg_residents *larger = realloc(*residents, sizeof *larger + (size_t)count * sizeof(slot));
    if (!larger)
        return GG_FAIL(GG_SYSTEM, "out of memory");
    memset(larger->slots + had, 0, (size_t)(count - had) * sizeof(slot));
    larger->count = count;
    *residents = larger;
    return GG_OK;
}

static void replace_buffer(slot *s, gg_buffer *buffer) {
    gg_buffer_destroy(s->buffer);
    s->buffer = buffer;
}

static void release_saved(gg_plugin *plugin, void **saved) {
    if (*saved && plugin->table.release_saved)
        plugin->table.release_saved(plugin->instance, *saved);
    *saved = NULL;
}

void gg_residents_clear(gg_plugin *plugin) {
    gg_residents *residents = plugin->residents;
    for (int64_t i = 0; residents && i < residents->count; i++) {
        release_saved(plugin, &residents->slots[i].saved);
        replace_buffer(&residents->slots[i], NULL);
    }
    free(residents);
    plugin->residents = NULL;
}

typedef struct {
    gg_backend_call call; // first, so that the plug-in's pointer leads back here
    gg_arena *arena;
    gg_plugin *plugin;
    slot *slots;
    gg_backend_node node;
    int layout, operand_count, result_count;
    int64_t state; // the slot of the saved state
    gg_buffer **operands, **results, *aliased;
    const uint8_t **sources; // of the operands that were just filled, and so need no snapshot
    int64_t *result_ids;
    int32_t *result_types;
    const char *fault;
    bool is_out_of_memory; // the fault is then not the backend's
} request;

static const gg_backend_tensor *describe(gg_arena *arena, gg_dtype type, const gg_shape *shape) {
    int64_t *strides = GG_NEW(arena, int64_t, GG_MAX_RANK);
    gg_shape_strides(shape, strides);
    gg_backend_tensor tensor = {.type = (int32_t)type,
                                .rank = shape->rank,
                                .shape =
                                    gg_arena_copy(arena, shape->dim, shape->rank, sizeof(int64_t)),
                                .strides = strides};
    return type ? gg_arena_copy(arena, &tensor, 1, sizeof tensor) : NULL;
}

static const gg_backend_attribute *export_attribute(gg_arena *arena, const gg_attribute *a) {
    gg_backend_attribute theirs = {.name = a->name,
                                   .count = a->count,
                                   .ints = a->ints,
                                   .floats = a->floats,
                                   .strings = a->texts,
                                   .is_list = a->type >= GG_FLOAT_LIST && a->type <= GG_TEXT_LIST};
    if (a->tensor) {
        gg_backend_tensor *tensor =
            (gg_backend_tensor *)describe(arena, a->tensor->type, &a->tensor->shape);
        tensor->data =
            gg_arena_allocate(arena, a->tensor->count, (size_t)gg_dtype_bytes(a->tensor->type));
        gg_tensor_pack(a->tensor, tensor->data);
        theirs.tensor = tensor;
    }
    return gg_arena_copy(arena, &theirs, 1, sizeof theirs);
}

// NULL unless it has a fixed default.
static const gg_backend_attribute *export_default(gg_arena *arena, const gg_attribute_spec *spec) {
    gg_backend_attribute theirs = {.name = spec->name, .count = 1};
    if (spec->required || spec->no_default)
        return NULL;
    if (spec->type == GG_INT) {
        theirs.ints = gg_arena_copy(arena, &(int64_t){(int64_t)spec->fallback}, 1, sizeof(int64_t));
    } else if (spec->type == GG_FLOAT) {
        theirs.floats = gg_arena_copy(arena, &(float){(float)spec->fallback}, 1, sizeof(float));
    } else if (spec->type == GG_TEXT && spec->choices) {
        const char *first =
            gg_format(arena, "%.*s", (int)strcspn(spec->choices, "|"), spec->choices);
        theirs.strings = gg_arena_copy(arena, &first, 1, sizeof first);
    } else {
        return NULL;
    }
    return gg_arena_copy(arena, &theirs, 1, sizeof theirs);
}

static void add_defaults(gg_arena *arena, const gg_node *node, gg_backend_node *out) {
    const gg_op *op = gg_op_named(node->domain, node->op_type);
    int version;
    if (!op || gg_op_resolve(node, &op, &version) != GG_OK)
        return;
    const gg_backend_attribute **defaults =
        GG_NEW(arena, const gg_backend_attribute *, GG_MAX_ATTRIBUTES);
    for (int i = 0; i < GG_MAX_ATTRIBUTES && op->attributes[i].name; i++) {
        const gg_attribute_spec *spec = &op->attributes[i];
        if (gg_op_attribute(op, version, spec->name) == spec &&
            !gg_node_attribute(node, spec->name) &&
            (defaults[out->default_count] = export_default(arena, spec)))
            out->default_count++;
    }
    out->defaults = defaults;
}

static gg_status read_node(gg_arena *arena, gg_channel *channel, gg_backend_node *out) {
    gg_node node;
    gg_bytes bytes;
    int opset = (int)gg_channel_get(channel);
    bytes.data = gg_channel_get_bytes(channel, &bytes.size);
    GG_TRY(gg_onnx_parse_node(arena, bytes, opset, &node));
    const gg_backend_attribute **attributes =
        GG_NEW(arena, const gg_backend_attribute *, node.attribute_count);
    const gg_backend_tensor **inputs = GG_NEW(arena, const gg_backend_tensor *, node.inputs.count);
    const gg_backend_tensor **outputs =
        GG_NEW(arena, const gg_backend_tensor *, node.outputs.count);
    int32_t *types = GG_NEW(arena, int32_t, node.outputs.count);
    uint8_t *wants = GG_NEW(arena, uint8_t, node.inputs.count);
    bool wants_any = false;
    for (int i = 0; i < node.attribute_count; i++)
        attributes[i] = export_attribute(arena, &node.attributes[i]);
    for (int i = 0; i < node.inputs.count; i++) {
        gg_dtype type;
        gg_shape shape;
        gg_channel_get_shape(channel, &type, &shape);
        inputs[i] = describe(arena, type, &shape);
        wants_any |= wants[i] = (uint8_t)gg_channel_get(channel);
    }
    for (int i = 0; i < node.outputs.count; i++) {
        gg_dtype type;
        gg_shape shape;
        gg_channel_get_shape(channel, &type, &shape);
        outputs[i] = describe(arena, type, &shape);
        types[i] = (int32_t)type;
    }
    *out = (gg_backend_node){.name = node.name,
                             .domain = node.domain,
                             .op_type = node.op_type,
                             .opset = opset,
                             .attribute_count = node.attribute_count,
                             .input_count = node.inputs.count,
                             .output_count = node.outputs.count,
                             .attributes = attributes,
                             .inputs = inputs,
                             .output_types = types,
                             .wants_gradient = wants_any ? wants : NULL,
                             .outputs = outputs};
    add_defaults(arena, &node, out);
    return GG_OK;
}

// A copy for this call alone.
static gg_status lay_out_again(request *r, int layout, int index) {
    uint8_t *image;
    gg_buffer **buffer = &r->operands[index];
    const gg_buffer *plain = *buffer;
    GG_TRY(gg_buffer_look_at(r->arena, plain, &image));
    r->sources[index] = layout == GG_LAYOUT_MISALIGNED ? image + plain->start : NULL;
    GG_TRY(gg_buffer_create(r->plugin,
                            (gg_buffer_plan){.type = (gg_dtype)plain->view.type,
                                             .shape = plain->shape,
                                             .layout = layout},
                            image + plain->start, buffer));
    gg_arena_defer(r->arena, gg_buffer_destroy, *buffer);
    return GG_OK;
}

static gg_status read_tensor(gg_plugin *plugin, gg_channel *channel, slot *s,
                             const uint8_t **source) {
    gg_buffer_plan plan = {0};
    gg_channel_get_shape(channel, &plan.type, &plan.shape);
    const void *elements = *source = gg_channel_get_bytes(channel, &(size_t){0});
    gg_buffer *buffer = s->buffer;
    if (buffer && elements && buffer->view.type == (int32_t)plan.type &&
        gg_shape_equal(&buffer->shape, &plan.shape))
        return gg_buffer_refill(buffer, elements);
    GG_TRY(gg_buffer_create(plugin, plan, elements, &buffer));
    replace_buffer(s, buffer);
    return GG_OK;
}

static gg_status read_operand(request *r, gg_channel *channel, int index) {
    int64_t id = gg_channel_get(channel);
    if (id < 0)
        return GG_OK;
    if (gg_channel_get(channel))
        GG_TRY(read_tensor(r->plugin, channel, &r->slots[id], &r->sources[index]));
    gg_buffer **operand = &r->operands[index];
    *operand = r->slots[id].buffer;
    if (r->layout == GG_LAYOUT_ALIASED + index) {
        GG_TRY(lay_out_again(r, GG_LAYOUT_PLAIN, index));
        r->aliased = *operand;
    } else if (r->layout == GG_LAYOUT_MISALIGNED ||
               ((r->layout == GG_LAYOUT_TRANSPOSED || r->layout == GG_LAYOUT_PADDED) &&
                gg_is_real((gg_dtype)(*operand)->view.type))) {
        GG_TRY(lay_out_again(r, r->layout, index));
    }
    return GG_OK;
}

static gg_status read_call(request *r, gg_channel *channel) {
    GG_TRY(reach(&r->plugin->residents, gg_channel_get(channel)));
    r->slots = r->plugin->residents->slots;
    for (int64_t id; (id = gg_channel_get(channel)) >= 0 && !channel->broken;)
        replace_buffer(&r->slots[id], NULL);
    r->layout = (int)gg_channel_get(channel);
    r->state = gg_channel_get(channel);
    r->operand_count = (int)gg_channel_get(channel);
    r->operands = GG_NEW(r->arena, gg_buffer *, r->operand_count);
    r->sources = GG_NEW(r->arena, const uint8_t *, r->operand_count);
    for (int i = 0; i < r->operand_count; i++)
        GG_TRY(read_operand(r, channel, i));
    r->result_count = (int)gg_channel_get(channel);
    r->results = GG_NEW(r->arena, gg_buffer *, r->result_count);
    r->result_ids = GG_NEW(r->arena, int64_t, r->result_count);
    r->result_types = GG_NEW(r->arena, int32_t, r->result_count);
    for (int i = 0; i < r->result_count; i++) {
        r->result_ids[i] = gg_channel_get(channel);
        r->result_types[i] = (int32_t)gg_channel_get(channel);
    }
    return GG_OK;
}

static gg_status make_result(request *r, int32_t index, int32_t rank, const int64_t *dims) {
    gg_shape shape;
    GG_TRY(gg_plugin_shape(rank, dims, &shape));
    if (r->results[index]) {
        GG_REQUIRE(gg_shape_equal(&shape, &r->results[index]->shape),
                   "it has another shape already");
        return GG_OK;
    }
    if (index == 0 && r->aliased && gg_shape_equal(&shape, &r->aliased->shape)) {
        r->results[0] = r->aliased;
        return GG_OK;
    }
    int64_t id = r->result_ids[index];
    gg_buffer_plan plan = {.type = (gg_dtype)r->result_types[index],
                           .shape = shape,
                           .layout =
                               r->layout == GG_LAYOUT_MISALIGNED ? r->layout : GG_LAYOUT_PLAIN};
    GG_TRY(gg_buffer_create(r->plugin, plan, NULL, &r->results[index]));
    if (r->layout == GG_LAYOUT_PLAIN)
        replace_buffer(&r->slots[id], r->results[index]);
    else
        gg_arena_defer(r->arena, gg_buffer_destroy, r->results[index]);
    return GG_OK;
}

// The plug-in gets a copy of the descriptor, so that it cannot change the real one.
static gg_backend_tensor *hand_over(request *r, const gg_buffer *buffer) {
    if (!buffer)
        return NULL;
    gg_backend_tensor view = buffer->view;
    view.shape = gg_arena_copy(r->arena, view.shape, view.rank, sizeof(int64_t));
    view.strides = gg_arena_copy(r->arena, view.strides, view.rank, sizeof(int64_t));
    return gg_arena_copy(r->arena, &view, 1, sizeof view);
}

static gg_backend_tensor *give_result(gg_backend_call *call, int32_t index, int32_t rank,
                                      const int64_t *dims) {
    request *r = (request *)call;
    if (index < 0 || index >= r->result_count || r->result_ids[index] < 0)
        return NULL;
    double start = gg_seconds_now();
    gg_status status = make_result(r, index, rank, dims);
    if (r->layout == GG_LAYOUT_PLAIN)
        r->plugin->seconds -= gg_seconds_now() - start;
    if (status == GG_OK)
        return hand_over(r, r->results[index]);
    r->is_out_of_memory = status == GG_SYSTEM;
    r->fault = gg_format(r->arena, "it asked for result %d, but %s", index, gg_error_message());
    return NULL;
}

static gg_status invoke(request *r, bool backward) {
    gg_plugin *plugin = r->plugin;
    const gg_backend_tensor **views = GG_NEW(r->arena, const gg_backend_tensor *, r->operand_count);
    for (int i = 0; i < r->operand_count; i++)
        views[i] = hand_over(r, r->operands[i]);
    r->node.inputs = views;
    r->call = (gg_backend_call){.node = &r->node, .result = give_result, .error = &plugin->error};
    if (backward) {
        r->call.saved = r->slots[r->state].saved;
        r->call.outputs = views + r->node.input_count;
        r->call.cotangents = r->call.outputs + r->node.output_count;
    }
    double start = gg_seconds_now();
    gg_status status = gg_plugin_status(
        plugin,
        (backward ? plugin->table.backward : plugin->table.forward)(plugin->instance, &r->call),
        backward ? "backward" : "forward");
    if (status == GG_OK && plugin->table.wait)
        status =
            gg_plugin_status(plugin, plugin->table.wait(plugin->instance, &plugin->error), "wait");
    if (r->layout == GG_LAYOUT_PLAIN)
        plugin->seconds += gg_seconds_now() - start;
    if (!backward && r->layout == GG_LAYOUT_PLAIN && r->node.wants_gradient) {
        release_saved(plugin, &r->slots[r->state].saved);
        r->slots[r->state].saved = r->call.saved;
    } else if (!backward) {
        release_saved(plugin, &r->call.saved);
    }
    return r->fault ? GG_FAIL(r->is_out_of_memory ? GG_SYSTEM : GG_MISBEHAVED, "%s", r->fault)
                    : status;
}

static gg_status serve_call(request *r, bool backward, gg_channel *channel) {
    uint8_t **before = GG_NEW(r->arena, uint8_t *, r->operand_count);
    for (int i = 0; i < r->operand_count; i++)
        if (r->operands[i] && r->operands[i] != r->aliased && !r->sources[i])
            GG_TRY(gg_buffer_snapshot(r->arena, r->operands[i], &before[i]));
    GG_TRY(invoke(r, backward));
    // Before the reply, which takes the place of the sources.
    const char **faults = GG_NEW(r->arena, const char *, r->operand_count);
    for (int i = 0; i < r->operand_count; i++)
        if (before[i])
            GG_TRY(gg_buffer_check_unchanged(r->arena, r->operands[i], before[i], &faults[i]));
        else if (r->sources[i])
            GG_TRY(gg_buffer_check_holds(r->arena, r->operands[i], r->sources[i], &faults[i]));
    gg_reply_begin(channel, GG_OK);
    for (int i = 0; i < r->operand_count; i++)
        gg_channel_put_text(channel, faults[i]);
    for (int i = 0; i < r->result_count; i++)
        GG_TRY(gg_buffer_send(r->arena, r->results[i], channel));
    return GG_OK;
}

gg_status gg_serve_node(gg_arena *arena, gg_plugin *plugin, gg_request kind, gg_channel *channel) {
    request r = {.arena = arena, .plugin = plugin};
    GG_TRY(read_node(arena, channel, &r.node));
    if (kind == GG_REQUEST_SUPPORTS) {
        uint32_t answer = plugin->table.supports(plugin->instance, &r.node);
        gg_reply_begin(channel, GG_OK);
        gg_channel_put(channel, plugin->table.backward ? answer : answer & ~GG_BACKEND_BACKWARD);
        return GG_OK;
    }
    if (kind == GG_REQUEST_ARITHMETIC) {
        const char *text = plugin->table.arithmetic(plugin->instance, &r.node);
        gg_reply_begin(channel, GG_OK);
        gg_channel_put_text(channel, text);
        return GG_OK;
    }
    GG_TRY(read_call(&r, channel));
    return serve_call(&r, kind == GG_REQUEST_BACKWARD, channel);
}
