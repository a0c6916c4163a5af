// What export and shrink share.
#pragma once

#include "harness/commands/commands.h"

// Writes every round of a problem as a recorded case, with the reference's values.
gg_status gg_export_problem(const gg_problem *problem, const char *folder);
