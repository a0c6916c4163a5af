// The trips of a Loop that are yet to come, each traced into a program of its own.
#include "reference/kernels/rehearsal.h"

#include "core/base/limit.h"
#include "reference/program/execute.h"
#include "reference/program/formula.h"
#include "reference/program/trace.h"

#include <sys/param.h>

enum { TRIP_COUNT, CONDITION };

typedef struct {
    gg_builder *outer;
    const gg_trips *trips;
    gg_graph body;     // its nodes and outputs are those that the condition needs, in any trip
    int *inputs;       // by output: the input of the next trip that it becomes
    gg_tensor **state; // by output
    bool counts;       // it reads the number of the trip
} rehearsal;

static bool has_subgraph(const gg_node *node) {
    for (int i = 0; i < node->attribute_count; i++)
        if (node->attributes[i].type == GG_GRAPH)
            return true;
    return false;
}

// A subgraph may read any name. Returns whether a node was added.
static bool add_needed_nodes(gg_arena *arena, const gg_graph *body, bool *is_needed, gg_map *names,
                             bool *needs_all) {
    bool any = false;
    for (int n = body->node_count - 1; n >= 0; n--) {
        const gg_node *node = &body->nodes[n];
        if (is_needed[n] || !(*needs_all || gg_node_gives_any(node, names)))
            continue;
        any = is_needed[n] = true;
        *needs_all |= has_subgraph(node);
        for (int i = 0; i < node->inputs.count; i++)
            gg_map_put(arena, names, node->inputs.items[i], node);
    }
    return any;
}

static void cut_body(gg_arena *arena, rehearsal *r) {
    const gg_graph *body = r->trips->body;
    bool *is_needed = GG_NEW(arena, bool, body->node_count), needs_all = false;
    bool *is_carried = GG_NEW(arena, bool, body->input_count);
    gg_map names = {0};
    r->body = *body;
    r->body.nodes = NULL;
    r->body.outputs = NULL;
    r->body.node_count = r->body.output_count = 0;
    r->inputs = GG_NEW(arena, int, body->input_count);
    for (bool grows = true; grows;) {
        grows = add_needed_nodes(arena, body, is_needed, &names, &needs_all);
        for (int i = CONDITION; i < body->input_count; i++) {
            if (is_carried[i] ||
                !(i == CONDITION || needs_all || gg_map_get(&names, body->inputs[i].name)))
                continue;
            grows = is_carried[i] = true;
            gg_map_put(arena, &names, body->outputs[i - 1].name, body);
            r->inputs[r->body.output_count] = i;
            GG_PUSH(arena, r->body.outputs, r->body.output_count, body->outputs[i - 1]);
        }
    }
    for (int n = 0; n < body->node_count; n++)
        if (is_needed[n])
            GG_PUSH(arena, r->body.nodes, r->body.node_count, body->nodes[n]);
    r->counts = needs_all || gg_map_get(&names, body->inputs[TRIP_COUNT].name);
}

static gg_status take_state(rehearsal *r, gg_program *program, gg_value *value, int k,
                            bool *has_changed) {
    const gg_tensor *known;
    GG_REQUIRE(value->kind == GG_KIND_TENSOR, "it carries no tensor");
    GG_TRY(gg_value_known(program, value, &known));
    *has_changed |= !gg_same_bits(r->state[k], known);
    gg_tensor *next = gg_tensor_retain(known);
    gg_tensors_release(&r->state[k], 1);
    r->state[k] = next;
    return GG_OK;
}

static gg_status rehearse(gg_arena *arena, rehearsal *r, int64_t trip, bool *has_changed) {
    const gg_graph *body = &r->body;
    gg_builder b;
    gg_builder_start(&b, arena, gg_key_number(r->outer->program->key, (uint64_t)trip),
                     r->outer->model);
    b.depth = r->outer->depth;
    b.program->outer = r->outer->program;
    b.program->operation_count = r->outer->program->operation_count;
    gg_value **inputs = gg_arena_copy(arena, r->trips->inputs, body->input_count, sizeof *inputs);
    gg_value **outputs = GG_NEW(arena, gg_value *, body->output_count);
    inputs[TRIP_COUNT] = gg_scalar(&b, GG_INT64, (double)trip);
    for (int k = 0; k < body->output_count; k++) {
        bool is_fixed = inputs[r->inputs[k]]->fixed;
        inputs[r->inputs[k]] = gg_given(&b, body->inputs[r->inputs[k]].name, r->state[k]);
        inputs[r->inputs[k]]->fixed = is_fixed;
    }
    GG_TRY(gg_trace_subgraph(&b, r->trips->e, body, r->trips->label,
                             (gg_values){inputs, body->input_count}, outputs));
    for (int k = 0; k < body->output_count; k++)
        GG_TRY(take_state(r, b.program, outputs[k], k, has_changed));
    for (int i = 0; i < b.program->top.count; i++)
        *has_changed |= gg_operation_is_random(b.program->top.items[i]);
    return GG_OK;
}

static gg_status check_limits(const rehearsal *r, int64_t trips, int nodes) {
    GG_TRY(gg_limit_check(GG_LIMIT_TRIPS, (double)trips));
    return gg_limit_check(GG_LIMIT_NODES, r->outer->program->operation_count +
                                              (double)(trips - r->trips->count) * nodes);
}

static gg_status rehearse_all(rehearsal *r, int64_t most, int nodes) {
    bool has_changed = false;
    for (int k = 0; k < r->body.output_count; k++)
        if (take_state(r, r->outer->program, r->trips->inputs[r->inputs[k]], k, &has_changed) !=
            GG_OK)
            return GG_OK;
    for (int64_t trip = r->trips->count; trip < most; trip++) {
        const gg_tensor *condition = r->state[0];
        if (condition->type != GG_BOOL || condition->count != 1 || !condition->integer[0])
            return GG_OK;
        GG_TRY(check_limits(r, trip + 1, nodes));
        gg_arena arena = {0};
        has_changed = r->counts;
        gg_status status = rehearse(&arena, r, trip, &has_changed);
        gg_arena_free(&arena);
        if (status != GG_OK)
            return GG_OK;
        if (has_changed)
            continue;
        GG_TRY_AT(check_limits(r, MIN(most, gg_limit_value(GG_LIMIT_TRIPS) + 1), nodes),
                  "its condition stays true");
        return GG_OK;
    }
    return GG_OK;
}

gg_status gg_rehearse_trips(gg_builder *b, const gg_trips *trips, int64_t most, int nodes) {
    gg_arena arena = {0};
    rehearsal r = {.outer = b, .trips = trips};
    cut_body(&arena, &r);
    r.state = GG_NEW(&arena, gg_tensor *, r.body.output_count);
    gg_status status = rehearse_all(&r, most, nodes);
    gg_tensors_release(r.state, r.body.output_count);
    gg_arena_free(&arena);
    return status;
}
