// Softmax and its logarithm over lanes, for every operator that holds one.
#pragma once

#include "reference/kernels/reduce.h"

// y = exp(x - max x) / sum exp(x - max x), or its logarithm.
void gg_softmax(gg_lanes lanes, bool logarithm, const double *x, double *y);

// The scale of the rounding error of that y. It is NaN where x is not finite.
void gg_softmax_error(const gg_call *call, bool logarithm, const double *y, double *scale);

// For Softmax, LogSoftmax and Hardmax, whose plans start with a gg_axis_plan. Before opset 13 their
// lane is all the axes from `axis` on.
gg_status gg_softmax_shape(gg_call *call, gg_axis_plan *plan);
gg_status gg_softmax_upgrade(gg_builder *b, gg_expansion *e);

#define GG_SOFTMAX_FAMILY                                                                          \
    .versions = {1, 11, 13}, .types = GG_FLOATS,                                                   \
    .inputs = {{"input", GG_T, .fills = &gg_logit_values}},                                        \
    .attributes = {{"axis", GG_INT, 1, .until = 13}, {"axis", GG_INT, -1, .since = 13}},           \
    .upgrade = gg_softmax_upgrade, .label = gg_label_lanes
