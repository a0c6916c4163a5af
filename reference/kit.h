// All that an operator's file usually needs.
#pragma once

#include "core/elementary.h"
#include "reference/bound.h"
#include "reference/elementwise.h"
#include "reference/formula.h"
#include "reference/kinks.h"
#include "reference/op.h"
#include "reference/require.h"
#include "reference/walk.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
