// Accumulation, its bookkeeping, and the optimizers. Each element is computed in double and rounded
// once.
#include "cpu/training.h"

#include <math.h>

#include "common/report.h"

gg_backend_status gg_cpu_accumulate(void *instance, gg_backend_training *call) {
    (void)instance;
    for (int32_t k = 0; k < call->parameter_count; k++) {
        gg_backend_parameter *p = call->parameters[k];
        if (!p->addend)
            continue;
        for (int64_t i = 0, count = gg_backend_count(p->addend); i < count; i++)
            gg_cpu_put(p->gradient, i,
                       (p->stale ? 0 : gg_cpu_get(p->gradient, i)) +
                           call->weight * gg_cpu_get(p->addend, i));
        p->stale = 0;
    }
    return GG_BACKEND_OK;
}

gg_backend_status gg_cpu_reset(void *instance, gg_backend_training *call) {
    (void)instance;
    for (int32_t k = 0; k < call->parameter_count; k++) {
        gg_backend_parameter *p = call->parameters[k];
        p->stale = call->lazy;
        if (!call->lazy)
            memset(p->gradient->data, 0,
                   (size_t)gg_backend_count(p->gradient) *
                       gg_backend_element_size(p->gradient->type));
    }
    return GG_BACKEND_OK;
}

static int64_t used_count(const gg_backend_parameter *p) {
    return p->used ? gg_backend_count(p->value) : 0;
}

// Returns whether every result is finite.
static int scale_gradients(const gg_backend_training *call, double factor) {
    int finite = 1;
    for (int32_t k = 0; k < call->parameter_count; k++) {
        const gg_backend_parameter *p = call->parameters[k];
        for (int64_t i = 0, count = used_count(p); i < count; i++) {
            gg_cpu_put(p->gradient, i, factor * gg_cpu_get(p->gradient, i));
            finite &= isfinite(gg_cpu_get(p->gradient, i)) != 0;
        }
    }
    return finite;
}

gg_backend_status gg_cpu_all_reduce(void *instance, gg_backend_training *call) {
    (void)instance;
    for (int32_t k = 0; k < call->parameter_count; k++)
        if (call->parameters[k]->used)
            GG_PASS_UP(call->sum_over_ranks(call, call->parameters[k]->gradient));
    scale_gradients(call, 1.0 / call->ranks);
    return GG_BACKEND_OK;
}

gg_backend_status gg_cpu_unscale(void *instance, gg_backend_training *call) {
    (void)instance;
    call->overflow = !scale_gradients(call, 1 / call->loss_scale);
    return GG_BACKEND_OK;
}

gg_backend_status gg_cpu_clip(void *instance, gg_backend_training *call) {
    (void)instance;
    double squares = 0;
    for (int32_t k = 0; k < call->parameter_count; k++)
        for (int64_t i = 0, count = used_count(call->parameters[k]); i < count; i++) {
            double g = gg_cpu_get(call->parameters[k]->gradient, i);
            squares += g * g;
        }
    double factor = call->max_norm / (sqrt(squares) + 1e-6);
    if (!(factor >= 1))
        scale_gradients(call, factor);
    return GG_BACKEND_OK;
}

static double decayed_gradient(const gg_backend_parameter *p, int64_t i, double decay) {
    return gg_cpu_get(p->gradient, i) + (decay != 0 ? decay * gg_cpu_get(p->value, i) : 0);
}

static void sgd(const gg_backend_training *call, const gg_backend_parameter *p) {
    for (int64_t i = 0, count = used_count(p); i < count; i++) {
        double direction = decayed_gradient(p, i, call->weight_decay);
        if (p->moments[0]) {
            double velocity = call->momentum * gg_cpu_get(p->moments[0], i) + direction;
            gg_cpu_put(p->moments[0], i, velocity);
            direction = call->nesterov ? direction + call->momentum * velocity : velocity;
        }
        gg_cpu_put(p->value, i, gg_cpu_get(p->value, i) - call->rate * direction);
    }
}

static void adam(const gg_backend_training *call, const gg_backend_parameter *p) {
    int decoupled = call->optimizer == GG_BACKEND_ADAMW;
    double shrink = decoupled ? 1 - call->rate * call->weight_decay : 1;
    double step = call->rate / (1 - pow(call->beta1, (double)p->updates));
    double root_of_correction = sqrt(1 - pow(call->beta2, (double)p->updates));
    for (int64_t i = 0, count = used_count(p); i < count; i++) {
        double g = decayed_gradient(p, i, decoupled ? 0 : call->weight_decay);
        double mean = gg_cpu_get(p->moments[0], i), square = gg_cpu_get(p->moments[1], i);
        mean = call->beta1 * mean + (1 - call->beta1) * g;
        square = call->beta2 * square + (1 - call->beta2) * g * g;
        gg_cpu_put(p->moments[0], i, mean);
        gg_cpu_put(p->moments[1], i, square);
        gg_cpu_put(p->value, i,
                   shrink * gg_cpu_get(p->value, i) -
                       step * mean / (sqrt(square) / root_of_correction + call->epsilon));
    }
}

gg_backend_status gg_cpu_update(void *instance, gg_backend_training *call) {
    (void)instance;
    for (int32_t k = 0; k < call->parameter_count && !call->overflow; k++) {
        gg_backend_parameter *p = call->parameters[k];
        if (!p->used)
            continue;
        p->updates++;
        (call->optimizer == GG_BACKEND_SGD ? sgd : adam)(call, p);
    }
    return GG_BACKEND_OK;
}
