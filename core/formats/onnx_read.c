// ModelProto to gg_model.
#include "core/formats/onnx_wire.h"

#include "core/base/limit.h"
#include "core/base/map.h"

typedef struct {
    gg_arena *arena;
    const char *path;
    Pb__Opset **imports;
    size_t import_count;
    int depth;
    gg_wire_store *store;
} reader;

static gg_status read_graph(reader *r, const Pb__Graph *message, gg_graph *graph);

static const char *text_of(reader *r, const char *text) {
    return gg_format(r->arena, "%s", text ? text : "");
}

static const char *domain_of(const char *domain) {
    return !domain || gg_equal(domain, "ai.onnx") ? "" : domain;
}

static gg_strings strings_of(reader *r, char **texts, size_t count) {
    gg_strings list = {0};
    for (size_t i = 0; i < count; i++)
        gg_strings_add(r->arena, &list, text_of(r, texts[i]));
    return list;
}

// 0 if the domain is not imported.
static int imported_opset(const reader *r, const char *domain) {
    int64_t version = 0;
    for (size_t i = 0; i < r->import_count; i++)
        if (gg_equal(domain_of(r->imports[i]->domain), domain) && r->imports[i]->version > version)
            version = r->imports[i]->version;
    return version > INT32_MAX ? INT32_MAX : (int)version;
}

static gg_status read_type(reader *r, const Pb__Type *type, gg_port *port) {
    if (type && type->optional_type) {
        port->is_optional = true;
        type = type->optional_type->elem_type;
    }
    if (type && type->sequence_type) {
        port->is_sequence = true;
        type = type->sequence_type->elem_type;
    }
    GG_REQUIRE(!type || !(type->has_map_type || type->sequence_type || type->optional_type),
               "maps and nested sequences are out of scope");
    const Pb__TensorType *tensor = type ? type->tensor_type : NULL;
    if (!tensor)
        return GG_OK;
    port->type = (gg_dtype)tensor->elem_type;
    GG_REQUIRE(!tensor->elem_type || gg_dtype_supported(tensor->elem_type),
               "the element type %s (%d) is out of scope", gg_dtype_name(port->type),
               tensor->elem_type);
    port->has_shape = tensor->shape;
    for (size_t i = 0; tensor->shape && i < tensor->shape->n_dim; i++) {
        const Pb__Dimension *dim = tensor->shape->dim[i];
        bool fixed = dim->has_dim_value && dim->dim_value >= 0;
        GG_TRY(gg_shape_append(&port->shape, fixed ? dim->dim_value : -1));
        if (!fixed && dim->dim_param && dim->dim_param[0] && !gg_equal(dim->dim_param, "?"))
            port->symbols[i] = text_of(r, dim->dim_param);
    }
    return GG_OK;
}

// The oldest files do not state an attribute's type.
static gg_attribute_type attribute_type(const Pb__Attribute *a) {
    return a->type        ? (gg_attribute_type)a->type
           : a->has_f     ? GG_FLOAT
           : a->has_i     ? GG_INT
           : a->has_s     ? GG_TEXT
           : a->t         ? GG_TENSOR
           : a->g         ? GG_GRAPH
           : a->n_floats  ? GG_FLOAT_LIST
           : a->n_strings ? GG_TEXT_LIST
                          : GG_INT_LIST;
}

static const char *const *texts_of(reader *r, const ProtobufCBinaryData *items, int64_t count) {
    const char **texts = GG_NEW(r->arena, const char *, count);
    for (int64_t i = 0; i < count; i++)
        texts[i] = gg_format(r->arena, "%.*s", (int)items[i].len,
                             items[i].len ? (const char *)items[i].data : "");
    return texts;
}

static gg_status read_attribute(reader *r, const Pb__Attribute *a, gg_attribute *out) {
    *out = (gg_attribute){.name = text_of(r, a->name), .type = attribute_type(a), .count = 1};
    if (a->ref_attr_name && a->ref_attr_name[0]) {
        out->reference = text_of(r, a->ref_attr_name);
        out->count = 0;
        return GG_OK;
    }
    bool list = out->type >= GG_FLOAT_LIST;
    switch (out->type) {
    case GG_FLOAT:
    case GG_FLOAT_LIST:
        out->count = list ? (int64_t)a->n_floats : 1;
        out->floats = gg_arena_copy(r->arena, list ? a->floats : &a->f, out->count, sizeof(float));
        return GG_OK;
    case GG_INT:
    case GG_INT_LIST:
        out->count = list ? (int64_t)a->n_ints : 1;
        out->ints = gg_arena_copy(r->arena, list ? a->ints : &a->i, out->count, sizeof(int64_t));
        return GG_OK;
    case GG_TEXT:
    case GG_TEXT_LIST:
        out->count = list ? (int64_t)a->n_strings : 1;
        out->texts = texts_of(r, list ? a->strings : &a->s, out->count);
        return GG_OK;
    case GG_TENSOR:
        return gg_wire_read_tensor(r->arena, r->path, a->t, &out->tensor);
    case GG_SPARSE_TENSOR:
        return gg_wire_read_sparse(r->arena, r->path, a->sparse_tensor, &out->tensor);
    case GG_GRAPH:
        out->graph = GG_NEW(r->arena, gg_graph, 1);
        return read_graph(r, a->g, out->graph);
    case GG_TYPE_PROTO:
        out->port = GG_NEW(r->arena, gg_port, 1);
        return read_type(r, a->tp, (gg_port *)out->port);
    }
    return GG_FAIL(GG_INVALID, "attributes of type %d are out of scope", a->type);
}

static gg_status read_attributes(reader *r, Pb__Attribute **messages, size_t count,
                                 gg_attribute **attributes, int *read) {
    for (size_t i = 0; i < count; i++) {
        gg_attribute attribute;
        gg_status status = read_attribute(r, messages[i], &attribute);
        if (status != GG_OK && !attribute.graph) // a subgraph's node says where it is itself
            gg_error_prefix("attribute '%s'", attribute.name);
        GG_TRY(status);
        GG_REQUIRE(
            !gg_node_attribute(&(gg_node){.attributes = *attributes, .attribute_count = *read},
                               attribute.name),
            "attribute '%s' is given twice", attribute.name);
        GG_PUSH(r->arena, *attributes, *read, attribute);
    }
    return GG_OK;
}

static gg_status read_node(reader *r, const Pb__Node *message, size_t index, gg_node *node) {
    *node = (gg_node){
        .name = text_of(r, message->name),
        .domain = text_of(r, domain_of(message->domain)),
        .op_type = text_of(r, message->op_type),
        .overload =
            message->overload && message->overload[0] ? text_of(r, message->overload) : NULL,
        .inputs = strings_of(r, message->input, message->n_input),
        .outputs = strings_of(r, message->output, message->n_output),
    };
    if (!node->name[0])
        node->name = gg_format(r->arena, "%s#%zu", node->op_type, index);
    node->opset = imported_opset(r, node->domain);
    GG_REQUIRE(node->opset, "node '%s': no opset is imported for its domain '%s'", node->name,
               node->domain[0] ? node->domain : "ai.onnx");
    GG_TRY_AT(read_attributes(r, message->attribute, message->n_attribute, &node->attributes,
                              &node->attribute_count),
              "node '%s'", node->name);
    return GG_OK;
}

static gg_status read_nodes(reader *r, Pb__Node **messages, size_t count, gg_graph *graph) {
    GG_TRY(gg_limit_check(GG_LIMIT_NODES, (double)count));
    for (size_t i = 0; i < count; i++) {
        gg_node node;
        GG_TRY(read_node(r, messages[i], i, &node));
        GG_PUSH(r->arena, graph->nodes, graph->node_count, node);
    }
    return gg_graph_sort(graph);
}

// External data can be of any size.
static gg_status check_room(const Pb__Graph *message) {
    double bytes = 0;
    for (size_t i = 0; i < message->n_initializer; i++) {
        gg_shape shape;
        const Pb__Tensor *tensor = message->initializer[i];
        if (tensor->n_external_data &&
            gg_shape_from(tensor->dims, (int64_t)tensor->n_dims, &shape) == GG_OK)
            bytes += gg_tensor_bytes((gg_dtype)tensor->data_type, gg_shape_count(&shape));
    }
    GG_TRY_AT(gg_limit_check(GG_LIMIT_MEMORY, bytes), "its external data alone needs %.3g GiB",
              bytes / 0x1p30);
    return GG_OK;
}

static gg_status read_initializers(reader *r, const Pb__Graph *message, gg_graph *graph) {
    gg_initializer made;
    GG_TRY(check_room(message));
    for (size_t i = 0; i < message->n_initializer; i++) {
        made.name = text_of(r, message->initializer[i]->name);
        GG_TRY(gg_wire_read_weights(r->arena, r->store, r->path, message->initializer[i],
                                    &made.tensor));
        GG_PUSH(r->arena, graph->initializers, graph->initializer_count, made);
    }
    for (size_t i = 0; i < message->n_sparse_initializer; i++) {
        const Pb__SparseTensor *sparse = message->sparse_initializer[i];
        GG_TRY(gg_wire_read_sparse(r->arena, r->path, sparse, &made.tensor));
        made.name = text_of(r, sparse->values->name);
        GG_PUSH(r->arena, graph->initializers, graph->initializer_count, made);
    }
    return GG_OK;
}

static gg_status read_ports(reader *r, Pb__ValueInfo **messages, size_t count, const gg_map *skip,
                            gg_port **ports, int *read) {
    for (size_t i = 0; i < count; i++) {
        gg_port port = {.name = text_of(r, messages[i]->name)};
        GG_TRY_AT(read_type(r, messages[i]->type, &port), "value '%s'", port.name);
        if (!gg_map_get(skip, port.name))
            GG_PUSH(r->arena, *ports, *read, port);
    }
    return GG_OK;
}

static gg_status read_graph(reader *r, const Pb__Graph *message, gg_graph *graph) {
    GG_REQUIRE(message, "there is no graph: this is not an ONNX model, or it is cut short");
    GG_TRY(gg_limit_check(GG_LIMIT_NESTING, ++r->depth));
    graph->name = text_of(r, message->name);
    GG_TRY(read_initializers(r, message, graph));
    gg_map initialized = {0};
    for (int i = 0; i < graph->initializer_count; i++)
        gg_map_put(r->arena, &initialized, graph->initializers[i].name, graph);
    GG_TRY(read_ports(r, message->input, message->n_input, &initialized, &graph->inputs,
                      &graph->input_count));
    GG_TRY(read_ports(r, message->output, message->n_output, &(gg_map){0}, &graph->outputs,
                      &graph->output_count));
    GG_TRY(read_nodes(r, message->node, message->n_node, graph));
    r->depth--;
    return GG_OK;
}

static gg_status read_function(reader outer, const Pb__Function *message, gg_function *function) {
    reader *r = &outer;
    if (message->n_opset_import) {
        r->imports = message->opset_import;
        r->import_count = message->n_opset_import;
    }
    *function = (gg_function){
        .domain = text_of(r, domain_of(message->domain)),
        .name = text_of(r, message->name),
        .overload = text_of(r, message->overload),
        .attribute_names = strings_of(r, message->attribute, message->n_attribute),
    };
    gg_graph *body = &function->body;
    for (size_t i = 0; i < message->n_input; i++)
        GG_PUSH(r->arena, body->inputs, body->input_count,
                (gg_port){.name = text_of(r, message->input[i])});
    for (size_t i = 0; i < message->n_output; i++)
        GG_PUSH(r->arena, body->outputs, body->output_count,
                (gg_port){.name = text_of(r, message->output[i])});
    GG_TRY(read_attributes(r, message->attribute_proto, message->n_attribute_proto,
                           &function->defaults, &function->default_count));
    return read_nodes(r, message->node, message->n_node, body);
}

static gg_status read_into_store(reader *r, gg_bytes bytes, gg_model *model) {
    gg_arena *scratch = r->store->owner->store;
    Pb__Model *message;
    GG_TRY(gg_wire_unpack_model(scratch, bytes, &message));
    r->imports = message->opset_import;
    r->import_count = message->n_opset_import;
    // Imports came with IR 3. Before it there was one opset.
    if (!r->import_count && message->ir_version >= 1 && message->ir_version < 3) {
        GG_PUSH(scratch, r->imports, r->import_count, gg_wire_new(scratch, &pb__opset__descriptor));
        r->imports[0]->version = 1;
    }
    GG_REQUIRE(r->import_count || !message->graph, "the model imports no opset");
    *model = (gg_model){.opset = imported_opset(r, "")};
    GG_TRY(read_graph(r, message->graph, &model->graph));
    for (size_t i = 0; i < message->n_functions; i++) {
        gg_function function;
        GG_TRY_AT(read_function(*r, message->functions[i], &function), "function '%s'",
                  function.name);
        gg_node use = {
            .domain = function.domain, .op_type = function.name, .overload = function.overload};
        GG_REQUIRE(!gg_model_function(model, &use), "function '%s' is defined twice",
                   function.name);
        GG_PUSH(r->arena, model->functions, model->function_count, function);
    }
    return GG_OK;
}

// From the file, or else from a copy of the bytes.
static gg_status read_model(reader *r, gg_bytes bytes, gg_model *model) {
    gg_arena *store = r->store->owner->store;
    if (!r->path) {
        bytes.data = gg_arena_copy(store, bytes.data, (int64_t)bytes.size, 1);
        return read_into_store(r, bytes, model);
    }
    GG_TRY(gg_file_read(store, r->path, &bytes));
    GG_TRY_AT(read_into_store(r, bytes, model), "%s", r->path);
    return GG_OK;
}

// The store lasts as long as any of the model's weights.
static gg_status read_with_store(gg_arena *arena, const char *path, gg_bytes bytes,
                                 gg_model *model) {
    gg_wire_store store = {0};
    GG_TRY(gg_tensor_create_store(&store.owner));
    gg_arena *holder = gg_arena_child(arena);
    gg_tensor_keep(holder, store.owner);
    gg_status status =
        read_model(&(reader){.arena = arena, .path = path, .store = &store}, bytes, model);
    gg_arena_free(holder);
    return status;
}

gg_status gg_onnx_read_model(gg_arena *arena, const char *path, gg_model *model) {
    return read_with_store(arena, path, (gg_bytes){0}, model);
}

gg_status gg_onnx_parse_model(gg_arena *arena, gg_bytes bytes, gg_model *model) {
    return read_with_store(arena, NULL, bytes, model);
}

gg_status gg_onnx_parse_node(gg_arena *arena, gg_bytes bytes, int opset, gg_node *node) {
    Pb__Node *message;
    GG_TRY(gg_wire_unpack(arena, &pb__node__descriptor, bytes, &message));
    Pb__Opset import = {.domain = message->domain, .version = opset}, *imports = &import;
    return read_node(&(reader){arena, NULL, &imports, 1, 0}, message, 0, node);
}
