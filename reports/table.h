// The tables of a run, as cells of one line each. A column with no cell is left out.
#pragma once

#include "reports/digest.h"

typedef struct gg_column {
    const char *heading;
    bool is_number;
    const char **cells; // "" where a row has nothing
} gg_column;

typedef struct gg_table {
    gg_column *columns;
    int column_count, row_count;
} gg_table;

// A row for each backend, with its counts and the operators that it covered.
gg_table gg_table_of_backends(const gg_digest *digest);

// A row for each backend and type, with its counts.
gg_table gg_table_of_suites(const gg_digest *digest);

// A row for each case, backend and type; of more than `most`, those that used most.
gg_table gg_table_of_cases(const gg_digest *digest, int most, bool in_detail);

// A row for each of the first `most` causes of each kind, and one for the rest of that kind.
gg_table gg_table_of_causes(const gg_digest *digest, int most);
