/// @file
/// The contract of lab 14.
#pragma once

/// Sets `c` to `a` times `b`, in mixed precision: each element of `a` and `b` is first rounded to
/// the nearest half, and the products are then computed and summed as floats.
///
/// `a` is `rows` × `inner`, `b` is `inner` × `cols`, and `c` is `rows` × `cols`, each stored row
/// after row in host memory. Each dimension is from 1 to 8,192, and no matrix has more than
/// 9,000,000 elements. No element is too large for a half.
void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols);
