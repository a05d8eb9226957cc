/* Following fronts back to their sources. */
#ifndef VS_PATH_WAY_BACK_H
#define VS_PATH_WAY_BACK_H

#include "path/line.h"
#include "path/march.h"

/* Sets the line to a free way from the first node's source, through the meeting, to the second's.
 * False without memory. */
bool vs_trace_meeting(const vs_march *march, const vs_meeting *meeting, vs_line *line);

#endif
