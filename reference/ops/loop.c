// Loop, unrolled for the trips that these inputs take. Without `cond`, the body's condition is
// ignored.
#include "core/base/limit.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/rehearsal.h"
#include "reference/program/execute.h"

enum { TRIP_COUNT, CONDITION, FIRST_CARRIED };

// A loop with a condition is rehearsed once it has taken so many trips, or added so many nodes.
enum { MANY_TRIPS = 32, MANY_NODES = 20000 };

static gg_status holds(gg_builder *b, gg_value *condition, bool *answer) {
    GG_REQUIRE(condition->kind == GG_KIND_TENSOR && condition->type == GG_BOOL &&
                   gg_shape_count(&condition->shape) == 1,
               "the condition is %s, but must be one bool",
               gg_type_text(b->arena, condition->type, &condition->shape));
    const gg_tensor *known;
    GG_TRY(gg_value_known(b->program, condition, &known));
    *answer = known->integer[0];
    return GG_OK;
}

static gg_status run_trips(gg_builder *b, const gg_expansion *e, gg_trips *trips) {
    int64_t most = INT64_MAX;
    gg_value *condition = e->x[CONDITION];
    GG_REQUIRE(e->x[TRIP_COUNT] || condition, "with neither 'M' nor 'cond' it never ends");
    GG_TRY(gg_require_integer(e->call, TRIP_COUNT, &most));
    if (!condition)
        GG_TRY(gg_limit_check(GG_LIMIT_TRIPS, (double)most));
    trips->inputs[CONDITION] = condition ? condition : gg_scalar(b, GG_BOOL, 1);
    int start = b->program->operation_count, least = INT_MAX;
    for (bool is_rehearsed = !condition;;) {
        bool goes_on = trips->count < most;
        trips->inputs[TRIP_COUNT] = gg_scalar(b, GG_INT64, trips->count);
        if (goes_on && condition)
            GG_TRY(holds(b, trips->inputs[CONDITION], &goes_on));
        if (!goes_on)
            return GG_OK;
        int before = b->program->operation_count;
        GG_TRY(gg_trips_take(b, trips));
        // The first trip may do more than the others, so the second stands for the rest.
        if (!condition && trips->count == 2)
            GG_TRY(gg_limit_check(GG_LIMIT_NODES, (double)(b->program->operation_count - before) *
                                                      (double)(most - 1)));
        trips->inputs[CONDITION] = trips->outputs[trips->count - 1][0];
        least = MIN(least, b->program->operation_count - before);
        if (is_rehearsed || trips->count < 2 ||
            (trips->count < MANY_TRIPS && b->program->operation_count - start < MANY_NODES))
            continue;
        is_rehearsed = true;
        GG_TRY(gg_rehearse_trips(b, trips, most, least));
    }
}

static gg_status loop_unfold(gg_builder *b, gg_expansion *e) {
    gg_values carried = {e->x + FIRST_CARRIED, MAX(e->call->input_count - FIRST_CARRIED, 0)};
    gg_trips trips = {.e = e, .label = "trip", .first_input = FIRST_CARRIED, .first_output = 1};
    GG_TRY(gg_trips_start(b, &trips, carried, FIRST_CARRIED + carried.count));
    GG_TRY(run_trips(b, e, &trips));
    for (int i = 0; i < carried.count; i++)
        e->y[i] = trips.inputs[FIRST_CARRIED + i];
    for (int k = 0; k < trips.scan_count; k++)
        GG_TRY(gg_trips_collect(b, &trips, k, 0, false, &e->y[carried.count + k]));
    return GG_OK;
}

// The body ends the loop after trip `stop`, or M does. The shape of a scan output of no trips is
// undefined.
static void loop_fuzz(gg_fuzz *f) {
    enum { COUNTED, BOTH, EARLY, WHILE, NEVER };
    gg_shape shape = gg_pick_shape(f, 0, 3);
    int form = gg_pick_index(f, "end",
                             "at M|at M, with a condition|before M|by the condition alone|at once");
    int64_t trips = gg_pick_int(f, "trips", "2|1|0|3|9"),
            stop = form <= BOTH ? trips : MAX(trips - 1, 0);
    if (form != WHILE)
        gg_fuzz_int(f, "M", form == EARLY ? INT64_MAX : trips);
    if (form != COUNTED)
        gg_fuzz_int(f, "cond", form != NEVER);
    const char *last =
        gg_fuzz_hold_ints(f, gg_fuzz_tensor_of(f, "last", GG_INT64, GG_SCALAR_SHAPE, NULL), &stop)
            ->name;
    const char *w = gg_fuzz_tensor_of(f, "w", f->type, shape, &gg_moderate_values)->name;
    bool swaps = gg_pick_flag(f, "two values that swap");
    bool scans = trips && form != NEVER && gg_pick_flag(f, "a scan output");
    for (int i = 0; i <= swaps; i++)
        gg_fuzz_input(f, "v_initial", shape, &gg_moderate_values);
    f->outputs = 1 + swaps + scans;
    gg_fuzz_set(
        f, gg_fuzz_subgraph(
               f, "body", swaps ? "i c p q" : "i c p",
               gg_format(f->arena, "more %sr %s", swaps ? "s " : "", scans ? "t" : ""),
               gg_format(f->arena, "ends = Equal i %s; more = Not ends; t = Add p %s; r = Tanh t%s",
                         last, w, swaps ? "; s = Identity q" : "")));
}

const gg_op gg_op_loop = {
    .name = "Loop",
    .versions = {1, 11, 13, 16, 19, 21, 23, 24, 25},
    .inputs = {{"M", GG_INDEX | GG_OPTIONAL | GG_SHAPING},
               {"cond", GG_FLAG | GG_OPTIONAL | GG_SHAPING},
               {"v_initial", GG_CONTAINER | GG_OPTIONAL | GG_VARIADIC}},
    .outputs = GG_ANY_NUMBER,
    .attributes = {{"body", GG_GRAPH, .required = true}},
    .unfold = loop_unfold,
    .fuzz = loop_fuzz,
};
