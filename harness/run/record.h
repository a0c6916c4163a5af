// Writing a recorded case. Expected floats are float64, so that it gets the usual rules.
#pragma once

#include "harness/case/loaded.h"

// Writes model.onnx. A recording that gradgate wrote there before is replaced; any other is left
// alone, with an error.
gg_status gg_record_model(const char *folder, const gg_model *model);

gg_status gg_record_data_set(const char *folder, int number, const gg_graph *graph,
                             const gg_data *data);

// Removes one that could not be finished, since it would be read as a case with fewer results.
void gg_record_discard(const char *folder);
