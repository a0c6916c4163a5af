// If: only the branch that the condition takes is traced.
#include "reference/kernels/kit.h"
#include "reference/program/trace.h"

static gg_status if_unfold(gg_builder *b, gg_expansion *e) {
    int64_t condition = 0;
    GG_TRY(gg_require_integer(e->call, 0, &condition));
    const char *name = condition ? "then_branch" : "else_branch";
    const gg_graph *branch = gg_node_attribute(e->call->node, name)->graph;
    GG_REQUIRE(branch->output_count == e->call->output_count,
               "%s has %d outputs, but the node has %d", name, branch->output_count,
               e->call->output_count);
    return gg_trace_subgraph(b, e, branch, name, (gg_values){0}, e->y);
}

// The branches read tensors from outside.
static void if_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 4);
    const char *a = gg_fuzz_tensor_of(f, "a", f->type, shape, &gg_moderate_values)->name;
    const char *b = gg_fuzz_tensor_of(f, "b", f->type, shape, &gg_moderate_values)->name;
    int64_t holds = gg_pick_flag(f, "a true condition");
    gg_shape one = gg_pick_flag(f, "the condition in a list") ? GG_SHAPE(1) : GG_SCALAR_SHAPE;
    gg_fuzz_hold_ints(f, gg_fuzz_input(f, "cond", one, NULL), &holds);
    bool has_two = (f->outputs = (int)gg_pick_int(f, "outputs", "1|2")) == 2;
    gg_fuzz_set(f,
                gg_fuzz_subgraph(f, "then_branch", "", has_two ? "p q" : "p",
                                 gg_format(f->arena, "p = Mul %s %s; q = Identity %s", a, b, a)));
    gg_fuzz_set(f, gg_fuzz_subgraph(f, "else_branch", "", has_two ? "r s" : "r",
                                    gg_format(f->arena, "r = Sub %s %s; s = Tanh r", a, b)));
}

const gg_op gg_op_if = {
    .name = "If",
    .versions = {1, 11, 13, 16, 19, 21, 23, 24, 25},
    .inputs = {{"cond", GG_FLAG | GG_SHAPING}},
    .outputs = GG_ANY_NUMBER,
    .attributes = {{"then_branch", GG_GRAPH, .required = true},
                   {"else_branch", GG_GRAPH, .required = true}},
    .unfold = if_unfold,
    .fuzz = if_fuzz,
};
