#include <opencv2/core.hpp>

#include "harness/transpose.hpp"

void transpose(const float* in, float* out, int rows, int cols) {
  cv::Mat result(cols, rows, CV_32F, out);
  cv::transpose(cv::Mat(rows, cols, CV_32F, const_cast<float*>(in)), result);
}
