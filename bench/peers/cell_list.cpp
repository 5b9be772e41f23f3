// The tuned baseline for equal spheres: a cell list in AVX2, as particle simulations write it. A counting sort orders
// the points by cell, x fastest. The later neighbours of a point then lie in five runs, which it tests eight at a time.
#include "peers/adapter.hpp"

#include <algorithm>
#include <array>
#include <immintrin.h>
#include <utility>

#define AVX2 __attribute__((target("avx2,fma,bmi2,popcnt")))

namespace {

constexpr uint32_t LANES = 8;

// Hits that are collected before they become pairs.
constexpr size_t HIT_BATCH = 512;

// Cells are one diameter wide in y and z. In x a diameter has `slices` of them. Empty cells surround the points, so
// that every neighbour exists.
struct Grid {
    std::array<float, 3> origin, scale;
    int slices, row, layer;
    size_t cells;
};

AVX2 std::pair<float, float> range_of(const float *values, uint32_t count) {
    __m256 low = _mm256_set1_ps(values[count - 1]), high = low;
    for (size_t i = 0; i + LANES <= count; i += LANES) {
        low = _mm256_min_ps(low, _mm256_loadu_ps(values + i));
        high = _mm256_max_ps(high, _mm256_loadu_ps(values + i));
    }
    std::array<float, size_t{3} * LANES> rest{};
    rest.fill(values[0]);
    _mm256_storeu_ps(rest.data(), low);
    _mm256_storeu_ps(&rest[LANES], high);
    std::copy(values + count - count % LANES, values + count, &rest[size_t{2} * LANES]);
    const auto ends = std::minmax_element(rest.begin(), rest.end());
    return {*ends.first, *ends.second};
}

Grid plan_grid(const carom_spheres &spheres, float diameter, int slices) {
    const std::array<const float *, 3> axes{spheres.x, spheres.y, spheres.z};
    Grid grid{};
    std::array<int, 3> widths{};
    for (size_t k = 0; k < 3; k++) {
        const auto [low, high] = range_of(axes[k], spheres.count);
        grid.origin[k] = low;
        grid.scale[k] = 0.999f / diameter;
        widths[k] = static_cast<int>((high - low) * grid.scale[k]) + 1;
    }
    grid.slices = slices;
    grid.scale[0] *= static_cast<float>(grid.slices);
    grid.row = (widths[0] + 2) * grid.slices;
    grid.layer = grid.row * (widths[1] + 2);
    grid.cells = static_cast<size_t>(grid.layer) * static_cast<size_t>(widths[2] + 1);
    return grid;
}

AVX2 void find_cells(Grid grid, const float *x, const float *y, const float *z, size_t count,
                     uint32_t *__restrict cells) {
    for (size_t i = 0; i < count; i++) {
        const int slice = static_cast<int>((x[i] - grid.origin[0]) * grid.scale[0]) + grid.slices;
        const int row = static_cast<int>((y[i] - grid.origin[1]) * grid.scale[1]) + 1;
        const int layer = static_cast<int>((z[i] - grid.origin[2]) * grid.scale[2]);
        cells[i] = static_cast<uint32_t>(layer * grid.layer + row * grid.row + slice);
    }
}

class CellList {
  public:
    CellList(const carom_geometries &set, const carom_geometries * /*other*/, const peer_setting &setting)
        : spheres_(set.as.spheres), slices_(static_cast<int>(setting.values[0])) {
        for (uint32_t mask = 0; mask < packing_.size(); mask++)
            for (uint32_t bits = mask, at = 0; bits != 0; bits &= bits - 1)
                packing_[mask][at++] = static_cast<uint32_t>(__builtin_ctz(bits));
    }

    carom_pairs find() {
        found_ = 0;
        const float diameter = 2 * spheres_.radius[0];
        const Grid grid = plan_grid(spheres_, diameter, slices_);
        sort(grid, spheres_);
        search(grid, spheres_.count, diameter);
        return {pairs_.data(), found_};
    }

  private:
    struct Point {
        float x, y, z;
        uint32_t id;
    };

    // The points move as whole structs, so that each misses the cache once, and are then split into arrays.
    AVX2 void sort(const Grid &grid, const carom_spheres &spheres) {
        constexpr size_t AHEAD = 16;
        const size_t count = spheres.count;
        for (auto *words : {&cells_, &ids_, &hits_, &owners_})
            words->resize(count + HIT_BATCH + 2 * AHEAD);
        for (auto *floats : {&x_, &y_, &z_})
            floats->resize(count + LANES);
        points_.resize(count);
        starts_.assign(grid.cells + 2, 0);

        uint32_t *const __restrict cells = cells_.data(), *const __restrict cursors = &starts_[1];
        find_cells(grid, spheres.x, spheres.y, spheres.z, count, cells);
        for (size_t i = 0; i < count; i++)
            cursors[cells[i]]++;
        uint32_t total = 0;
        for (size_t cell = 0; cell <= grid.cells; cell++)
            total += std::exchange(cursors[cell], total);
        for (size_t i = 0; i < count; i++)
            cells[i] = cursors[cells[i]]++;
        Point *const __restrict points = points_.data();
        for (uint32_t i = 0; i < count; i++) {
            __builtin_prefetch(points + cells[i + AHEAD], 1);
            points[cells[i]] = {spheres.x[i], spheres.y[i], spheres.z[i], i};
        }
        split(points, count, x_.data(), y_.data(), z_.data(), ids_.data());
        find_cells(grid, x_.data(), y_.data(), z_.data(), count, cells);
    }

    AVX2 static void split(const Point *points, size_t count, float *__restrict x, float *__restrict y,
                           float *__restrict z, uint32_t *__restrict ids) {
        for (size_t i = 0; i < count; i++) {
            x[i] = points[i].x;
            y[i] = points[i].y;
            z[i] = points[i].z;
            ids[i] = points[i].id;
        }
    }

    AVX2 static __m256i load(const uint32_t *from) {
        return _mm256_loadu_si256(reinterpret_cast<const __m256i *>(from));
    }
    AVX2 static void store(void *to, __m256i value) { _mm256_storeu_si256(static_cast<__m256i *>(to), value); }

    AVX2 void search(Grid grid, uint32_t count, float diameter) {
        const std::array<int, 5> rows{0, grid.row, grid.layer - grid.row, grid.layer, grid.layer + grid.row};
        const float *const x = x_.data(), *const y = y_.data(), *const z = z_.data();
        const uint32_t *const ids = ids_.data(), *const starts = starts_.data(), *const cells = cells_.data();
        uint32_t *const hits = hits_.data(), *const owners = owners_.data();
        const __m256 limit = _mm256_set1_ps(-diameter * diameter);
        size_t listed = 0;
        for (uint32_t i = 0; i < count; i++) {
            const __m256 own_x = _mm256_set1_ps(x[i]), own_y = _mm256_set1_ps(y[i]), own_z = _mm256_set1_ps(z[i]);
            const uint32_t *const cell = starts + cells[i];
            size_t owned = listed;
#pragma GCC unroll 5
            for (const int &row : rows) {
                const uint32_t end = cell[row + grid.slices + 1];
                uint32_t at = &row == rows.data() ? i + 1 : cell[row - grid.slices];
                do {
                    const __m256 dx = _mm256_loadu_ps(x + at) - own_x, dy = _mm256_loadu_ps(y + at) - own_y;
                    const __m256 dz = _mm256_loadu_ps(z + at) - own_z;
                    const __m256 gap = _mm256_fmadd_ps(dz, dz, _mm256_fmadd_ps(dy, dy, _mm256_fmadd_ps(dx, dx, limit)));
                    const uint32_t near =
                        _bzhi_u32(static_cast<uint32_t>(_mm256_movemask_ps(gap)), std::min(end - at, LANES));
                    store(hits + listed, _mm256_permutevar8x32_epi32(load(ids + at), load(packing_[near].data())));
                    listed += static_cast<size_t>(_mm_popcnt_u32(near));
                    at += LANES;
                } while (at < end);
            }
            const __m256i owner = _mm256_set1_epi32(static_cast<int>(ids[i]));
            do {
                store(owners + owned, owner);
                store(owners + owned + LANES, owner);
                owned += size_t{2} * LANES;
            } while (owned < listed);
            if (listed >= HIT_BATCH) write_pairs(std::exchange(listed, 0));
        }
        write_pairs(listed);
    }

    AVX2 __attribute__((noinline)) void write_pairs(size_t count) {
        if (pairs_.size() < found_ + count + LANES) pairs_.resize((found_ + count + LANES) * 3 / 2);
        const uint32_t *const hits = hits_.data(), *const owners = owners_.data();
        carom_pair *const out = &pairs_[found_];
        for (size_t i = 0; i < count; i += LANES) {
            const __m256i a = _mm256_min_epu32(load(hits + i), load(owners + i));
            const __m256i b = _mm256_max_epu32(load(hits + i), load(owners + i));
            const __m256i low = _mm256_unpacklo_epi32(a, b), high = _mm256_unpackhi_epi32(a, b);
            store(out + i, _mm256_permute2x128_si256(low, high, 0x20));
            store(out + i + LANES / 2, _mm256_permute2x128_si256(low, high, 0x31));
        }
        found_ += count;
    }

    alignas(32) std::array<std::array<uint32_t, LANES>, 256> packing_{}; // the set lanes of each mask
    carom_spheres spheres_;
    int slices_;
    std::vector<uint32_t> starts_, cells_, ids_, hits_, owners_;
    std::vector<float> x_, y_, z_;
    std::vector<Point> points_;
    PairList pairs_;
    size_t found_ = 0;
};

bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

constexpr peer_setting slicings[] = {{"4 slices", {4}}, {"1 slice", {1}}, {"2 slices", {2}}, {"8 slices", {8}}, {}};

} // namespace

const touching_peer cell_list_peer =
    adapt_touching<CellList>({"cell-list", TOUCHING_PEER, slicings, has_avx2}, CAROM_SHAPE_SPHERE);
