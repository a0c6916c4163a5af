// What a culprit's failure needs. One kernel may have several bugs, and this tells them apart.
#pragma once

#include "harness/judge/judge.h"

// "attn_mask, softcap": each of the optional inputs, the attributes and the half type without which
// the culprit passes by itself. NULL if there is none.
const char *gg_find_needs(gg_arena *arena, const gg_judge *judge, const gg_round_record *failed);
