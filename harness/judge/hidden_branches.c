// Finds what hidden branches can change by taking them: the input of each is moved by its
// allowance, in random directions and then in the opposite ones.
#include "harness/judge/hidden_branches.h"

#include "harness/judge/simulate.h"
#include "reference/bound.h"

#include <math.h>

enum { NUDGED_PASSES = 6 };

typedef struct {
    const gg_operation *whole;
    int number;
    bool near;
} nudging;

// Whether arithmetic inside the body went into a value, so that the backend's may differ.
static bool is_computed(const gg_operation *whole, const gg_value *value, int depth) {
    const gg_operation *kernel = value ? value->producer : NULL;
    if (!kernel || kernel->id < whole->id || !gg_is_floating(value->type))
        return false;
    bool computed = kernel->call.op->bound != gg_bound_exact || depth == 0;
    for (int i = 0; i < kernel->input_count && !computed; i++)
        computed = is_computed(whole, kernel->inputs[i], depth - 1);
    return computed;
}

static gg_status nudge(void *context, const gg_operation *kernel, gg_call *call) {
    nudging *n = context;
    int k = 0;
    while (call->op->margin && k < kernel->input_count &&
           !is_computed(n->whole, kernel->inputs[k], 8))
        k++;
    if (!call->op->margin || k == kernel->input_count || !call->in[k]->real)
        return GG_OK;
    gg_dtype type = call->in[k]->type;
    double window = gg_noise_factor(type) * gg_noise_floor(type, gg_tensor_peak(call->in[k]));
    if (call->op->margin(call) > window)
        return GG_OK;
    n->near = true;
    gg_tensor *moved;
    GG_TRY(gg_tensor_copy(call->in[k], &moved));
    call->in[k] = gg_tensor_keep(call->arena, moved);
    gg_key key =
        gg_key_number(gg_key_number((gg_key){0}, (uint64_t)kernel->id), (uint64_t)n->number / 2);
    for (int64_t i = 0; i < moved->count; i++)
        moved->real[i] += gg_random_integer(key, i, 0, 1) == n->number % 2 ? window : -window;
    gg_call again;
    GG_TRY(gg_reevaluate(call, call->in, &again));
    *call = again;
    return GG_OK;
}

static void open_changes(gg_arena *arena, const gg_tensor *plain, const gg_tensor *nudged,
                         gg_allowance *allowance) {
    bool *open = GG_NEW(arena, bool, plain->count);
    for (int64_t i = 0; i < plain->count; i++)
        open[i] =
            (allowance->open && allowance->open[i]) || plain->integer[i] != nudged->integer[i];
    allowance->open = open;
}

gg_status gg_open_hidden_branches(gg_arena *arena, const gg_operation *operation, gg_pass pass,
                                  gg_allowance *allowances, bool *any) {
    nudging n = {operation, 0, true};
    gg_tensor **plain = GG_NEW(arena, gg_tensor *, pass.wanted_count);
    gg_tensor **nudged = GG_NEW(arena, gg_tensor *, pass.wanted_count);
    GG_TRY(gg_execute(&pass, plain));
    for (int k = 0; k < pass.wanted_count; k++)
        gg_tensor_keep(arena, plain[k]);
    pass.adjust = nudge;
    pass.context = &n;
    for (; n.near && n.number < NUDGED_PASSES; n.number++) {
        n.near = false;
        GG_TRY(gg_execute(&pass, nudged));
        for (int k = 0; n.near && k < pass.wanted_count; k++)
            if (plain[k] && plain[k]->count == nudged[k]->count)
                open_changes(arena, plain[k], nudged[k], &allowances[k]);
        gg_tensors_release(nudged, pass.wanted_count);
    }
    *any = n.near;
    return GG_OK;
}
