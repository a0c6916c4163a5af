// Faults of Dropout's gradient, with a forward kernel whose mask they can draw again.
#include <stdlib.h>

#include "faulty/fault.h"

enum { RATIO = 1, TRAINING_MODE = 2, MASK = 1 };
enum { FIRST_DRAW, SECOND_DRAW };

static double ratio_of(gg_site *site) {
    if (!gg_cpu_integer(&site->call, TRAINING_MODE))
        return 0;
    const gg_cpu_array *ratio = gg_cpu_optional(&site->call, RATIO);
    return ratio ? *(double *)ratio->data : 0.5;
}

// Ones and zeros. The same draw gives the same mask, so backward needs no saved state.
static const gg_cpu_array *draw_mask(gg_site *site, unsigned short draw) {
    unsigned short state[3] = {1, (unsigned short)gg_backend_int(&site->node, "seed", 0), draw};
    gg_cpu_array *mask = gg_site_read(site, site->inputs[0]);
    double ratio = ratio_of(site);
    for (int64_t i = 0; i < mask->count; i++)
        ((double *)mask->data)[i] = erand48(state) >= ratio;
    return mask;
}

static void keep(gg_site *site, const gg_cpu_array *to, const gg_cpu_array *from,
                 const gg_cpu_array *mask, double factor) {
    gg_cpu_map(&site->call, to, gg_cpu_times, from, mask);
    gg_cpu_scale(to, factor);
}

static void forward(gg_site *site) {
    gg_cpu_call *call = &site->call;
    const gg_cpu_array *mask = draw_mask(site, FIRST_DRAW);
    keep(site, gg_cpu_result(call, 0, mask->shape), gg_cpu_input(call, 0), mask,
         1 / (1 - ratio_of(site)));
    gg_cpu_copy(call, gg_cpu_result(call, MASK, mask->shape), mask);
}

static void backward(gg_site *site, unsigned short draw, double factor) {
    gg_cpu_call *call = &site->call;
    keep(site, gg_cpu_gradient(call, 0), gg_cpu_cotangent(call, 0), draw_mask(site, draw), factor);
}

static void dropout_mask_redrawn(gg_site *site) {
    backward(site, SECOND_DRAW, 1 / (1 - ratio_of(site)));
}

static void wrong_backward_scale(gg_site *site) {
    double ratio = ratio_of(site);
    backward(site, FIRST_DRAW, ratio > 0 ? ratio : 1);
}

static bool has_mode(const gg_backend_node *node) {
    return gg_backend_input(node, TRAINING_MODE) && gg_cpu_wants_gradient(node, 0);
}

#define TRAINING "training mode, with a ratio above 0"

const gg_fault gg_dropout_faults[] = {
    {"dropout_mask_redrawn", "backward draws a mask of its own", "Dropout", GG_BACKWARD,
     dropout_mask_redrawn, .own_backward = true, .own_forward = forward, .applies = has_mode,
     .needs = TRAINING},
    {"wrong_backward_scale", "the gradient is scaled by the ratio, not by 1 / (1 - ratio)",
     "Dropout", GG_BACKWARD, wrong_backward_scale, .own_backward = true, .own_forward = forward,
     .applies = has_mode, .needs = TRAINING},
    {0},
};
