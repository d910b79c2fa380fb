#include <opencv2/imgproc.hpp>

#include "harness/blur.hpp"

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
  const cv::Mat source(rows, cols, CV_32F, const_cast<float*>(in));
  const cv::Mat square(2 * radius + 1, 2 * radius + 1, CV_32F, const_cast<float*>(weights));
  cv::Mat result(rows, cols, CV_32F, out);
  cv::filter2D(source, result, CV_32F, square, {radius, radius}, 0, cv::BORDER_REPLICATE);
}
