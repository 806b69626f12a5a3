// The kernels for NEON, which every AArch64 processor has. Linters read this file elsewhere too.
#ifdef __aarch64__
#include <arm_neon.h>

#define PX_LANES 4
#include "render/software/tile.h"

const Kernels kernels_neon = TILE_KERNELS;

KERNEL uint32_t px_signs(Ints lanes) {
    return vaddvq_u32((uint32x4_t)((Px)(lanes >> 31) & (Px){1, 2, 4, 8}));
}

KERNEL Ints px_clamp(Ints value, Ints low, Ints high) {
    return (Ints)vminq_s32(vmaxq_s32((int32x4_t)value, (int32x4_t)low), (int32x4_t)high);
}

KERNEL Px px_add(Px a, Px b) {
    return (Px)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

KERNEL Wide px_alphas(Px pixels) {
    Px bytes = (Px)px_lane_numbers() * 0x00040004 + 0x80038003;
    return (Wide)vqtbl1q_u8((uint8x16_t)pixels, (uint8x16_t)bytes);
}

KERNEL Wide px_divide_255(Wide value) {
    return (Wide)vrshrq_n_u16(vrsraq_n_u16((uint16x8_t)value, (uint16x8_t)value, 8), 8);
}

KERNEL Wide px_weight(Ints share) {
    return px_negative_fraction(share);
}

KERNEL Wide px_mix_wide(Wide first, Wide second, Wide weight) {
    return first + (Wide)vqrdmulhq_s16((int16x8_t)(first - second), (int16x8_t)weight);
}

KERNEL uint8x16_t bytes_of_lanes(Ints index) {
    return (uint8x16_t)((Px)index * 0x04040404 + 0x03020100);
}

KERNEL Px px_pick(Px pixels, Ints index) {
    return (Px)vqtbl1q_u8((uint8x16_t)pixels, bytes_of_lanes(index));
}

KERNEL Px px_pick_of_two(Px low, Px high, Ints index) {
    uint8x16x2_t both = {{(uint8x16_t)low, (uint8x16_t)high}};
    return (Px)vqtbl2q_u8(both, bytes_of_lanes(index));
}

KERNEL PxPair px_unzip(Px low, Px high) {
    return (PxPair){(Px)vuzp1q_u32((uint32x4_t)low, (uint32x4_t)high),
                    (Px)vuzp2q_u32((uint32x4_t)low, (uint32x4_t)high)};
}
#endif
