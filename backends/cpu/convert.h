// Conversion between element types, with one rounding to nearest even.
#pragma once

#include <stdbool.h>

#include "gradgate/backend.h"

bool gg_cpu_is_floating(int32_t type);
bool gg_cpu_is_integer(int32_t type); // bool is one

// Between any two floating or integer types. Integers wrap; a float is truncated to an integer,
// and saturates at 64 bits first.
void gg_cpu_convert(void *to, int32_t to_type, const void *from, int32_t from_type, int64_t count);
