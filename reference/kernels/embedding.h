// BERT's first layer, for EmbedLayerNormalization and its quantised form. Their first eight inputs
// and their outputs agree.
#pragma once

#include "reference/kernels/microsoft.h"

// The real numbers that x stands for, which is all or some rows of the weights in `input`.
typedef gg_value *gg_weight_reader(gg_builder *b, const gg_expansion *e, int input, gg_value *x);

// `places` are the tokens' positions, or NULL to count them from 0.
gg_status gg_embed(gg_builder *b, gg_expansion *e, gg_weight_reader *read, gg_value *places);

// For `fuzz`: adds the weights in `input`.
typedef void gg_weight_fuzzer(gg_fuzz *f, int input, gg_shape shape);

// Draws the first eight inputs, and position_ids if the operator has it.
void gg_fuzz_embedding(gg_fuzz *f, gg_weight_fuzzer *add);
