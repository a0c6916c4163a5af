// What the page draws for a failure.
#pragma once

#include "harness/judge/judge.h"

// Adds `error_map` and `node_errors`, where the round has a failure and they can be made.
void gg_result_add_pictures(json_t *result, const gg_round_record *record);
