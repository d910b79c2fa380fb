/// @file
/// The contract of lab 06.
#pragma once

/// Sets `y` to the product of the matrix `a` and the vector `x`.
///
/// `a` has `rows` × `cols` elements, stored row after row; `x` has `cols`, and `y` has `rows`. All
/// three are host memory. `rows` is from 1 to 2²², `cols` is from 1 to 70,000, and `a` has at most
/// 6144² elements. The sums may be taken in any order, in `float` or better.
void matvec(const float* a, const float* x, float* y, int rows, int cols);
