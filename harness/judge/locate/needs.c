// The culprit runs by itself, each time with one thing less.
#include "harness/judge/locate/needs.h"

#include "harness/judge/locate/shrink.h"

typedef struct {
    gg_arena *arena;
    gg_shrinking alone;
    gg_strings needs;
} search;

static bool passes(search *s, const gg_loaded_case *loaded) {
    gg_arena arena = {0};
    gg_round_record record;
    s->alone.judge.device->seconds_left = s->alone.judge.options->timeout;
    bool passed = gg_judge_round(&arena, &s->alone.judge, loaded, 0, &record) == GG_OK &&
                  record.run.complete && !gg_round_fails(&record) &&
                  gg_all_nodes_passed(&record.run) && !record.run.fallbacks.count;
    gg_arena_free(&arena);
    return passed;
}

static void try_node(search *s, gg_node node, const char *need) {
    gg_loaded_case other = s->alone.loaded;
    other.model.graph.nodes = &node;
    if (passes(s, &other))
        gg_strings_add(s->arena, &s->needs, need);
}

static void try_with_less(search *s, const gg_node *node) {
    const gg_op *op;
    int version;
    if (gg_op_resolve(node, &op, &version) != GG_OK)
        return;
    for (int k = 0; k < node->inputs.count; k++) {
        const gg_formal *formal = gg_op_formal(op, version, k);
        if (!node->inputs.items[k][0] || !(formal->kind & GG_OPTIONAL) ||
            formal->kind & GG_VARIADIC)
            continue;
        gg_node less = *node;
        less.inputs.items =
            gg_arena_copy(s->arena, node->inputs.items, node->inputs.count, sizeof(char *));
        less.inputs.items[k] = "";
        try_node(s, less, formal->name);
    }
    for (int k = 0; k < node->attribute_count; k++) {
        gg_node less = *node;
        less.attributes =
            gg_arena_copy(s->arena, node->attributes, node->attribute_count, sizeof(gg_attribute));
        less.attributes[k] = less.attributes[--less.attribute_count];
        try_node(s, less, node->attributes[k].name);
    }
}

static bool is_half(gg_dtype type) {
    return type == GG_FLOAT16 || type == GG_BFLOAT16;
}

static bool widen(gg_arena *arena, gg_tensor **tensor) {
    if (!is_half((*tensor)->type) || gg_tensor_convert(*tensor, GG_FLOAT32, tensor) != GG_OK)
        return false;
    gg_tensor_keep(arena, *tensor);
    return true;
}

// It changes the case for good, so it comes last.
static void try_in_float32(search *s) {
    gg_loaded_case *loaded = &s->alone.loaded;
    gg_graph *graph = &loaded->model.graph;
    gg_data *data = loaded->data_sets;
    bool any = false;
    for (int i = 0; i < graph->input_count; i++)
        if (widen(s->arena, data->inputs[i].tensors)) {
            graph->inputs[i].type = GG_FLOAT32;
            any = true;
        }
    for (int i = 0; i < graph->initializer_count; i++)
        any |= widen(s->arena, &graph->initializers[i].tensor);
    for (int i = 0; i < data->cotangents.count; i++)
        widen(s->arena, &data->cotangents.items[i].tensor);
    for (int i = 0; i < graph->output_count; i++)
        graph->outputs[i].type =
            is_half(graph->outputs[i].type) ? GG_FLOAT32 : graph->outputs[i].type;
    loaded->dtype = GG_FLOAT32;
    if (any && passes(s, loaded))
        gg_strings_add(s->arena, &s->needs, "a half type");
}

// An error's own text tells more, and a kernel within a gradient has no attributes of the user's.
static bool can_tell(const gg_device_run *run) {
    const gg_culprit *culprit = &run->culprit;
    return gg_can_isolate(culprit) && !culprit->group.count && !run->cause &&
           (culprit->symptom ? gg_equal(culprit->symptom, GG_WRONG_FORM) : culprit->worst.known) &&
           (culprit->operation == gg_operation_origin(culprit->operation) ||
            culprit->operation->role == GG_BACKWARD);
}

const char *gg_find_needs(gg_arena *arena, const gg_judge *judge, const gg_round_record *failed) {
    const gg_culprit *culprit = &failed->run.culprit;
    gg_run_options options = *judge->options;
    options.unexplained = options.unlocated = options.no_reuse = true;
    search s = {.arena = arena, .alone = {.judge = *judge}};
    s.alone.judge.options = &options;
    if (!can_tell(&failed->run) ||
        gg_isolate_culprit(&s.alone, arena, failed, failed->traced.loaded->origin) != GG_OK ||
        s.alone.loaded.model.graph.node_count != 1)
        return NULL;
    if (culprit->symptom || culprit->worst.used > GG_GROSS_ERROR)
        try_with_less(&s, s.alone.loaded.model.graph.nodes);
    try_in_float32(&s);
    gg_shrinking same = {.judge = s.alone.judge};
    if (!s.needs.count ||
        gg_isolate_culprit(&same, arena, failed, failed->traced.loaded->origin) != GG_OK ||
        passes(&s, &same.loaded))
        return NULL;
    gg_strings_sort(&s.needs);
    return gg_strings_join(arena, &s.needs, ", ");
}
