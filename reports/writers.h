// The writer of each report.
#pragma once

#include "reports/digest.h"

#include <stdio.h>

// These have the form that gg_file_stream asks for, and take a gg_digest.
gg_status gg_write_junit(FILE *file, const void *context);
gg_status gg_write_markdown(FILE *file, const void *context);
gg_status gg_write_html(FILE *file, const void *context);

// The console's report.
void gg_write_text(FILE *file, const gg_digest *digest, bool in_colour, bool with_errors);

// Text for an element or an attribute of XML or HTML.
void gg_write_markup_text(FILE *file, const char *text);
