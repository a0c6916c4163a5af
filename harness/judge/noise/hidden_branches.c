// Finds the branches in doubt by taking them: the kernel runs with its input moved by several times
// its noise, in random directions and then in the opposite ones.
#include "harness/judge/noise/hidden_branches.h"

#include <math.h>
#include <sys/param.h>

// A branch is in doubt within this many times the noise.
static const double reach = 6;

// With this, one flip is about three times the noise that it causes.
static const double widest_blend = 0.6;

static double typical_distance(const gg_tensor *exact, const gg_tensor *noisy) {
    double sum = 0, count = 0;
    for (int64_t i = 0; exact && noisy->real && noisy->count == exact->count && i < exact->count;
         i++) {
        double distance = fabs(noisy->real[i] - exact->real[i]);
        sum += distance < INFINITY ? distance : 0;
        count += distance > 0 && distance < INFINITY;
    }
    return count ? 1.25 * sum / count : 0;
}

// One pass shows an element's noise only roughly, so none has less than is typical of the tensor.
static double *windows_of(const gg_call *call, const gg_tensor *exact, const gg_tensor *noisy,
                          double typical, double *widest) {
    double *windows = GG_NEW(call->arena, double, exact->count);
    for (int64_t i = 0; i < exact->count; i++) {
        double distance = fabs(noisy->real[i] - exact->real[i]);
        windows[i] = distance > 0 && distance < INFINITY ? reach * MAX(distance, typical) : 0;
        *widest = MAX(*widest, windows[i]);
    }
    return windows;
}

// An equality holds only at a point, so its kink is found as that of an inequality.
static gg_status run_moved(const gg_call *call, const gg_tensor **inputs, int k,
                           const double *moves, double sign, gg_call *moved) {
    gg_tensor *x;
    GG_TRY(gg_tensor_copy(inputs[k], &x));
    gg_tensor_keep(call->arena, x);
    for (int64_t i = 0; i < x->count; i++)
        x->real[i] += sign * moves[i];
    inputs = gg_arena_copy(call->arena, inputs, call->input_count, sizeof(gg_tensor *));
    inputs[k] = x;
    gg_call like = *call;
    if (gg_equal(call->op->name, "Equal"))
        like.op = gg_op_named("", "GreaterOrEqual");
    return gg_reevaluate(&like, inputs, moved);
}

static gg_tensor *other_output(const gg_call *call, const gg_tensor *own, const gg_tensor *up,
                               gg_tensor *down, double widest) {
    if (!own || own->count != up->count || own->count != down->count)
        return NULL;
    bool is_equality = gg_equal(call->op->name, "Equal"), any = false;
    for (int64_t i = 0; i < own->count; i++) {
        bool in_doubt =
            up->integer[i] != down->integer[i] &&
            (!gg_is_real(own->type) || gg_is_jump(up->real[i], down->real[i], 2 * widest));
        if (!in_doubt)
            down->elements[i] = own->elements[i];
        else if (is_equality)
            down->integer[i] = true;
        else if (up->integer[i] != own->integer[i])
            down->elements[i] = up->elements[i];
        any |= down->integer[i] != own->integer[i];
    }
    return any ? down : NULL;
}

void gg_other_branches(const gg_call *call, const gg_branch *branch, gg_key key,
                       gg_tensor **others) {
    const gg_tensor **exact =
        gg_arena_copy(call->arena, call->in, call->input_count, sizeof(gg_tensor *));
    int noisiest = 0;
    double typical = 0, widest = 0;
    for (int k = 0; k < call->input_count; k++) {
        double distance = typical_distance(branch->inputs[k], call->in[k]);
        exact[k] = distance > 0 ? branch->inputs[k] : exact[k];
        noisiest = distance > typical ? k : noisiest;
        typical = MAX(typical, distance);
    }
    if (typical == 0)
        return;
    double *moves = windows_of(call, exact[noisiest], call->in[noisiest], typical, &widest);
    if (branch->kink_distance > widest)
        return;
    for (int64_t i = 0; i < exact[noisiest]->count; i += 64) {
        uint64_t signs = gg_random_block(key, (uint64_t)i).low;
        for (int64_t k = i; k < MIN(i + 64, exact[noisiest]->count); k++, signs >>= 1)
            moves[k] = signs & 1 ? moves[k] : -moves[k];
    }
    // Inputs that were moved out of the operator's domain show no branch.
    gg_call up, down;
    if (run_moved(call, exact, noisiest, moves, 1, &up) != GG_OK ||
        run_moved(call, exact, noisiest, moves, -1, &down) != GG_OK)
        return;
    for (int k = 0; k < call->output_count; k++)
        others[k] = other_output(call, call->out[k], up.out[k], down.out[k], widest);
}

// Noise that spans many codes goes through a quantiser unchanged, but the blend of a window that
// wide would be three times as large, and so grow without end from one quantiser to the next.
void gg_temper_codes(const gg_tensor *own, gg_tensor *other) {
    for (int64_t i = 0;
         !gg_is_floating(own->type) && gg_dtype_bytes(own->type) <= 2 && i < own->count; i++) {
        int64_t steps = other->integer[i] - own->integer[i];
        other->integer[i] = own->integer[i] + (steps + (steps < 0 ? -2 : 2)) / 3;
    }
}

// Values that pile up at a kink, as those of a saturated Tanh do at 1, may all go one way.
void gg_blend_branches(gg_tensor *y, const gg_tensor *other, gg_draws draws) {
    for (int64_t i = 0; other->count == y->count && i < y->count; i++) {
        double step = other->real[i] - y->real[i];
        step = draws.are_shared ? fabs(step) : step;
        if (step != 0 && isfinite(step))
            y->real[i] += step * widest_blend *
                          (2 * gg_random_uniform(draws.key, draws.are_shared ? 0 : i) - 1);
    }
}
