// Faults in the divisor of a window that overhangs the padded image.
#include "cpu/window.h"
#include "faulty/fault.h"

// The values as if each had been divided by the whole kernel, and not by its clipped window.
static gg_cpu_array *over_whole_kernel(gg_site *site, const gg_backend_tensor *tensor) {
    gg_cpu_window w = gg_cpu_slide(&site->call);
    gg_cpu_array *values = gg_site_read(site, tensor);
    for (int64_t i = 0; i < values->count; i++) {
        int64_t inside = 0;
        for (int64_t tap = 0; tap < w.taps; tap++)
            inside += w.sources[tap * w.positions + i % w.positions] != GG_CPU_OVERHANG;
        ((double *)values->data)[i] *= (double)inside / (double)w.taps;
    }
    return values;
}

static void ceil_mode_divisor(gg_site *site) {
    gg_site_run(site);
    const gg_backend_tensor *y = site->results[0].tensor;
    if (y)
        gg_site_write(y, over_whole_kernel(site, y));
}

static void backward_divisor_differs(gg_site *site) {
    gg_site_replace(site, &site->cotangents[0], over_whole_kernel(site, site->cotangents[0]));
    gg_site_run(site);
}

static bool counts_padding(const gg_backend_node *node) {
    return gg_backend_int(node, "count_include_pad", 0);
}

static bool counts_padding_before_opset_19(const gg_backend_node *node) {
    return counts_padding(node) && node->opset < 19;
}

#define OVERHANG "ceil_mode=1, count_include_pad=1 and a last window that overhangs"

const gg_fault gg_pool_faults[] = {
    {"ceil_mode_divisor", "up to opset 18, cells beyond the padding are counted", "AveragePool",
     GG_FORWARD, ceil_mode_divisor, .applies = counts_padding_before_opset_19,
     .needs = OVERHANG ", at an opset up to 18"},
    {"backward_divisor_differs", "the gradient counts cells beyond the padding", "AveragePool",
     GG_BACKWARD, backward_divisor_differs, .applies = counts_padding, .needs = OVERHANG},
    {0},
};
