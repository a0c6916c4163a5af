// What a node of Resize or Upsample asks for along each axis, whatever its version.
#pragma once

#include "reference/resampling.h"

typedef struct {
    gg_resampling along[GG_MAX_RANK];
    int axes[GG_MAX_RANK], axis_count; // that roi, scales and sizes refer to
} gg_resize_plan;

// The shape rules, which leave that plan.
gg_status gg_resize_shape(gg_call *call);
gg_status gg_upsample_shape(gg_call *call);

gg_status gg_resize_upgrade(gg_builder *b, gg_expansion *e);
