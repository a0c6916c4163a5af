// The verdict of a sampled run, which has no expected values.
#pragma once

#include "harness/judge/end_to_end/verdict.h"

// With a culprit, it lists no tensor.
void gg_list_sampled(gg_device_run *run, gg_verdict *verdict);
