/* A device must show on a small crystal that it samples the pores as the host does. */
#ifndef VS_PORES_SELF_TEST_H
#define VS_PORES_SELF_TEST_H

#include "compute/device_context.h"

vs_status vs_pass_pores_self_test(vs_device_context *device, vs_error *err);

#endif
