// Accumulation, its bookkeeping, and the optimizers, with one launch for each parameter. Elements
// are computed in float32, and the factors that they share in float64 on the host.
#include "training.h"

#include "launch.cuh"

#include <cmath>

namespace gg_cuda {

namespace {

using Parameter = gg_backend_parameter;

std::vector<Parameter *> used_parameters(const gg_backend_training &call) {
    std::vector<Parameter *> used;
    for (int32_t k = 0; k < call.parameter_count; k++)
        if (call.parameters[k]->used)
            used.push_back(call.parameters[k]);
    return used;
}

void scale_gradients(const Work &work, const gg_backend_training &call, double by) {
    auto factor = static_cast<float>(by);
    for (const Parameter *p : used_parameters(call)) {
        View g = tensor_of(p->gradient);
        for_each(work, gg_backend_count(p->gradient),
                 [=] __device__(int64_t i) { g.store(i, g[i] * factor); });
    }
}

struct PlusInDouble {
    __device__ double operator()(double a, double b) const {
        return a + b;
    }
};

// No sum of squares of float32 overflows float64, so this is finite if every gradient is.
double gradient_norm(Work &work, const gg_backend_training &call) {
    std::vector<Parameter *> used = used_parameters(call);
    std::vector<double> squares(used.size());
    Tensor on_device = work.scratch(GG_TYPE_FLOAT64, {static_cast<int64_t>(used.size())});
    View sums = on_device;
    for (size_t k = 0; k < used.size(); k++) {
        View g = tensor_of(used[k]->gradient);
        auto at = static_cast<int64_t>(k);
        for_rows(work, {gg_backend_count(used[k]->gradient)}, 1, [=] __device__(Row row) {
            double sum = 0;
            for (int64_t i : row)
                sum += static_cast<double>(g[i]) * static_cast<double>(g[i]);
            sum = row.reduce(sum, PlusInDouble());
            if (row.leads())
                sums.precise(at) = sum;
        });
    }
    work.device.download(squares.data(), on_device.data, on_device.bytes());
    double total = 0;
    for (double square : squares)
        total += square;
    return std::sqrt(total);
}

// m = momentum m + g;  p -= rate (nesterov ? g + momentum m : m)
void sgd(const Work &work, const gg_backend_training &call, const Parameter &p) {
    View value = tensor_of(p.value), gradient = tensor_of(p.gradient), m = tensor_of(p.moments[0]);
    auto rate = static_cast<float>(call.rate), decay = static_cast<float>(call.weight_decay),
         momentum = static_cast<float>(call.momentum);
    bool nesterov = call.nesterov;
    for_each(work, gg_backend_count(p.value), [=] __device__(int64_t i) {
        float g = decay != 0 ? gradient[i] + decay * value[i] : gradient[i];
        if (m) {
            m.store(i, momentum * m[i] + g);
            g = nesterov ? g + momentum * m[i] : m[i];
        }
        value.store(i, value[i] - rate * g);
    });
}

// p = shrink p - rate (m / (1 - beta1^t)) / (sqrt(v / (1 - beta2^t)) + epsilon)
void adam(const Work &work, const gg_backend_training &call, const Parameter &p) {
    View value = tensor_of(p.value), gradient = tensor_of(p.gradient);
    View m = tensor_of(p.moments[0]), v = tensor_of(p.moments[1]);
    bool decoupled = call.optimizer == GG_BACKEND_ADAMW;
    auto t = static_cast<double>(p.updates);
    auto decay = static_cast<float>(decoupled ? 0 : call.weight_decay),
         shrink = static_cast<float>(decoupled ? 1 - call.rate * call.weight_decay : 1),
         beta1 = static_cast<float>(call.beta1), rest1 = static_cast<float>(1 - call.beta1),
         beta2 = static_cast<float>(call.beta2), rest2 = static_cast<float>(1 - call.beta2),
         step = static_cast<float>(call.rate / (1 - std::pow(call.beta1, t))),
         root = static_cast<float>(std::sqrt(1 - std::pow(call.beta2, t))),
         epsilon = static_cast<float>(call.epsilon);
    for_each(work, gg_backend_count(p.value), [=] __device__(int64_t i) {
        float g = decay != 0 ? gradient[i] + decay * value[i] : gradient[i];
        m.store(i, beta1 * m[i] + rest1 * g);
        v.store(i, beta2 * v[i] + rest2 * g * g);
        value.store(i, shrink * value[i] - step * m[i] / (sqrtf(v[i]) / root + epsilon));
    });
}

} // namespace

void require_float32(const gg_backend_training &call) {
    for (int32_t k = 0; k < call.parameter_count; k++)
        if (call.parameters[k]->value->type != GG_TYPE_FLOAT32)
            throw Failure("no kernel trains float64 parameters", GG_BACKEND_UNSUPPORTED);
}

void accumulate(Work &work, gg_backend_training &call) {
    auto weight = static_cast<float>(call.weight);
    for (int32_t k = 0; k < call.parameter_count; k++) {
        Parameter &p = *call.parameters[k];
        if (!p.addend)
            continue;
        View sum = tensor_of(p.gradient), addend = tensor_of(p.addend);
        bool stale = p.stale;
        for_each(work, gg_backend_count(p.addend), [=] __device__(int64_t i) {
            sum.store(i, (stale ? 0 : sum[i]) + weight * addend[i]);
        });
        p.stale = 0;
    }
}

void reset(Work &work, gg_backend_training &call) {
    for (int32_t k = 0; k < call.parameter_count; k++) {
        Parameter &p = *call.parameters[k];
        View sum = tensor_of(p.gradient);
        p.stale = call.lazy;
        if (!call.lazy)
            for_each(work, gg_backend_count(p.gradient),
                     [=] __device__(int64_t i) { sum.store(i, 0.0F); });
    }
}

void all_reduce(Work &work, gg_backend_training &call) {
    for (const Parameter *p : used_parameters(call))
        if (call.sum_over_ranks(&call, p->gradient) != GG_BACKEND_OK)
            throw Failure(std::string("the sum over the ranks failed for ") + p->name);
    scale_gradients(work, call, 1.0 / call.ranks);
}

void unscale(Work &work, gg_backend_training &call) {
    scale_gradients(work, call, 1 / call.loss_scale);
    call.overflow = !std::isfinite(gradient_norm(work, call));
}

void clip(Work &work, gg_backend_training &call) {
    double factor = call.max_norm / (gradient_norm(work, call) + 1e-6);
    if (!(factor >= 1))
        scale_gradients(work, call, factor);
}

void update(Work &work, gg_backend_training &call) {
    if (call.overflow)
        return;
    for (Parameter *p : used_parameters(call)) {
        p->updates++;
        (call.optimizer == GG_BACKEND_SGD ? sgd : adam)(work, call, *p);
    }
}

} // namespace gg_cuda
