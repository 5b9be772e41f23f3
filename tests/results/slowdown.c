/* Known regressions, for measure-gate. The linker sends the benchmark's calls of two kernels here. On the widest
 * target, carom_spheres_overlap then does 30 % more work, and carom_aabbs_overlap twice the work. */
#include <carom/carom.h>

carom_status __real_carom_spheres_overlap(const carom_spheres *a, const carom_spheres *b, uint8_t *hits);
carom_status __real_carom_aabbs_overlap(const carom_aabbs *a, const carom_aabbs *b, uint8_t *hits);

static bool is_on_widest_target(void) {
    static const char *widest;
    for (uint32_t i = 0; !widest; i++)
        if (!carom_target_at(i + 1)) widest = carom_target_at(i);
    return carom_target_name() == widest;
}

carom_status __wrap_carom_spheres_overlap(const carom_spheres *a, const carom_spheres *b, uint8_t *hits) {
    static unsigned calls;
    if (is_on_widest_target() && ++calls % 10 < 3) __real_carom_spheres_overlap(a, b, hits);
    return __real_carom_spheres_overlap(a, b, hits);
}

carom_status __wrap_carom_aabbs_overlap(const carom_aabbs *a, const carom_aabbs *b, uint8_t *hits) {
    if (is_on_widest_target()) __real_carom_aabbs_overlap(a, b, hits);
    return __real_carom_aabbs_overlap(a, b, hits);
}
