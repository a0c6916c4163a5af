// What each slot must do to the buffers as they were last seen, in float64, with the scale of its
// rounding error.
#include "harness/training/expect.h"

#include <math.h>

enum { GRADIENT = GG_BUFFER_GRADIENT };

// PyTorch's, which keeps a norm of 0 out of the divisor.
static const double clip_epsilon = 1e-6;

// Zeros, to be filled.
static gg_status prepare(gg_arena *arena, const gg_held *held, int buffer, gg_change *change) {
    const gg_tensor *like = held->tensors[buffer];
    change->inspections[buffer] = GG_IS_SENT;
    GG_TRY(gg_tensor_create_in(arena, like->type, &like->shape, &change->expected[buffer]));
    return gg_tensor_create_in(arena, like->type, &like->shape, &change->scales[buffer]);
}

// Adds factor * x to the expected gradient, as a term that takes `roundings`.
static void add_term(gg_change *change, const gg_tensor *x, double factor, double roundings) {
    double *sum = change->expected[GRADIENT]->real, *scale = change->scales[GRADIENT]->real;
    for (int64_t i = 0; i < x->count; i++) {
        double term = factor * x->real[i];
        sum[i] += term;
        scale[i] += isfinite(term) ? roundings * fabs(term) : 0;
    }
}

// The norm is the root of a sum of `terms` squares.
static void plan_clip(const gg_replica *replica, double max_norm, double *factor,
                      double *roundings) {
    double squares = 0;
    int64_t terms = 0;
    for (const gg_held *p = replica->parameters; p < replica->parameters + replica->count; p++)
        for (int64_t i = 0; p->used && i < p->tensors[GRADIENT]->count; i++, terms++)
            squares += p->tensors[GRADIENT]->real[i] * p->tensors[GRADIENT]->real[i];
    double ratio = max_norm / (sqrt(squares) + clip_epsilon);
    *factor = ratio > 1 ? 1 : ratio;
    *roundings = ratio > 2 ? 1 : 1 + sqrt((double)terms) / 2;
}

static gg_status expect_gradients(gg_slot_call *c, int rank) {
    const gg_replica *replica = &c->replicas[rank];
    double factor = c->slot == GG_SLOT_UNSCALE      ? 1 / c->settings.loss_scale
                    : c->slot == GG_SLOT_ALL_REDUCE ? 1.0 / c->settings.ranks
                                                    : 1;
    double roundings = 1;
    if (c->slot == GG_SLOT_CLIP)
        plan_clip(replica, c->settings.max_norm, &factor, &roundings);
    for (int p = 0; p < replica->count; p++) {
        gg_change *change = &c->changes[rank][p];
        change->inspections[GRADIENT] = GG_IS_IGNORED;
        if (!replica->parameters[p].used)
            continue;
        GG_TRY(prepare(c->arena, &replica->parameters[p], GRADIENT, change));
        for (int r = 0; r < c->settings.ranks; r++)
            if (r == rank || c->slot == GG_SLOT_ALL_REDUCE)
                add_term(change, c->replicas[r].parameters[p].tensors[GRADIENT], factor, roundings);
        if (change->addend)
            add_term(change, change->addend, c->weights[rank], 1);
        for (int64_t i = 0; c->slot == GG_SLOT_UNSCALE && i < change->expected[GRADIENT]->count;
             i++)
            c->overflow |= !isfinite(change->expected[GRADIENT]->real[i]);
    }
    return GG_OK;
}

// After a lazy reset the buffer only stands for zeros, which the next accumulation shows.
static gg_status expect_reset(const gg_slot_call *c, const gg_held *held, gg_change *change) {
    GG_TRY(prepare(c->arena, held, GRADIENT, change));
    change->inspections[GRADIENT] = c->settings.lazy ? GG_IS_IGNORED : GG_IS_SENT;
    return GG_OK;
}

static void update_elements(const gg_update_plan *plan, const gg_held *held, gg_change *change) {
    int moments = gg_optimizer_moments(&plan->optimizer);
    for (int64_t i = 0; i < held->tensors[GG_BUFFER_VALUE]->count; i++) {
        gg_update x = {held->tensors[GG_BUFFER_VALUE]->real[i]}, scale;
        for (int k = 0; k < moments; k++)
            x.moments[k] = held->tensors[GG_BUFFER_MOMENTS + k]->real[i];
        x = gg_update_element(plan, x, held->tensors[GRADIENT]->real[i], &scale);
        change->expected[GG_BUFFER_VALUE]->real[i] = x.value;
        change->scales[GG_BUFFER_VALUE]->real[i] = isfinite(scale.value) ? scale.value : 0;
        for (int k = 0; k < moments; k++) {
            change->expected[GG_BUFFER_MOMENTS + k]->real[i] = x.moments[k];
            change->scales[GG_BUFFER_MOMENTS + k]->real[i] =
                isfinite(scale.moments[k]) ? scale.moments[k] : 0;
        }
    }
}

static gg_status expect_update(const gg_slot_call *c, const gg_held *held, gg_change *change) {
    bool moves = held->used && !c->settings.overflow;
    for (int k = 0; k < GG_BUFFERS; k++) {
        if (k == GRADIENT || !held->tensors[k])
            continue;
        change->inspections[k] = GG_IS_SENT;
        change->expected[k] = held->tensors[k];
        if (moves)
            GG_TRY(prepare(c->arena, held, k, change));
    }
    gg_update_plan plan = gg_plan_update(c->optimizer, c->settings.rate, held->updates + 1);
    if (moves)
        update_elements(&plan, held, change);
    return GG_OK;
}

gg_status gg_expect_changes(gg_slot_call *call, int rank) {
    const gg_replica *replica = &call->replicas[rank];
    if (call->slot != GG_SLOT_RESET && call->slot != GG_SLOT_UPDATE)
        return expect_gradients(call, rank);
    for (int p = 0; p < replica->count; p++)
        GG_TRY((call->slot == GG_SLOT_RESET ? expect_reset : expect_update)(
            call, &replica->parameters[p], &call->changes[rank][p]));
    return GG_OK;
}
