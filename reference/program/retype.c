// Retyping: find the values that must keep their type, then change all others.
#include "reference/program/retype.h"

#include "core/base/map.h"
#include "reference/program/builder.h"

typedef struct {
    gg_arena *arena;
    gg_dtype from, to;
    gg_map data; // values that depend on the elements of a graph's input
    gg_map kept;
} retyping;

gg_dtype gg_model_type(const gg_model *model) {
    const gg_graph *graph = &model->graph;
    for (int i = 0; i < graph->input_count; i++)
        if (gg_is_real(graph->inputs[i].type))
            return graph->inputs[i].type;
    const gg_tensor *largest = NULL;
    for (int i = 0; i < graph->initializer_count; i++) {
        const gg_tensor *tensor = graph->initializers[i].tensor;
        if (gg_is_real(tensor->type) && (!largest || tensor->count > largest->count))
            largest = tensor;
    }
    return largest ? largest->type : GG_FLOAT32;
}

static unsigned kind_of_input(const gg_node *node, int index) {
    const gg_op *op;
    int version;
    const gg_formal *formal =
        gg_op_resolve(node, &op, &version) == GG_OK ? gg_op_formal(op, version, index) : NULL;
    return formal ? formal->kind : GG_ANY;
}

static gg_status mark_data(gg_node *node, void *context) {
    retyping *r = context;
    bool is_data = false;
    for (int i = 0; i < node->inputs.count; i++)
        is_data |=
            gg_map_get(&r->data, node->inputs.items[i]) && !(kind_of_input(node, i) & GG_UNREAD);
    for (int i = 0; i < node->attribute_count; i++) {
        const gg_graph *inner = node->attributes[i].graph;
        is_data |= inner != NULL;
        for (int j = 0; inner && j < inner->input_count; j++)
            gg_map_put(r->arena, &r->data, inner->inputs[j].name, r);
    }
    for (int i = 0; is_data && i < node->outputs.count; i++)
        gg_map_put(r->arena, &r->data, node->outputs.items[i], r);
    return GG_OK;
}

static void mark_kept(retyping *r, const gg_graph *graph) {
    for (int k = graph->node_count - 1; k >= 0; k--) {
        const gg_node *node = &graph->nodes[k];
        for (int i = 0; i < node->attribute_count; i++)
            if (node->attributes[i].graph)
                mark_kept(r, node->attributes[i].graph);
        for (int i = 0; i < node->inputs.count; i++) {
            const char *name = node->inputs.items[i];
            unsigned kind = kind_of_input(node, i), class = kind & GG_CLASS_MASK;
            bool sizes = (kind & GG_SHAPING && class != GG_T) ||
                         (gg_node_gives_any(node, &r->kept) && !(kind & GG_UNREAD));
            if (name[0] && (class == GG_SINGLE || (sizes && !gg_map_get(&r->data, name))))
                gg_map_put(r->arena, &r->kept, name, r);
        }
    }
}

static gg_status retype_tensor(retyping *r, gg_tensor **tensor) {
    if (!*tensor || (*tensor)->type != r->from)
        return GG_OK;
    GG_TRY(gg_tensor_convert(*tensor, r->to, tensor));
    gg_tensor_keep(r->arena, *tensor);
    return GG_OK;
}

static gg_status retype_weights(retyping *r, gg_tensor **tensor) {
    if ((*tensor)->type != r->from)
        return GG_OK;
    gg_tensor *wide;
    GG_TRY(gg_tensor_convert(*tensor, r->to, &wide));
    gg_status status = gg_tensor_stored(wide, tensor);
    gg_tensor_release(wide);
    GG_TRY(status);
    gg_tensor_keep(r->arena, *tensor);
    return GG_OK;
}

static void retype_ports(const retyping *r, gg_port *ports, int count) {
    for (int i = 0; i < count; i++)
        if (ports[i].type == r->from && !gg_map_get(&r->kept, ports[i].name))
            ports[i].type = r->to;
}

static void set_attribute(gg_arena *arena, gg_node *node, const gg_attribute *attribute) {
    gg_attribute *present = (gg_attribute *)gg_node_attribute(node, attribute->name);
    if (present)
        *present = gg_attribute_copy(arena, attribute);
    else
        GG_PUSH(arena, node->attributes, node->attribute_count,
                gg_attribute_copy(arena, attribute));
}

// Constant's value_float and value_floats, and ConstantOfShape's default, can only be float32.
static gg_status spell_out_constant(retyping *r, gg_node *node) {
    gg_attribute *written = node->attribute_count ? node->attributes : NULL;
    bool implied = gg_equal(node->op_type, "ConstantOfShape") && !written;
    if (!implied && !(gg_equal(node->op_type, "Constant") && written && written->floats))
        return GG_OK;
    gg_attribute value = {"value", GG_TENSOR, 1};
    gg_shape shape = implied                     ? GG_SHAPE(1)
                     : written->type == GG_FLOAT ? GG_SCALAR_SHAPE
                                                 : GG_SHAPE(written->count);
    GG_TRY(gg_tensor_create_in(r->arena, GG_FLOAT32, &shape, &value.tensor));
    for (int64_t i = 0; written && i < written->count; i++)
        value.tensor->real[i] = written->floats[i];
    if (written)
        *written = value;
    else
        set_attribute(r->arena, node, &value);
    return GG_OK;
}

static gg_status retype_graph(retyping *r, gg_graph *graph);

static gg_status retype_node(retyping *r, gg_node *node) {
    static const char *const type_attributes[] = {"to", "dtype", "output_dtype", "output_datatype"};
    const gg_op *op;
    int version;
    bool known = gg_op_resolve(node, &op, &version) == GG_OK;
    if (known)
        GG_TRY(spell_out_constant(r, node));
    for (int i = 0; known && i < GG_COUNT(type_attributes); i++) {
        const gg_attribute_spec *spec = gg_op_attribute(op, version, type_attributes[i]);
        const gg_attribute *given = gg_node_attribute(node, type_attributes[i]);
        if (spec && (given ? given->type == GG_INT && given->ints && given->ints[0] == r->from
                           : spec->fallback == r->from))
            set_attribute(r->arena, node, &GG_AN_INT(type_attributes[i], r->to));
    }
    for (int i = 0; i < node->attribute_count; i++) {
        GG_TRY(retype_tensor(r, &node->attributes[i].tensor));
        if (node->attributes[i].graph)
            GG_TRY(retype_graph(r, node->attributes[i].graph));
    }
    return GG_OK;
}

static gg_status retype_graph(retyping *r, gg_graph *graph) {
    retype_ports(r, graph->inputs, graph->input_count);
    retype_ports(r, graph->outputs, graph->output_count);
    for (int i = 0; i < graph->initializer_count; i++)
        if (!gg_map_get(&r->kept, graph->initializers[i].name))
            GG_TRY(retype_weights(r, &graph->initializers[i].tensor));
    for (int i = 0; i < graph->node_count; i++)
        if (!gg_node_gives_any(&graph->nodes[i], &r->kept))
            GG_TRY(retype_node(r, &graph->nodes[i]));
    return GG_OK;
}

static gg_status retype_whole(retyping r, gg_graph *graph) {
    for (int i = 0; i < graph->input_count; i++)
        gg_map_put(r.arena, &r.data, graph->inputs[i].name, graph);
    gg_graph_visit(graph, mark_data, &r);
    mark_kept(&r, graph);
    return retype_graph(&r, graph);
}

gg_status gg_retype(gg_arena *arena, gg_model *model, gg_dtype from, gg_dtype to) {
    retyping blank = {.arena = arena, .from = from, .to = to};
    for (int i = 0; i < model->function_count; i++) {
        GG_TRY(retype_whole(blank, &model->functions[i].body));
        if (model->functions[i].backward)
            GG_TRY(retype_whole(blank, model->functions[i].backward));
    }
    return retype_whole(blank, &model->graph);
}
