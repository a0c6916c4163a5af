// Looking things up in graphs, and describing them.
#include "core/tensor/graph.h"

#include <inttypes.h>

const gg_attribute *gg_node_attribute(const gg_node *node, const char *name) {
    for (int i = 0; i < node->attribute_count; i++)
        if (gg_equal(node->attributes[i].name, name))
            return &node->attributes[i];
    return NULL;
}

const char *gg_attribute_type_name(gg_attribute_type type) {
    static const char *const names[] = {
        [GG_FLOAT] = "a float",
        [GG_INT] = "an integer",
        [GG_TEXT] = "a string",
        [GG_TENSOR] = "a tensor",
        [GG_GRAPH] = "a graph",
        [GG_FLOAT_LIST] = "a list of floats",
        [GG_INT_LIST] = "a list of integers",
        [GG_TEXT_LIST] = "a list of strings",
        [GG_SPARSE_TENSOR] = "a sparse tensor",
        [GG_TYPE_PROTO] = "a type",
    };
    return (unsigned)type < GG_COUNT(names) && names[type] ? names[type] : "of an unknown type";
}

gg_attribute gg_attribute_copy(gg_arena *arena, const gg_attribute *attribute) {
    gg_attribute copy = *attribute;
    if (copy.ints)
        copy.ints = gg_arena_copy(arena, copy.ints, copy.count, sizeof *copy.ints);
    if (copy.floats)
        copy.floats = gg_arena_copy(arena, copy.floats, copy.count, sizeof *copy.floats);
    if (copy.texts) {
        const char **texts = GG_NEW(arena, const char *, copy.count);
        for (int64_t i = 0; i < copy.count; i++)
            texts[i] = gg_format(arena, "%s", copy.texts[i]);
        copy.texts = texts;
    }
    gg_tensor_keep(arena, gg_tensor_retain(copy.tensor));
    return copy;
}

const char *gg_attribute_text(gg_arena *arena, const gg_attribute *attribute) {
    enum { MOST_SHOWN = 16 };
    if (attribute->tensor)
        return gg_type_text(arena, attribute->tensor->type, &attribute->tensor->shape);
    if (attribute->graph || attribute->port)
        return gg_attribute_type_name(attribute->type);
    gg_strings items = {0};
    for (int64_t i = 0; i < attribute->count && i <= MOST_SHOWN; i++)
        gg_strings_add(arena, &items,
                       i == MOST_SHOWN     ? "..."
                       : attribute->ints   ? gg_format(arena, "%" PRId64, attribute->ints[i])
                       : attribute->floats ? gg_format(arena, "%g", (double)attribute->floats[i])
                                           : attribute->texts[i]);
    const char *joined = gg_strings_join(arena, &items, ",");
    return attribute->type >= GG_FLOAT_LIST ? gg_format(arena, "[%s]", joined) : joined;
}

const char *gg_node_operator(gg_arena *arena, const gg_node *node) {
    return node->domain[0] ? gg_format(arena, "%s.%s", node->domain, node->op_type) : node->op_type;
}

bool gg_node_gives_any(const gg_node *node, const gg_map *names) {
    for (int i = 0; i < node->outputs.count; i++)
        if (gg_map_get(names, node->outputs.items[i]))
            return true;
    return false;
}

const gg_function *gg_model_function(const gg_model *model, const gg_node *node) {
    for (int i = 0; model && i < model->function_count; i++) {
        const gg_function *function = &model->functions[i];
        if (gg_equal(function->name, node->op_type) && gg_equal(function->domain, node->domain) &&
            (function->defined || gg_equal(function->overload ? function->overload : "",
                                           node->overload ? node->overload : "")))
            return function;
    }
    return NULL;
}

gg_tensor *gg_graph_initializer(const gg_graph *graph, const char *name) {
    for (int i = 0; i < graph->initializer_count; i++)
        if (gg_equal(graph->initializers[i].name, name))
            return graph->initializers[i].tensor;
    return NULL;
}

gg_port gg_port_of(const char *name, gg_dtype type, const gg_shape *shape) {
    return (gg_port){.name = name, .type = type, .has_shape = true, .shape = *shape};
}

gg_status gg_graph_visit(const gg_graph *graph, gg_node_visitor *visit, void *context) {
    for (int i = 0; i < graph->node_count; i++) {
        gg_node *node = &graph->nodes[i];
        GG_TRY(visit(node, context));
        for (int j = 0; j < node->attribute_count; j++)
            if (node->attributes[j].graph)
                GG_TRY(gg_graph_visit(node->attributes[j].graph, visit, context));
    }
    return GG_OK;
}

gg_status gg_model_visit(const gg_model *model, gg_node_visitor *visit, void *context) {
    GG_TRY(gg_graph_visit(&model->graph, visit, context));
    for (int i = 0; i < model->function_count; i++) {
        GG_TRY(gg_graph_visit(&model->functions[i].body, visit, context));
        if (model->functions[i].backward)
            GG_TRY(gg_graph_visit(model->functions[i].backward, visit, context));
    }
    return GG_OK;
}
