// All that an operator's file usually needs.
#pragma once

#include "core/tensor/elementary.h"
#include "reference/fuzz/fuzz.h"
#include "reference/kernels/elementwise.h"
#include "reference/kernels/require.h"
#include "reference/kernels/walk.h"
#include "reference/program/axes.h"
#include "reference/program/bound.h"
#include "reference/program/formula.h"
#include "reference/program/kinks.h"
#include "reference/program/op.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

// The floats of the operators that ONNX or ONNX Runtime define without float64.
#define GG_SHORT_FLOATS (GG_FLOATS & ~GG_TYPE_BIT(GG_FLOAT64))
