// Four floats, which is what one 16-byte access moves.
#pragma once

#include "thread.cuh"

namespace match3 {

M3_FN float4 splat(float value) { return make_float4(value, value, value, value); }
M3_FN float4 read4(const float* from) { return *reinterpret_cast<const float4*>(from); }
M3_FN void store4(float* to, float4 values) { *reinterpret_cast<float4*>(to) = values; }

// Through the read-only cache, so only for what no block of this launch writes.
M3_FN float4 load4(const float* from) { return __ldg(reinterpret_cast<const float4*>(from)); }
M3_FN float4 load4_if(bool wanted, const float* from) { return wanted ? load4(from) : splat(0); }

M3_FN float4 operator+(float4 a, float4 b) {
  return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

M3_FN float4 operator*(float4 a, float4 b) {
  return make_float4(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
}

M3_FN void add_product(float4& sum, float a, float4 b) {
  sum = make_float4(fmaf(a, b.x, sum.x), fmaf(a, b.y, sum.y), fmaf(a, b.z, sum.z),
                    fmaf(a, b.w, sum.w));
}

// A 4 × 4 matrix in registers, where turning it costs nothing.
struct Square {
  float4 row[4];

  M3_FN Square transposed() const {
    const float4 a = row[0], b = row[1], c = row[2], d = row[3];
    return {
        {{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}, {a.w, b.w, c.w, d.w}}};
  }
};

template <class Row>
M3_FN Square square_of(Row row) {
  return {{row(0), row(1), row(2), row(3)}};
}

}  // namespace match3
