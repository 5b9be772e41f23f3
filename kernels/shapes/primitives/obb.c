/* The public functions of oriented boxes. */
#include "../kernels.h"

carom_flaw carom_explain_obb(const float *box, uint32_t fields) {
    const float *const half_size = box + OBB_HALF_SIZE;
    const bool negative = half_size[X] < 0 || half_size[Y] < 0 || half_size[Z] < 0;
    return negative && are_finite_floats(box, fields) ? CAROM_FLAW_NEGATIVE_SIZE : carom_explain_shape(box, fields);
}

carom_status carom_obbs_validate(const carom_obbs *set, carom_invalid *first) {
    return carom_call_validate(BATCH(obbs_validate), view_of_obbs(set), carom_explain_obb, first);
}

/* The inputs are the centre, the half size and the quaternion q = (v, w). Axis k is e + 2 (w v x e + v x (v x e)) /
 * |q|^2, where e is the k-th unit vector. */
static bool rotate_box(const float *in, float *box) {
    const float *const v = in + OBB_AXES;
    const double w = v[3], length = w * w + (double)v[X] * v[X] + (double)v[Y] * v[Y] + (double)v[Z] * v[Z];
    if (!are_finite_floats(in, OBB_AXES + 4) || length == 0) return false;
    const double scale = 2 / length;
    for (size_t k = 0; k < 3; k++) {
        const size_t next = (k + 1) % 3, last = (k + 2) % 3;
        const double a = v[k], b = v[next], c = v[last];
        float *const axis = box + OBB_AXES + 3 * k;
        axis[k] = round_to_float((w * w + a * a - (b * b + c * c)) / length);
        /* gcc 12 fuses a sum and a difference of products that stand side by side, even with contraction off. */
        const volatile double ab = a * b, ac = a * c, wb = w * b, wc = w * c;
        axis[next] = round_to_float((ab + wc) * scale);
        axis[last] = round_to_float((ac - wb) * scale);
        box[k] = round_to_float(in[k]);
        box[OBB_HALF_SIZE + k] = fabsf(in[OBB_HALF_SIZE + k]);
    }
    return true;
}

carom_status carom_obb_from_quaternion(carom_point center, carom_vector half_size, carom_quaternion rotation,
                                       carom_obb *out) {
    const float in[] = {center.x,    center.y,   center.z,   half_size.x, half_size.y,
                        half_size.z, rotation.x, rotation.y, rotation.z,  rotation.w};
    return carom_call_formula(rotate_box, in, sizeof in, out, sizeof *out);
}

carom_aabb carom_obb_bounds(carom_obb box) { return carom_call_bounds(SINGLE(obbs_bounds), &box, sizeof box); }

carom_status carom_obb_closest_point(carom_obb box, carom_point point, carom_point *out) {
    return call_closest(SINGLE(obb_closest), &box, sizeof box, point, out);
}
