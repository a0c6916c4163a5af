// Gradient: the derivatives of the sum of `y` in the tensors `xs`, where `xs` and `zs` have the
// values of the node's inputs. The part of the graph between them is traced again on those values.
// Its backward steps become plain nodes, so a Gradient can itself be differentiated.
#include "reference/kernels/kit.h"
#include "reference/program/differentiate.h"
#include "reference/program/trace.h"

// The names that y is computed from, short of the cut: `xs` and `zs`.
typedef struct {
    gg_arena *arena;
    gg_map needed, cut;
} ancestry;

static void need(ancestry *a, const char *name) {
    if (name[0] && !gg_map_get(&a->cut, name))
        gg_map_put(a->arena, &a->needed, name, name);
}

static gg_status need_inputs(gg_node *node, void *context) {
    for (int i = 0; i < node->inputs.count; i++)
        need(context, node->inputs.items[i]);
    for (int i = 0; i < node->attribute_count; i++) {
        const gg_graph *subgraph = node->attributes[i].graph;
        for (int k = 0; subgraph && k < subgraph->output_count; k++)
            need(context, subgraph->outputs[k].name);
    }
    return GG_OK;
}

// Puts the nodes of `graph` that y needs at the end of `nodes`, and gives their number. A node
// that also gives a tensor of the cut must not replace it.
static int choose_nodes(ancestry *a, const gg_graph *graph, gg_node *nodes) {
    int first = graph->node_count;
    for (int n = graph->node_count - 1; n >= 0; n--) {
        gg_node node = graph->nodes[n];
        if (!gg_node_gives_any(&node, &a->needed))
            continue;
        gg_graph_visit(&(gg_graph){.nodes = &node, .node_count = 1}, need_inputs, a);
        node.outputs = (gg_strings){0};
        for (int i = 0; i < graph->nodes[n].outputs.count; i++) {
            const char *name = graph->nodes[n].outputs.items[i];
            gg_strings_add(a->arena, &node.outputs,
                           gg_map_get(&a->cut, name) ? gg_format(a->arena, "%s/unused", name)
                                                     : name);
        }
        nodes[--first] = node;
    }
    return graph->node_count - first;
}

// The graph from `xs` and `zs` to y, out of the innermost graph that computes y.
static gg_graph cut_out(gg_arena *arena, const gg_expansion *e) {
    ancestry a = {.arena = arena};
    gg_graph part = {.outputs = GG_NEW(arena, gg_port, 1), .output_count = 1};
    const gg_attribute lists[] = {gg_same(e->call, "xs"), gg_same(e->call, "zs")};
    for (int k = 0; k < GG_COUNT(lists); k++)
        for (int64_t i = 0; i < lists[k].count; i++) {
            GG_PUSH(arena, part.inputs, part.input_count, (gg_port){.name = lists[k].texts[i]});
            gg_map_put(arena, &a.cut, lists[k].texts[i], lists[k].texts[i]);
        }
    part.outputs->name = gg_text(e->call, "y");
    need(&a, part.outputs->name);
    for (const gg_scope *scope = e->scope; scope && !part.node_count; scope = scope->outer) {
        gg_node *nodes = GG_NEW(arena, gg_node, scope->graph->node_count);
        part.node_count = choose_nodes(&a, scope->graph, nodes);
        part.nodes = nodes + scope->graph->node_count - part.node_count;
    }
    return part;
}

// Moves a body, with its backward steps opened up, to where the builder is.
static void hoist(gg_builder *b, const gg_operation *holder) {
    gg_operations *list = b->open ? &b->open->body : &b->program->top;
    for (int i = 0; i < holder->body.count; i++) {
        gg_operation *operation = holder->body.items[i];
        if (operation->role == GG_BACKWARD) {
            hoist(b, operation);
            continue;
        }
        operation->from_gradient |= holder->role == GG_BACKWARD || operation->forward;
        operation->parent = b->open;
        operation->forward = operation->backward = NULL;
        GG_PUSH(b->arena, list->items, list->count, operation);
    }
}

static gg_status derive(gg_builder *b, gg_expansion *e, int varied) {
    int count = e->call->input_count;
    gg_graph *part = GG_NEW(b->arena, gg_graph, 1);
    *part = cut_out(b->arena, e);
    // An Identity for each, since one tensor may be given for two names.
    gg_value **x = GG_NEW(b->arena, gg_value *, count), *y;
    gg_value **wanted = GG_NEW(b->arena, gg_value *, varied);
    for (int i = 0; i < count; i++)
        x[i] = e->x[i];
    for (int i = 0; i < varied; i++) {
        GG_REQUIRE(gg_is_real(x[i]->type), "input %d is %s, which has no gradient", i,
                   gg_dtype_name(x[i]->type));
        if (gg_wants_output(e->call, i))
            wanted[i] = x[i] = gg_unary(b, "Identity", x[i]);
    }
    GG_TRY(gg_trace_subgraph(b, e, part, "again", (gg_values){x, count}, &y));
    GG_REQUIRE(y->kind == GG_KIND_TENSOR && gg_is_real(y->type), "'%s' must be a floating tensor",
               part->outputs->name);
    gg_value *ones = gg_filled(b, y->type, &y->shape, 1);
    GG_TRY(gg_differentiate(b, GG_IN(y), &ones, (gg_values){wanted, varied}, e->y));
    for (int i = 0; i < varied; i++)
        if (wanted[i] && !e->y[i])
            e->y[i] = gg_zeros_like(b, x[i]);
    return GG_OK;
}

static gg_status gradient_unfold(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    int64_t varied = gg_same(call, "xs").count, names = varied + gg_same(call, "zs").count;
    GG_REQUIRE(names == call->input_count, "it has %d inputs, but xs and zs name %" PRId64,
               call->input_count, names);
    GG_REQUIRE(call->output_count <= varied, "it has %d outputs, but xs names %" PRId64,
               call->output_count, varied);
    gg_operation *open = b->open, *holder = b->open = GG_NEW(b->arena, gg_operation, 1);
    gg_status status = derive(b, e, call->output_count);
    b->open = open;
    hoist(b, holder);
    return status;
}

// y = Tanh(a * b) or the like, which is differentiated at those inputs or at others.
static void gradient_fuzz(gg_fuzz *f) {
    gg_shape shapes[2] = {gg_pick_shape(f, 0, 4)};
    shapes[1] = gg_pick_broadcast(f, "shape of b", shapes[0]);
    gg_fuzz_tensor *x[2];
    const char *names[2];
    bool is_elsewhere = gg_pick_flag(f, "other values");
    for (int k = 0; k < 2; k++) {
        x[k] = gg_fuzz_tensor_of(f, k ? "b" : "a", f->type, shapes[k], &gg_moderate_values);
        names[k] = x[k]->name;
        gg_fuzz_connect(f, "Inputs",
                        is_elsewhere ? gg_fuzz_tensor_of(f, k ? "d" : "c", f->type, shapes[k],
                                                         &gg_moderate_values)
                                     : x[k]);
    }
    gg_fuzz_tensor *y =
        gg_fuzz_emit(f, gg_pick(f, "first node", "Mul|Add|Sub"), GG_FROM(x[0], x[1]), GG_PLAIN);
    y = gg_fuzz_emit(f, gg_pick(f, "second node", "Tanh|Sin|ReduceMean"), GG_FROM(y), GG_PLAIN);
    // The backward steps are nodes of their own, and may be differentiated again.
    gg_fuzz_spend(f, 512 * (double)gg_shape_count(&shapes[0]));
    int varied = f->outputs = (int)gg_pick_int(f, "derivatives", "1|2");
    gg_fuzz_set(f, GG_A_TEXT("y", y->name));
    gg_fuzz_set(f, (gg_attribute){"xs", GG_TEXT_LIST, varied, .texts = names});
    if (varied == 1)
        gg_fuzz_set(f, (gg_attribute){"zs", GG_TEXT_LIST, 1, .texts = names + 1});
    gg_graph *graph = GG_NEW(f->arena, gg_graph, 1);
    for (int i = 0; i < f->node_count; i++)
        GG_PUSH(f->arena, graph->nodes, graph->node_count, f->nodes[i].node);
    f->scope.graph = graph;
}

const gg_op gg_op_gradient = {
    .name = "Gradient",
    .domain = "ai.onnx.preview.training",
    .versions = {1},
    .inputs = {{"Inputs", GG_ANY | GG_VARIADIC}},
    .outputs = GG_ANY_NUMBER,
    .attributes = {{"xs", GG_TEXT_LIST, .required = true},
                   {"y", GG_TEXT, .required = true},
                   {"zs", GG_TEXT_LIST}},
    .unfold = gradient_unfold,
    .fuzz = gradient_fuzz,
};
