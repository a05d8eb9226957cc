/* The shape of a window: its plane, an ellipse that fits in it, and the atoms around. */
#ifndef VS_PORES_LIMITING_WINDOW_H
#define VS_PORES_LIMITING_WINDOW_H

#include "model/structure.h"
#include "pores/framework.h"

/* `ball` is the largest that passes the window. Release *out with free(). It is NULL if the
 * ball is over 200 Å across. */
vs_status vs_describe_window(const vs_framework *framework, const vs_structure *structure,
                             vs_ball ball, const vs_limiting_window **out, vs_error *err);

#endif
