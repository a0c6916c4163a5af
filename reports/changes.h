// The changes against a baseline, in words.
#pragma once

#include "reports/digest.h"

// How many changes fail the gate.
int gg_changes_regressions(const gg_digest *digest);

// A heading, then a line for each of the first `most` groups of like changes. Nothing if the run
// has no baseline.
gg_strings gg_describe_changes(const gg_digest *digest, int most);

// The same lines for the regressions alone, all of them.
gg_strings gg_describe_regressions(const gg_digest *digest);
