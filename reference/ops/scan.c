// Scan, unrolled. Version 8 has a batch axis in front, and scans each of its rows by itself.
#include "core/base/limit.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/stack.h"
#include "reference/kernels/trips.h"

typedef struct {
    int count, states; // of the inputs without sequence_lens: the states, then the scanned ones
    gg_ints input_axes, input_directions, output_axes, output_directions;
} scan_plan;

static int64_t entry(gg_ints list, int k) {
    return list.given ? list.at[k] : 0;
}

static gg_status read_list(const gg_call *call, const char *name, int count, gg_ints *list) {
    *list = gg_int_list(call, name);
    GG_REQUIRE(!list->given || list->count == count, "%s has %" PRId64 " entries, but needs %d",
               name, list->count, count);
    return GG_OK;
}

static gg_status read_directions(const gg_call *call, const char *name, int count, gg_ints *list) {
    GG_TRY(read_list(call, name, count, list));
    for (int k = 0; k < count; k++)
        GG_REQUIRE(entry(*list, k) == 0 || entry(*list, k) == 1,
                   "%s holds %" PRId64 ", but a direction is 0 or 1", name, entry(*list, k));
    return GG_OK;
}

static gg_status make_plan(const gg_call *call, scan_plan *plan) {
    int64_t scanned = gg_int(call, "num_scan_inputs");
    plan->count = call->input_count - (call->version < 9);
    GG_REQUIRE(scanned >= 1 && scanned <= plan->count,
               "num_scan_inputs is %" PRId64 ", but must be from 1 to %d", scanned, plan->count);
    plan->states = plan->count - (int)scanned;
    int outputs = MAX(call->output_count - plan->states, 0);
    GG_TRY(read_list(call, "scan_input_axes", (int)scanned, &plan->input_axes));
    GG_TRY(read_list(call, "scan_output_axes", outputs, &plan->output_axes));
    GG_TRY(read_directions(call, call->version < 9 ? "directions" : "scan_input_directions",
                           (int)scanned, &plan->input_directions));
    return read_directions(call, "scan_output_directions", outputs, &plan->output_directions);
}

// The items of scanned input k. If it has none, the body gets zeros to find its shapes with.
static gg_status take_apart(gg_builder *b, const scan_plan *plan, int k, gg_value *x,
                            gg_values *items, gg_value **placeholder) {
    int axis;
    GG_TRY(gg_axis(entry(plan->input_axes, k), x->shape.rank, &axis));
    GG_TRY(gg_limit_check(GG_LIMIT_TRIPS, (double)x->shape.dim[axis]));
    *items = gg_unstack(b, x, axis);
    if (!items->count)
        *placeholder = gg_emit(b, "Squeeze",
                               GG_IN(gg_zeros_along(b, x, axis, 1), GG_INT64S(b, axis)), GG_PLAIN);
    return b->status;
}

static gg_status scan(gg_builder *b, const gg_expansion *e, const scan_plan *plan,
                      const char *label, gg_value *const *x, gg_value **y) {
    gg_trips trips = {.e = e, .label = label};
    GG_TRY(gg_trips_start(b, &trips, (gg_values){x, plan->states}, plan->count));
    int scanned = plan->count - plan->states;
    gg_values *items = GG_NEW(b->arena, gg_values, scanned);
    gg_value **current = trips.inputs + plan->states;
    for (int k = 0; k < scanned; k++) {
        GG_TRY(take_apart(b, plan, k, x[plan->states + k], &items[k], &current[k]));
        GG_REQUIRE(items[k].count == items[0].count, "it scans inputs of lengths %d and %d",
                   items[0].count, items[k].count);
    }
    for (int t = 0, length = items[0].count; t < length; t++) {
        for (int k = 0; k < scanned; k++)
            current[k] = items[k].items[entry(plan->input_directions, k) ? length - 1 - t : t];
        GG_TRY(gg_trips_take(b, &trips));
    }
    for (int i = 0; i < plan->states; i++) {
        y[i] = trips.inputs[i];
        GG_REQUIRE(y[i]->kind == GG_KIND_TENSOR, "output %d of its body must be a tensor", i);
    }
    for (int k = 0; k < trips.scan_count; k++)
        GG_TRY(gg_trips_collect(b, &trips, k, entry(plan->output_axes, k),
                                entry(plan->output_directions, k), &y[plan->states + k]));
    return GG_OK;
}

// Scan outputs are undefined past the row's length; here they are zeros.
static gg_status scan_row(gg_builder *b, const gg_expansion *e, const scan_plan *plan,
                          const gg_values *rows, int row, gg_value **y) {
    int64_t longest = e->x[plan->count]->shape.dim[1];
    int64_t length = e->x[0] ? e->call->in[0]->integer[row] : longest;
    gg_value **x = GG_NEW(b->arena, gg_value *, plan->count);
    for (int i = 0; i < plan->count; i++)
        x[i] =
            i < plan->states ? rows[i].items[row] : gg_slice(b, rows[i].items[row], 0, 0, length);
    GG_TRY(scan(b, e, plan, gg_format(b->arena, "row%d/trip", row), x, y));
    for (int i = plan->states; i < e->call->output_count && length < longest; i++)
        y[i] = gg_concat(b, GG_IN(y[i], gg_zeros_along(b, y[i], 0, longest - length)), 0);
    return b->status;
}

static gg_status scan_batch(gg_builder *b, const gg_expansion *e, const scan_plan *plan) {
    const gg_shape *last = &e->x[plan->count]->shape;
    gg_values *rows = GG_NEW(b->arena, gg_values, plan->count);
    for (int i = plan->count - 1; i >= 0; i--) {
        const gg_shape *shape = &e->x[1 + i]->shape;
        bool scanned = i >= plan->states;
        GG_REQUIRE(shape->rank > scanned && shape->dim[0] == last->dim[0] &&
                       (!scanned || shape->dim[1] == last->dim[1]),
                   "inputs of shapes %s and %s have no batch and length in common",
                   GG_SHAPE_TEXT(shape), GG_SHAPE_TEXT(last));
        rows[i] = gg_unstack(b, e->x[1 + i], 0);
    }
    GG_TRY(b->status);
    GG_TRY(gg_require_lengths(e, 0, last->dim[0], last->dim[1]));
    int batch = rows[0].count, outputs = e->call->output_count;
    if (!batch)
        return GG_FAIL(GG_UNSUPPORTED, "version 8 is not supported on a batch of 0");
    gg_value ***results = GG_NEW(b->arena, gg_value **, batch);
    for (int row = 0; row < batch; row++) {
        results[row] = GG_NEW(b->arena, gg_value *, outputs);
        GG_TRY(scan_row(b, e, plan, rows, row, results[row]));
    }
    gg_value **parts = GG_NEW(b->arena, gg_value *, batch);
    for (int i = 0; i < outputs; i++) {
        for (int row = 0; row < batch; row++)
            parts[row] = results[row][i];
        e->y[i] = gg_stack(b, (gg_values){parts, batch}, 0);
    }
    return GG_OK;
}

static gg_status scan_unfold(gg_builder *b, gg_expansion *e) {
    scan_plan plan;
    GG_TRY(make_plan(e->call, &plan));
    return e->call->version < 9 ? scan_batch(b, e, &plan) : scan(b, e, &plan, "trip", e->x, e->y);
}

// Sets a list of one entry for each input or output, unless they are all the default.
static void fuzz_list(gg_fuzz *f, const char *name, int64_t first, int64_t second, int count) {
    if (first || (count > 1 && second))
        gg_fuzz_ints(f, name, (int64_t[]){first, second}, count);
}

// One state, and one or two scanned inputs that run opposite ways. Version 8 gets no
// sequence_lens, since what lies past a length is undefined.
static void scan_fuzz(gg_fuzz *f) {
    const char *const name = "initial_state_and_scan_inputs";
    bool has_batch = f->version < 9;
    gg_shape state = gg_pick_filled_shape(f, has_batch, 3), x = {.rank = state.rank + 1};
    int64_t trips = gg_pick_int(f, "trips", "2|1|3|9");
    int count = (int)gg_pick_int(f, "num_scan_inputs", "1|2");
    int axis = has_batch ? 1 : gg_pick_axis(f, "input axis", x.rank);
    for (int i = 0; i < x.rank; i++)
        x.dim[i] = i == axis ? trips : state.dim[i - (i > axis)];
    gg_fuzz_spend(f, 16384 * (double)(trips * (has_batch ? state.dim[0] : 1)));
    gg_fuzz_spend(f, 1024 * (double)gg_shape_count(&x));
    for (int i = 0; i <= count; i++)
        gg_fuzz_connect(
            f, name,
            gg_fuzz_tensor_of(f, i ? "x" : "state", f->type, i ? x : state, &gg_moderate_values));
    gg_fuzz_int(f, "num_scan_inputs", count);
    bool is_backward = gg_pick_flag(f, "a backward input");
    fuzz_list(f, has_batch ? "directions" : "scan_input_directions", is_backward, !is_backward,
              count);
    f->outputs = 1 + gg_pick_flag(f, "a scan output");
    if (!has_batch) {
        int64_t spelt = gg_spell_axis(f, axis, x.rank);
        fuzz_list(f, "scan_input_axes", spelt, spelt, count);
    }
    if (!has_batch && f->outputs > 1) {
        fuzz_list(f, "scan_output_axes",
                  gg_spell_axis(f, gg_pick_axis(f, "output axis", x.rank), x.rank), 0, 1);
        fuzz_list(f, "scan_output_directions", gg_pick_flag(f, "a backward output"), 0, 1);
    }
    gg_fuzz_set(f, gg_fuzz_subgraph(f, "body", count > 1 ? "s p q" : "s p",
                                    f->outputs > 1 ? "r t" : "r",
                                    count > 1 ? "u = Mul p q; t = Add s u; r = Tanh t"
                                              : "t = Add s p; r = Tanh t"));
}

const gg_op gg_op_scan = {
    .name = "Scan",
    .versions = {8, 9, 11, 16, 19, 21, 23, 24, 25},
    .inputs = {{"sequence_lens", GG_INDEX | GG_OPTIONAL | GG_SHAPING, .until = 9},
               {"initial_state_and_scan_inputs", GG_ANY | GG_VARIADIC}},
    .outputs = GG_ANY_NUMBER,
    .attributes = {{"body", GG_GRAPH, .required = true},
                   {"num_scan_inputs", GG_INT, .required = true},
                   {"directions", GG_INT_LIST, .until = 9},
                   {"scan_input_axes", GG_INT_LIST, .since = 9},
                   {"scan_input_directions", GG_INT_LIST, .since = 9},
                   {"scan_output_axes", GG_INT_LIST, .since = 9},
                   {"scan_output_directions", GG_INT_LIST, .since = 9}},
    .unfold = scan_unfold,
    .fuzz = scan_fuzz,
};
