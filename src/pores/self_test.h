/* A device must show on a small crystal that it samples the pores as the host does. */
#ifndef VS_PORES_SELF_TEST_H
#define VS_PORES_SELF_TEST_H

#include "compute/device_context.h"
#include "pores/clearance.h"

vs_status vs_pass_pores_self_test(vs_device_context *device, vs_error *err);

/* The same for cl/windows.cl and cl/faces.cl, from which the host's very bits must follow. */
vs_status vs_pass_geometry_self_test(vs_device_context *device, vs_error *err);

/* That test's comparison, for any crystal. */
vs_status vs_geometry_agrees(vs_device_context *device, const vs_clearance *field, double probe,
                             vs_pool *pool, bool *same, vs_error *err);

#endif
