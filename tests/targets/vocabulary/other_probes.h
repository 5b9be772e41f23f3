/* The operations that cross lanes, or whose result may differ between targets. Where the right output depends on the
 * width, a probe writes 0 for right and 1 for wrong. Stores go from the end down, so that one too wide shows. */

static void fill_group(const probe_input *in, uint32_t at, vmask masks[GROUP_VECTORS]) {
    for (uint32_t v = 0; v < GROUP_VECTORS; v++)
        masks[v] = has_sign(load(in->c + at + v * LANES));
}

static void probe_bits_of_group(const probe_input *in, uint32_t *out) {
    vmask masks[GROUP_VECTORS];
    for (uint32_t at = 0; at < ITEMS; at += GROUP_LANES) {
        fill_group(in, at, masks);
        spread_bits(bits_of_group(masks), GROUP_LANES, out + at);
    }
}

static void probe_store_group_bytes(const probe_input *in, uint32_t *out) {
    vmask masks[GROUP_VECTORS];
    for (uint32_t end = ITEMS; end > 0; end -= GROUP_LANES) {
        fill_group(in, end - GROUP_LANES, masks);
        store_group_bytes((uint8_t *)out + 1 + end - GROUP_LANES, masks);
    }
}

static void probe_bits_of_zero_bytes(const probe_input *in, uint32_t *out) {
    for (uint32_t at = 0; at < BYTE_ITEMS; at += BYTE_LANES) {
        const vbyte excess = byte_excess(byte_load((const uint8_t *)in->c + at % ITEMS), byte_load(in->byte_a + at));
        spread_bits(bits_of_zero_bytes(excess), BYTE_LANES, out + at);
    }
}

static void probe_count_bits(const probe_input *in, uint32_t *out) {
    for (uint32_t at = 0; at < ITEMS; at++)
        out[at] = count_bits((uint64_t)in->int_a[at] << 32 | in->int_b[at]);
}

/* Every mask that there is. */
static void probe_compress(const probe_input *in, uint32_t *out) {
    for (uint32_t bits = 0; bits <= ALL_LANES; bits++) {
        const uint32_t *const values = in->int_b + ITEMS / 2;
        uint32_t packed[LANES], kept = 0;
        int_store(packed, compress(int_load(values), bits));
        for (uint32_t lane = 0; lane < LANES; lane++)
            if (bits >> lane & 1) out[bits] |= packed[kept++] != values[lane];
        out[bits] |= count_lanes(bits) != kept;
    }
}

static void probe_load_some(const probe_input *in, uint32_t *out) {
    for (uint32_t at = 0; at < ITEMS; at++) {
        for (uint32_t count = 1; count <= min_u32(LANES, ITEMS - at); count++) {
            float lanes[LANES], expected[LANES] = {0};
            memcpy(expected, in->a + at, count * sizeof(float));
            store(lanes, load_some(in->a + at, count));
            out[at] |= memcmp(lanes, expected, sizeof lanes) != 0;
        }
    }
}

static void probe_gather_quads(const probe_input *in, uint32_t *out) {
    for (uint32_t at = 0; at < ITEMS; at += LANES) {
        vfloat quads[4];
        gather_quads(in->b, in->indices + at, at < ITEMS / 2 ? sizeof(float) : 3, quads);
        for (uint32_t k = 0; k < 4; k++)
            int_store(out + k * ITEMS + at, as_int(quads[k]));
    }
}

static void probe_store_octets(const probe_input *in, uint32_t *out) {
    static float stored[1 + ITEMS];
    for (uint32_t end = ITEMS / 8; end > 0; end -= LANES) {
        vfloat fields[8];
        for (uint32_t k = 0; k < 8; k++)
            fields[k] = load(in->b + k * (ITEMS / 8) + end - LANES);
        store_octets(stored + 1 + 8 * (end - LANES), fields);
    }
    memcpy(out, stored, sizeof stored);
}

static void probe_store_interleaved(const probe_input *in, uint32_t *out) {
    for (uint32_t end = ITEMS; end > 0; end -= LANES)
        store_interleaved(out + 2 * (end - LANES), int_load(in->int_a + end - LANES),
                          int_load(in->int_b + end - LANES));
}

static void probe_store_low_bytes(const probe_input *in, uint32_t *out) {
    for (uint32_t end = ITEMS; end > 0; end -= LANES)
        store_low_bytes((uint8_t *)out + 1 + end - LANES, int_load(in->int_b + end - LANES));
}

/* The rounding error of a product comes out whole with FMA, and as 0 without. It is known here: 2^-24, or 2^-60. */
static void probe_loose_products(const probe_input *in, uint32_t *out) {
    const vfloat near_one = splat(1 + 0x1p-12f), square = splat(1 + 0x1p-11f), error = splat(HAS_FMA ? 0x1p-24f : 0);
    const vdouble f64_near_one = f64_splat(1 + 0x1p-30);
    const vfloat f64_error = narrow(f64_sub_product(f64_splat(1 + 0x1p-29), f64_near_one, f64_near_one));
    out[0] = !all(equal(add_product(sub(zero(), square), near_one, near_one), error));
    out[1] = !all(equal(sub_product(square, near_one, near_one), sub(zero(), error)));
    out[2] = !all(equal(f64_error, splat(HAS_FMA ? -0x1p-60f : 0)));

    /* Whole numbers, for which nothing rounds. */
    for (uint32_t at = 0; at < ITEMS; at += LANES) {
        const vfloat a = to_float(int_load(in->indices + at)), b = to_float(counting_from(at)), c = splat(3);
        int_store(out + ITEMS + at, as_int(add_product(c, a, b)));
        int_store(out + 2 * ITEMS + at, as_int(sub_product(c, a, b)));
        int_store(out + 3 * ITEMS + at, as_int(narrow(f64_sub_product(widen(b), widen(a), widen(c)))));
    }
}
