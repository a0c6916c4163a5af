// A draft as the YAML that a person would write.
#include "harness/run/fuzz/draft.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With the fewest digits that give the same value of its type.
static const char *spell_real(gg_arena *arena, gg_dtype type, double x) {
    if (!isfinite(x) || x == 0)
        return isnan(x) ? ".nan" : x > 0 ? ".inf" : x < 0 ? "-.inf" : signbit(x) ? "-0.0" : "0";
    if (x == trunc(x) && fabs(x) < 1e6)
        return gg_format(arena, "%.0f", x);
    char text[32];
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, x);
        if (gg_round(type, strtod(text, NULL)) == x)
            break;
    }
    return gg_text_copy(arena, text);
}

static const char *spell_element(gg_arena *arena, const gg_tensor *t, int64_t i) {
    return gg_is_floating(t->type) ? spell_real(arena, t->type, t->real[i])
           : t->type == GG_UINT64  ? gg_format(arena, "%" PRIu64, (uint64_t)t->integer[i])
                                   : gg_format(arena, "%" PRId64, t->integer[i]);
}

static const char *in_brackets(gg_arena *arena, const char *brackets, const gg_strings *items) {
    return gg_format(arena, "%c%s%c", brackets[0], gg_strings_join(arena, items, ", "),
                     brackets[1]);
}

static const char *spell_ints(gg_arena *arena, const int64_t *values, int64_t count) {
    gg_strings items = {0};
    for (int64_t i = 0; i < count; i++)
        gg_strings_add(arena, &items, gg_format(arena, "%" PRId64, values[i]));
    return in_brackets(arena, "[]", &items);
}

static const char *spell_values(gg_arena *arena, const gg_tensor *t, int axis, int64_t *next) {
    if (axis == t->shape.rank)
        return spell_element(arena, t, (*next)++);
    gg_strings items = {0};
    for (int64_t i = 0; i < t->shape.dim[axis]; i++)
        gg_strings_add(arena, &items, spell_values(arena, t, axis + 1, next));
    return in_brackets(arena, "[]", &items);
}

static const char *spell_tensor(gg_arena *arena, const gg_fuzz_tensor *t) {
    gg_strings keys = {0};
    bool has_elements = gg_shape_count(&t->shape) > 0;
    if (!t->values || !has_elements)
        gg_strings_add(
            arena, &keys,
            gg_format(arena, "shape: %s", spell_ints(arena, t->shape.dim, t->shape.rank)));
    if (t->type != GG_FLOAT32)
        gg_strings_add(arena, &keys, gg_format(arena, "dtype: %s", gg_dtype_name(t->type)));
    if (has_elements && (t->values || t->fill))
        gg_strings_add(arena, &keys,
                       t->values ? gg_format(arena, "values: %s",
                                             spell_values(arena, t->values, 0, &(int64_t){0}))
                                 : gg_format(arena, "fill: %s", t->fill));
    return in_brackets(arena, "{}", &keys);
}

static const char *spell_names(gg_arena *arena, const gg_strings *names) {
    gg_strings items = {0};
    for (int i = 0; i < names->count; i++)
        gg_strings_add(arena, &items, names->items[i][0] ? names->items[i] : "\"\"");
    return in_brackets(arena, "[]", &items);
}

static const char *spell_tensor_names(gg_arena *arena, const gg_fuzz_tensors *tensors) {
    gg_strings names = {0};
    for (int i = 0; i < tensors->count; i++)
        gg_strings_add(arena, &names, tensors->items[i]->name);
    return spell_names(arena, &names);
}

static const char *spell_ports(gg_arena *arena, const gg_port *ports, int count) {
    gg_strings names = {0};
    for (int i = 0; i < count; i++)
        gg_strings_add(arena, &names, ports[i].name);
    return spell_names(arena, &names);
}

static const char *spell_node(gg_arena *arena, const gg_node *node);

static const char *spell_subgraph(gg_arena *arena, const gg_graph *graph) {
    gg_strings nodes = {0};
    for (int i = 0; i < graph->node_count; i++)
        gg_strings_add(arena, &nodes, spell_node(arena, &graph->nodes[i]));
    return gg_format(arena, "{inputs: %s, outputs: %s, graph: %s}",
                     spell_ports(arena, graph->inputs, graph->input_count),
                     spell_ports(arena, graph->outputs, graph->output_count),
                     in_brackets(arena, "[]", &nodes));
}

static const char *spell_attribute(gg_arena *arena, const gg_attribute *a) {
    if (a->graph)
        return spell_subgraph(arena, a->graph);
    if (a->tensor)
        return spell_tensor(arena, &(gg_fuzz_tensor){.type = a->tensor->type,
                                                     .shape = a->tensor->shape,
                                                     .values = a->tensor});
    if (a->port)
        return gg_dtype_name(a->port->type);
    if (a->type == GG_INT && (gg_equal(a->name, "to") || gg_ends_with(a->name, "dtype")) &&
        gg_dtype_supported(a->ints[0]))
        return gg_dtype_name((gg_dtype)a->ints[0]);
    gg_strings items = {0};
    for (int64_t i = 0; i < a->count; i++)
        gg_strings_add(arena, &items,
                       a->ints     ? gg_format(arena, "%" PRId64, a->ints[i])
                       : a->floats ? spell_real(arena, GG_FLOAT32, a->floats[i])
                                   : gg_yaml_quote(arena, a->texts[i]));
    return a->type >= GG_FLOAT_LIST ? in_brackets(arena, "[]", &items) : items.items[0];
}

static const char *spell_attributes(gg_arena *arena, const gg_node *node) {
    gg_strings items = {0};
    for (int i = 0; i < node->attribute_count; i++)
        gg_strings_add(arena, &items,
                       gg_format(arena, "%s: %s", node->attributes[i].name,
                                 spell_attribute(arena, &node->attributes[i])));
    return in_brackets(arena, "{}", &items);
}

static const char *spell_node(gg_arena *arena, const gg_node *node) {
    return gg_format(arena, "{op: %s, inputs: %s, outputs: %s%s%s}", gg_node_operator(arena, node),
                     spell_names(arena, &node->inputs), spell_names(arena, &node->outputs),
                     node->attribute_count ? ", attributes: " : "",
                     node->attribute_count ? spell_attributes(arena, node) : "");
}

typedef struct {
    gg_arena *arena;
    gg_strings lines;
} writer;

static void put(writer *w, const char *format, ...) GG_PRINTF(2, 3);
static void put(writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gg_strings_add(w->arena, &w->lines, gg_format_list(w->arena, format, arguments));
    va_end(arguments);
}

// With `op`, a node reads each tensor once: first the inputs, then the parameters.
static bool suits_op(const gg_draft *d) {
    const gg_fuzz_node *node = d->nodes[0];
    int given = 0;
    bool constant = false;
    for (int i = 0; i < node->node.inputs.count; i++) {
        const gg_fuzz_tensor *t = node->inputs.items[i];
        if (t && constant && !t->is_constant)
            return false;
        constant |= t && t->is_constant;
        given += t != NULL;
    }
    return d->node_count == 1 && given == d->inputs.count;
}

static void put_tensors(writer *w, const gg_fuzz_tensors *tensors, const gg_node *single) {
    const gg_op *op = NULL;
    int version = 0;
    if (single)
        gg_op_resolve(single, &op, &version);
    for (int constants = 0; constants < 2; constants++) {
        bool is_constant = false, has_key = false;
        for (int i = 0; i < tensors->count; i++) {
            const gg_fuzz_tensor *t = tensors->items[i];
            is_constant = t ? t->is_constant : is_constant;
            if (is_constant != constants)
                continue;
            if (!has_key)
                put(w, "  %s:", constants ? "parameters" : "inputs");
            has_key = true;
            put(w, "    %s: %s", t ? t->name : gg_op_formal(op, version, i)->name,
                t ? spell_tensor(w->arena, t) : "null");
        }
    }
}

static void put_op(writer *w, const gg_fuzz_node *only) {
    const gg_node *node = &only->node;
    put(w, "  op: %s", gg_node_operator(w->arena, node));
    if (node->attribute_count)
        put(w, "  attributes: %s", spell_attributes(w->arena, node));
    put_tensors(w, &(gg_fuzz_tensors){only->inputs.items, node->inputs.count}, node);
    if (node->outputs.count > 1 || gg_op_named(node->domain, node->op_type)->required_outputs > 1)
        put(w, "  outputs: %d", node->outputs.count);
}

static void put_graph(writer *w, const gg_draft *d) {
    put_tensors(w, &d->inputs, NULL);
    put(w, "  graph:");
    for (int i = 0; i < d->node_count; i++)
        put(w, "    - %s", spell_node(w->arena, &d->nodes[i]->node));
    put(w, "  outputs: %s", spell_tensor_names(w->arena, &d->outputs));
}

const char *gg_draft_yaml(gg_arena *arena, const gg_draft *draft, const char *name, int64_t seed) {
    writer w = {draft->f.arena};
    put(&w, "- name: %s", gg_yaml_quote(w.arena, name));
    if (seed)
        put(&w, "  seed: %" PRId64, seed);
    if (draft->node_count > 1 || !draft->nodes[0]->node.domain[0])
        put(&w, "  opset: %d", draft->f.opset);
    if (suits_op(draft))
        put_op(&w, draft->nodes[0]);
    else
        put_graph(&w, draft);
    if (draft->rounds > 1)
        put(&w, "  repeat: %" PRId64, draft->rounds);
    if (!draft->has_gradients)
        put(&w, "  requires_grad: []");
    else if (draft->frozen.count)
        put(&w, "  frozen: %s", spell_tensor_names(w.arena, &draft->frozen));
    return gg_format(arena, "%s\n", gg_strings_join(w.arena, &w.lines, "\n"));
}
