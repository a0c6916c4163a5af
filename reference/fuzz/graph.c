// The tensors and nodes of a case that is being drawn. Each node is traced as it is added, so the
// shape rules say whether it is valid, what it gives and what it costs.
#include "reference/fuzz/fuzz.h"

#include <string.h>

// In the time of one element that is judged. Those within an expansion are only computed.
static const double work_per_multiplication = 1.0 / 64, work_per_inner_element = 0.25,
                    work_per_operation = 8, work_per_written_value = 4;

void gg_fuzz_refuse(gg_fuzz *f, const char *why) {
    if (f->builder.status == GG_OK)
        gg_builder_fail(&f->builder, GG_FAIL(GG_INVALID, "%s", why));
}

static bool add_work(gg_fuzz *f, double work) {
    if (f->builder.status == GG_OK && (f->work += work) > f->most_work)
        gg_fuzz_refuse(f, "it costs too much");
    return f->builder.status == GG_OK;
}

bool gg_fuzz_spend(gg_fuzz *f, double multiplications) {
    return add_work(f, work_per_multiplication * multiplications);
}

// It may be too large for gg_shape_count. An empty tensor's other axes may be walked all the same.
static double volume_of(const gg_shape *shape) {
    double volume = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        volume *= shape->dim[axis] ? (double)shape->dim[axis] : 1;
    return volume;
}

static gg_fuzz_tensor *tensor_named(const gg_fuzz *f, const char *name) {
    for (int i = 0; i < f->tensors.count; i++)
        if (gg_equal(f->tensors.items[i]->name, name))
            return f->tensors.items[i];
    return NULL;
}

gg_fuzz_tensor *gg_fuzz_tensor_of(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                                  const gg_fills *fills) {
    const char *stem = f->step ? gg_format(f->arena, "%s%d", name, f->step) : name, *own = stem;
    for (int number = 2; tensor_named(f, own); number++)
        own = gg_format(f->arena, "%s_%d", stem, number);
    gg_fuzz_tensor *tensor = GG_NEW(f->arena, gg_fuzz_tensor, 1);
    *tensor = (gg_fuzz_tensor){
        .name = own, .role = name, .type = type, .shape = shape, .step = f->step, .fills = fills};
    GG_PUSH(f->arena, f->tensors.items, f->tensors.count, tensor);
    return tensor;
}

static gg_fuzz_tensor *hold(gg_fuzz *f, gg_fuzz_tensor *tensor, gg_dtype type, const void *values) {
    if (!add_work(f, work_per_written_value * volume_of(&tensor->shape)))
        return tensor;
    gg_builder_fail(&f->builder,
                    gg_tensor_create_in(f->arena, type, &tensor->shape, &tensor->values));
    if (f->builder.status == GG_OK && tensor->values->count)
        memcpy(tensor->values->elements, values,
               (size_t)tensor->values->count * sizeof(gg_element));
    return tensor;
}

gg_fuzz_tensor *gg_fuzz_hold_ints(gg_fuzz *f, gg_fuzz_tensor *tensor, const int64_t *values) {
    return hold(f, tensor, GG_INT64, values);
}

gg_fuzz_tensor *gg_fuzz_hold_floats(gg_fuzz *f, gg_fuzz_tensor *tensor, const double *values) {
    return hold(f, tensor, GG_FLOAT64, values);
}

// Zeros stand in for a fill.
static gg_status enter_input(gg_fuzz *f, gg_fuzz_tensor *input) {
    gg_tensor *tensor;
    GG_TRY(gg_shape_check(&input->shape));
    if (!add_work(f, volume_of(&input->shape)))
        return f->builder.status;
    if (input->values) {
        gg_tensor *view;
        GG_TRY(gg_tensor_view(input->values, input->values->type, &input->shape, &view));
        GG_TRY(gg_tensor_convert(gg_tensor_keep(f->arena, view), input->type, &tensor));
        input->values = tensor;
    } else {
        GG_TRY(gg_tensor_create(input->type, &input->shape, &tensor));
    }
    input->value = gg_given(&f->builder, input->name, gg_tensor_keep(f->arena, tensor));
    gg_map_put(f->arena, &f->scope.values, input->name, input->value);
    return GG_OK;
}

static gg_status trace(gg_fuzz *f, const gg_fuzz_node *added) {
    const gg_program *program = f->builder.program;
    gg_value **inputs = GG_NEW(f->arena, gg_value *, added->inputs.count);
    gg_value **outputs = GG_NEW(f->arena, gg_value *, added->outputs.count);
    for (int i = 0; i < added->inputs.count; i++) {
        gg_fuzz_tensor *input = added->inputs.items[i];
        if (input && !input->value)
            GG_TRY(enter_input(f, input));
        inputs[i] = input ? input->value : NULL;
    }
    int first = program->value_count;
    GG_TRY(gg_apply(&f->builder, gg_arena_copy(f->arena, &added->node, 1, sizeof added->node),
                    &f->scope, inputs, outputs));
    for (int i = first; i < program->value_count; i++)
        add_work(f, work_per_operation +
                        work_per_inner_element * volume_of(&program->values[i]->shape));
    for (int i = 0; i < added->outputs.count; i++) {
        gg_fuzz_tensor *output = added->outputs.items[i];
        add_work(f, (1 - work_per_inner_element) * volume_of(&outputs[i]->shape));
        output->value = outputs[i];
        output->type = outputs[i]->type;
        output->shape = outputs[i]->shape;
        gg_map_put(f->arena, &f->scope.values, output->name, outputs[i]);
    }
    return GG_OK;
}

static void add_captured(gg_fuzz *f, const gg_graph *graph, gg_fuzz_tensors *inputs) {
    for (int i = 0; graph && i < graph->node_count; i++)
        for (int k = 0; k < graph->nodes[i].inputs.count; k++) {
            gg_fuzz_tensor *outer = tensor_named(f, graph->nodes[i].inputs.items[k]);
            if (outer)
                GG_PUSH(f->arena, inputs->items, inputs->count, outer);
        }
}

gg_fuzz_tensors gg_fuzz_add(gg_fuzz *f, gg_node node, gg_fuzz_tensors inputs, int output_count) {
    gg_arena *arena = f->arena;
    while (inputs.count && !inputs.items[inputs.count - 1])
        inputs.count--;
    gg_fuzz_node added = {.node = node, .step = f->step};
    added.node.name = node.op_type;
    for (int i = 0; i < inputs.count; i++) {
        GG_PUSH(arena, added.inputs.items, added.inputs.count, inputs.items[i]);
        gg_strings_add(arena, &added.node.inputs, inputs.items[i] ? inputs.items[i]->name : "");
    }
    for (int i = 0; i < node.attribute_count; i++)
        add_captured(f, node.attributes[i].graph, &added.inputs);
    for (int i = 0; i < output_count; i++) {
        gg_fuzz_tensor *output = gg_fuzz_tensor_of(f, "y", f->real, GG_SHAPE(1, 1, 1, 1), NULL);
        output->is_result = true;
        GG_PUSH(arena, added.outputs.items, added.outputs.count, output);
        gg_strings_add(arena, &added.node.outputs, output->name);
    }
    GG_PUSH(arena, f->nodes, f->node_count, added);
    if (f->builder.status == GG_OK)
        gg_builder_fail(&f->builder, trace(f, &added));
    return added.outputs;
}

gg_fuzz_tensor *gg_fuzz_emit(gg_fuzz *f, const char *op_type, gg_fuzz_tensors inputs,
                             gg_attributes attributes) {
    gg_node node = {.domain = "", .op_type = op_type, .opset = f->opset};
    for (int i = 0; i < attributes.count; i++)
        if (attributes.items[i].name)
            GG_PUSH(f->arena, node.attributes, node.attribute_count,
                    gg_attribute_copy(f->arena, &attributes.items[i]));
    return gg_fuzz_add(f, node, inputs, 1).items[0];
}

static gg_strings words_of(gg_arena *arena, const char *text) {
    gg_strings words = {0};
    for (char *rest = gg_text_copy(arena, text), *word; (word = strsep(&rest, " "));)
        if (word[0])
            gg_strings_add(arena, &words, word);
    return words;
}

static void add_ports(gg_arena *arena, const char *text, gg_port **ports, int *count) {
    gg_strings names = words_of(arena, text);
    for (int i = 0; i < names.count; i++)
        GG_PUSH(arena, *ports, *count, (gg_port){.name = names.items[i]});
}

gg_attribute gg_fuzz_subgraph(gg_fuzz *f, const char *name, const char *inputs, const char *outputs,
                              const char *nodes) {
    gg_arena *arena = f->arena;
    gg_graph *graph = GG_NEW(arena, gg_graph, 1);
    add_ports(arena, inputs, &graph->inputs, &graph->input_count);
    add_ports(arena, outputs, &graph->outputs, &graph->output_count);
    for (char *rest = gg_text_copy(arena, nodes), *line; (line = strsep(&rest, ";"));) {
        gg_node node = {.domain = "", .opset = f->opset};
        node.outputs = words_of(arena, strsep(&line, "="));
        gg_strings call = words_of(arena, line);
        node.name = node.op_type = call.items[0];
        node.inputs = (gg_strings){call.items + 1, call.count - 1};
        GG_PUSH(arena, graph->nodes, graph->node_count, node);
    }
    return (gg_attribute){.name = name, .type = GG_GRAPH, .count = 1, .graph = graph};
}
