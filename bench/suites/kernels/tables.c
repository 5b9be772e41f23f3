/* The list of kernel tables. Each ends with a NULL name. */
#include "suites/kernels/kernel.h"

extern const kernel solid_kernels[], line_kernels[], point_kernels[], ray_kernels[], helper_kernels[], single_kernels[],
    geometry_kernels[];

static const kernel *const tables[] = {solid_kernels,  line_kernels,   point_kernels,    ray_kernels,
                                       helper_kernels, single_kernels, geometry_kernels, NULL};

const kernel *kernel_at(uint32_t index) {
    for (const kernel *const *table = tables; *table; table++)
        for (const kernel *entry = *table; entry->name; entry++)
            if (index-- == 0) return entry;
    return NULL;
}
