// gg_model to ModelProto. The messages borrow the model's strings.
#include "core/formats/onnx_wire.h"

#include "core/base/limit.h"

#include <string.h>

static Pb__Graph *graph_message(gg_arena *arena, const gg_graph *graph);

static Pb__Type *container_of(gg_arena *arena, Pb__Type *inner, bool sequence) {
    Pb__Type *type = gg_wire_new(arena, &pb__type__descriptor);
    Pb__ContainerType *container = gg_wire_new(arena, &pb__container_type__descriptor);
    container->elem_type = inner;
    *(sequence ? &type->sequence_type : &type->optional_type) = container;
    return type;
}

static Pb__Type *type_message(gg_arena *arena, const gg_port *port) {
    if (!port->type)
        return NULL;
    Pb__Type *type = gg_wire_new(arena, &pb__type__descriptor);
    Pb__TensorType *tensor = type->tensor_type = gg_wire_new(arena, &pb__tensor_type__descriptor);
    tensor->has_elem_type = true;
    tensor->elem_type = (int32_t)port->type;
    if (port->has_shape)
        tensor->shape = gg_wire_new(arena, &pb__shape__descriptor);
    for (int i = 0; port->has_shape && i < port->shape.rank; i++) {
        Pb__Dimension *dim = gg_wire_new(arena, &pb__dimension__descriptor);
        dim->dim_value = port->shape.dim[i];
        dim->has_dim_value = dim->dim_value >= 0;
        dim->dim_param = dim->has_dim_value ? NULL : (char *)port->symbols[i];
        GG_PUSH(arena, tensor->shape->dim, tensor->shape->n_dim, dim);
    }
    if (port->is_sequence)
        type = container_of(arena, type, true);
    return port->is_optional ? container_of(arena, type, false) : type;
}

static Pb__ValueInfo *port_message(gg_arena *arena, const gg_port *port) {
    Pb__ValueInfo *message = gg_wire_new(arena, &pb__value_info__descriptor);
    message->name = (char *)port->name;
    message->type = type_message(arena, port);
    return message;
}

static ProtobufCBinaryData bytes_of(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static Pb__Attribute *attribute_message(gg_arena *arena, const gg_attribute *attribute) {
    Pb__Attribute *a = gg_wire_new(arena, &pb__attribute__descriptor);
    a->name = (char *)attribute->name;
    a->has_type = true;
    a->type = (int32_t)attribute->type;
    a->ref_attr_name = (char *)attribute->reference;
    if (attribute->reference)
        return a;
    switch (attribute->type) {
    case GG_FLOAT:
        a->has_f = true;
        a->f = attribute->floats[0];
        break;
    case GG_INT:
        a->has_i = true;
        a->i = attribute->ints[0];
        break;
    case GG_TEXT:
        a->has_s = true;
        a->s = bytes_of(attribute->texts[0]);
        break;
    case GG_SPARSE_TENSOR: // only Constant has one, and takes a dense one as `value`
        a->name = (char *)"value";
        a->type = GG_TENSOR;
        __attribute__((fallthrough));
    case GG_TENSOR:
        a->t = gg_wire_tensor(arena, NULL, attribute->tensor);
        break;
    case GG_GRAPH:
        a->g = graph_message(arena, attribute->graph);
        break;
    case GG_FLOAT_LIST:
        a->n_floats = (size_t)attribute->count;
        a->floats = (float *)attribute->floats;
        break;
    case GG_INT_LIST:
        a->n_ints = (size_t)attribute->count;
        a->ints = (int64_t *)attribute->ints;
        break;
    case GG_TEXT_LIST:
        for (int64_t i = 0; i < attribute->count; i++)
            GG_PUSH(arena, a->strings, a->n_strings, bytes_of(attribute->texts[i]));
        break;
    case GG_TYPE_PROTO:
        a->tp = type_message(arena, attribute->port);
        break;
    }
    return a;
}

static Pb__Node *node_message(gg_arena *arena, const gg_node *node) {
    Pb__Node *message = gg_wire_new(arena, &pb__node__descriptor);
    message->name = (char *)node->name;
    message->op_type = (char *)node->op_type;
    message->domain = node->domain[0] ? (char *)node->domain : NULL;
    message->overload = (char *)node->overload;
    message->n_input = (size_t)node->inputs.count;
    message->input = (char **)node->inputs.items;
    message->n_output = (size_t)node->outputs.count;
    message->output = (char **)node->outputs.items;
    for (int i = 0; i < node->attribute_count; i++)
        GG_PUSH(arena, message->attribute, message->n_attribute,
                attribute_message(arena, &node->attributes[i]));
    return message;
}

static Pb__Graph *graph_message(gg_arena *arena, const gg_graph *graph) {
    Pb__Graph *message = gg_wire_new(arena, &pb__graph__descriptor);
    message->name = (char *)(graph->name && graph->name[0] ? graph->name : "graph");
    for (int i = 0; i < graph->node_count; i++)
        GG_PUSH(arena, message->node, message->n_node, node_message(arena, &graph->nodes[i]));
    for (int i = 0; i < graph->input_count; i++)
        GG_PUSH(arena, message->input, message->n_input, port_message(arena, &graph->inputs[i]));
    for (int i = 0; i < graph->output_count; i++)
        GG_PUSH(arena, message->output, message->n_output, port_message(arena, &graph->outputs[i]));
    for (int i = 0; i < graph->initializer_count; i++)
        GG_PUSH(arena, message->initializer, message->n_initializer,
                gg_wire_tensor(arena, graph->initializers[i].name, graph->initializers[i].tensor));
    return message;
}

typedef struct {
    gg_arena *arena;
    Pb__Opset **items;
    size_t count;
} imports;

static void import_domain(imports *list, const char *domain, int opset) {
    size_t i = 0;
    while (i < list->count && !gg_equal(list->items[i]->domain, domain))
        i++;
    if (i == list->count)
        GG_PUSH(list->arena, list->items, list->count,
                gg_wire_new(list->arena, &pb__opset__descriptor));
    Pb__Opset *import = list->items[i];
    import->domain = (char *)domain;
    import->has_version = true;
    if (opset > import->version)
        import->version = opset;
}

static gg_status import_node(gg_node *node, void *list) {
    import_domain(list, node->domain, node->opset);
    return GG_OK;
}

static Pb__Function *function_message(gg_arena *arena, const gg_function *function) {
    Pb__Function *message = gg_wire_new(arena, &pb__function__descriptor);
    const gg_graph *body = &function->body;
    message->name = (char *)function->name;
    message->domain = (char *)function->domain;
    message->overload =
        function->overload && function->overload[0] ? (char *)function->overload : NULL;
    message->n_attribute = (size_t)function->attribute_names.count;
    message->attribute = (char **)function->attribute_names.items;
    for (int i = 0; i < function->default_count; i++)
        GG_PUSH(arena, message->attribute_proto, message->n_attribute_proto,
                attribute_message(arena, &function->defaults[i]));
    for (int i = 0; i < body->input_count; i++)
        GG_PUSH(arena, message->input, message->n_input, (char *)body->inputs[i].name);
    for (int i = 0; i < body->output_count; i++)
        GG_PUSH(arena, message->output, message->n_output, (char *)body->outputs[i].name);
    for (int i = 0; i < body->node_count; i++)
        GG_PUSH(arena, message->node, message->n_node, node_message(arena, &body->nodes[i]));
    imports own = {.arena = arena};
    gg_graph_visit(body, import_node, &own);
    message->opset_import = own.items;
    message->n_opset_import = own.count;
    return message;
}

// The version that came with the opset, and at least the first that has local functions.
static int64_t ir_version(int64_t opset) {
    return opset >= 28   ? 14
           : opset >= 25 ? 13
           : opset == 24 ? 12
           : opset == 23 ? 11
           : opset >= 21 ? 10
           : opset >= 19 ? 9
                         : 8;
}

// With no initializers in its graph.
static Pb__Model *model_message(gg_arena *arena, const gg_model *model, bool with_definitions) {
    Pb__Model *message = gg_wire_new(arena, &pb__model__descriptor);
    imports all = {.arena = arena};
    import_domain(&all, "", model->opset ? model->opset : 1);
    gg_graph_visit(&model->graph, import_node, &all);
    for (int i = 0; i < model->function_count; i++) {
        const gg_function *function = &model->functions[i];
        if (function->defined && !with_definitions)
            continue;
        gg_graph_visit(&function->body, import_node, &all);
        GG_PUSH(arena, message->functions, message->n_functions, function_message(arena, function));
    }
    message->producer_name = (char *)"gradgate";
    message->has_ir_version = true;
    message->ir_version = ir_version(all.items[0]->version);
    message->opset_import = all.items;
    message->n_opset_import = all.count;
    gg_graph graph = model->graph;
    graph.initializer_count = 0;
    message->graph = graph_message(arena, &graph);
    return message;
}

typedef struct {
    gg_arena *arena;
    const gg_graph *graph;
    Pb__Graph *message;
    const char *location;
} weights;

// Runtimes read small tensors, such as shapes, only from the model itself. `file` may be NULL.
static gg_status add_weights(FILE *file, const void *context) {
    enum { LARGEST_KEPT = 1024 };
    const weights *w = context;
    for (int i = 0; i < w->graph->initializer_count; i++) {
        const gg_initializer *it = &w->graph->initializers[i];
        GG_PUSH(w->arena, w->message->initializer, w->message->n_initializer,
                file && gg_wire_tensor_size(it->tensor) > LARGEST_KEPT
                    ? gg_wire_external_tensor(w->arena, it->name, it->tensor, w->location, file)
                    : gg_wire_tensor(w->arena, it->name, it->tensor));
    }
    return GG_OK;
}

// The weights go into the file `data`, unless that is NULL.
static gg_status serialize(gg_arena *arena, const gg_model *model, bool with_definitions,
                           const char *data, gg_bytes *bytes) {
    gg_arena scratch = {0};
    Pb__Model *message = model_message(&scratch, model, with_definitions);
    weights w = {&scratch, &model->graph, message->graph, data ? gg_path_name(data) : NULL};
    gg_status status = data ? gg_file_stream(data, add_weights, &w) : add_weights(NULL, &w);
    if (status == GG_OK)
        status = gg_wire_pack(arena, message, bytes);
    gg_arena_free(&scratch);
    return status;
}

gg_status gg_onnx_serialize_model(gg_arena *arena, const gg_model *model, bool with_definitions,
                                  gg_bytes *bytes) {
    return serialize(arena, model, with_definitions, NULL, bytes);
}

bool gg_onnx_needs_external_data(const gg_model *model) {
    size_t size = 0;
    for (int i = 0; i < model->graph.initializer_count; i++)
        size += gg_wire_tensor_size(model->graph.initializers[i].tensor);
    return size > (size_t)gg_limit_value(GG_LIMIT_INLINE);
}

gg_status gg_onnx_write_and_serialize(gg_arena *arena, const char *path, const gg_model *model,
                                      bool with_definitions, gg_bytes *bytes) {
    const char *data =
        gg_onnx_needs_external_data(model) ? gg_format(arena, "%s" GG_ONNX_DATA, path) : NULL;
    GG_TRY(serialize(arena, model, with_definitions, data, bytes));
    return gg_file_write(path, bytes->data, bytes->size);
}

gg_status gg_onnx_write_model(const char *path, const gg_model *model) {
    gg_arena arena = {0};
    gg_status status = gg_onnx_write_and_serialize(&arena, path, model, true, &(gg_bytes){0});
    gg_arena_free(&arena);
    return status;
}

gg_status gg_onnx_serialize_node(gg_arena *arena, const gg_node *node, gg_bytes *bytes) {
    return gg_wire_pack(arena, node_message(arena, node), bytes);
}
