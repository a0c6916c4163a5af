// Shapes and valid data for the inputs of a model, where the case does not give them.
#include "harness/cases/problem.h"

#include "reference/op.h"

#include <inttypes.h>
#include <string.h>

static const char *symbol_of(gg_arena *arena, const gg_port *port, int axis) {
    return port->symbols[axis] ? port->symbols[axis] : gg_format(arena, "%s.%d", port->name, axis);
}

static int64_t size_for(const gg_port *port, int axis, const char *symbol) {
    if (strcasestr(symbol, "batch") || (axis == 0 && port->shape.rank > 1))
        return 2;
    if (strcasestr(symbol, "channel"))
        return 3;
    return strcasestr(symbol, "height") || strcasestr(symbol, "width") ? 32 : 8;
}

// A file or an explicit shape sets the symbolic dimensions that are still open.
static gg_status learn_dims(gg_problem *problem, const gg_port *port, gg_source *source) {
    GG_TRY(gg_source_fit_rows(problem->arena, source, &port->shape));
    for (int axis = 0;
         source->has_shape && port->shape.rank == source->shape.rank && axis < port->shape.rank;
         axis++) {
        const char *symbol = symbol_of(problem->arena, port, axis);
        if (port->shape.dim[axis] < 0 && !gg_dims_find(&problem->dims, symbol))
            gg_dims_set(problem->arena, &problem->dims, symbol, source->shape.dim[axis]);
    }
    return port->type ? gg_source_set_type(source, port->type) : GG_OK;
}

static gg_status settle_shape(gg_problem *problem, const gg_port *port, gg_source *source,
                              gg_strings *picked) {
    gg_arena *arena = problem->arena;
    GG_REQUIRE(source->type && (port->has_shape || source->has_shape),
               "%s: the model declares no %s for its input '%s'; give it one in a YAML case",
               source->place, source->type ? "shape" : "type", port->name);
    if (!port->has_shape)
        return GG_OK;
    gg_shape shape = port->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.dim[axis] >= 0)
            continue;
        const char *symbol = symbol_of(arena, port, axis);
        if (!gg_dims_find(&problem->dims, symbol)) {
            gg_dims_set(arena, &problem->dims, symbol, size_for(port, axis, symbol));
            gg_strings_add(arena, picked,
                           gg_format(arena, "%s=%" PRId64, symbol, size_for(port, axis, symbol)));
        }
        shape.dim[axis] = gg_dims_find(&problem->dims, symbol)->size;
    }
    GG_TRY_AT(gg_shape_check(&shape), "%s: input '%s'", source->place, port->name);
    return gg_source_set_shape(arena, source, &shape);
}

// The rows of the smallest table that is indexed by this input, or by a rearrangement of it; 0 if
// there is none.
static int64_t table_rows(gg_arena *arena, const gg_graph *graph, const char *input) {
    gg_strings same = {0};
    gg_strings_add(arena, &same, input);
    int64_t rows = 0;
    for (const gg_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        const gg_op *op = gg_op_named(node->domain, node->op_type);
        if (!op || !node->inputs.count || !node->outputs.count)
            continue;
        if (gg_strings_have(&same, node->inputs.items[0]) &&
            (op->flags & GG_OP_RELABEL ||
             strstr(" Cast Slice Expand Transpose Gather ", gg_format(arena, " %s ", op->name))))
            gg_strings_add(arena, &same, node->outputs.items[0]);
        const gg_tensor *table = gg_graph_initializer(graph, node->inputs.items[0]);
        const gg_attribute *axis = gg_node_attribute(node, "axis");
        int along;
        if (gg_equal(op->name, "Gather") && node->inputs.count == 2 && table &&
            gg_strings_have(&same, node->inputs.items[1]) &&
            gg_axis(axis && axis->ints && axis->count ? axis->ints[0] : 0, table->shape.rank,
                    &along) == GG_OK &&
            (!rows || table->shape.dim[along] < rows))
            rows = table->shape.dim[along];
    }
    return rows;
}

static void choose_fill(gg_problem *problem, gg_source *source, gg_strings *picked) {
    gg_arena *arena = problem->arena;
    bool is_mask = strcasestr(source->name, "mask");
    bool is_integer = !gg_is_floating(source->type) && source->type != GG_BOOL;
    if (source->fill != GG_FILL_DEFAULT || !(is_mask || is_integer))
        return;
    int64_t rows = table_rows(arena, &problem->model.graph, source->name);
    source->fill = is_mask                                ? GG_FILL_MASK
                   : strcasestr(source->name, "position") ? GG_FILL_POSITIONS
                                                          : GG_FILL_INTEGERS;
    source->highest = rows ? rows - 1 : source->fill == GG_FILL_POSITIONS ? INT64_MAX : 1;
    gg_strings_add(
        arena, picked,
        is_mask ? gg_format(arena, "%s: ones, then zeros", source->name)
        : source->fill == GG_FILL_POSITIONS
            ? gg_format(arena, "%s: 0, 1, 2 and so on", source->name)
            : gg_format(arena, "%s: integers from 0 to %" PRId64, source->name, source->highest));
}

static gg_status read_sources(gg_problem *problem, const gg_yaml *inputs) {
    const gg_graph *graph = &problem->model.graph;
    GG_TRY(gg_yaml_map(inputs, "inputs"));
    problem->sources = GG_NEW(problem->arena, gg_source, graph->input_count);
    for (int i = 0; i < graph->input_count; i++)
        problem->sources[i] =
            (gg_source){.name = graph->inputs[i].name, .place = problem->origin->place};
    for (int k = 0; inputs && k < inputs->count; k++) {
        const char *name = inputs->keys[k]->text;
        gg_suggestion nearest = {.word = name};
        int i = 0;
        for (; i < graph->input_count && !gg_equal(graph->inputs[i].name, name); i++)
            gg_suggestion_offer(&nearest, graph->inputs[i].name);
        GG_YAML_REQUIRE(inputs->keys[k], i < graph->input_count, "the model has no input '%s'%s",
                        name, gg_suggestion_text(&nearest));
        GG_TRY(gg_source_read(problem->arena, inputs->items[k], name, &problem->dims,
                              &problem->sources[i]));
    }
    return GG_OK;
}

gg_status gg_problem_complete_inputs(gg_problem *problem, const gg_yaml *inputs) {
    gg_graph *graph = &problem->model.graph;
    gg_strings picked = {0};
    GG_TRY(read_sources(problem, inputs));
    for (int i = 0; i < graph->input_count; i++)
        GG_TRY(learn_dims(problem, &graph->inputs[i], &problem->sources[i]));
    for (int i = 0; i < graph->input_count; i++) {
        GG_TRY(settle_shape(problem, &graph->inputs[i], &problem->sources[i], &picked));
        graph->inputs[i].type = problem->sources[i].type;
    }
    for (int i = 0; i < graph->input_count; i++)
        choose_fill(problem, &problem->sources[i], &picked);
    if (picked.count)
        gg_strings_add(
            problem->arena, &problem->notes,
            gg_format(problem->arena, "picked %s", gg_strings_join(problem->arena, &picked, "; ")));
    return GG_OK;
}
