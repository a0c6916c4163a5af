// The cpu backend's training slots. They need no instance.
#pragma once

#include "gradgate/backend.h"

typedef gg_backend_status gg_cpu_slot(void *instance, gg_backend_training *call);
gg_cpu_slot gg_cpu_accumulate, gg_cpu_reset, gg_cpu_all_reduce, gg_cpu_unscale, gg_cpu_clip,
    gg_cpu_update;

// Elements of a parameter's buffers, which are float32 or float64.
static inline double gg_cpu_get(const gg_backend_tensor *tensor, int64_t i) {
    return tensor->type == GG_TYPE_FLOAT64 ? ((const double *)tensor->data)[i]
                                           : ((const float *)tensor->data)[i];
}

static inline void gg_cpu_put(const gg_backend_tensor *tensor, int64_t i, double x) {
    if (tensor->type == GG_TYPE_FLOAT64)
        ((double *)tensor->data)[i] = x;
    else
        ((float *)tensor->data)[i] = (float)x;
}
