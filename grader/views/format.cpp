#include "views/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gpulab {

std::string format_number(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  const double rounded = std::stod(fmt::format("{:.{}e}", value, digits - 1));
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(rounded))));
  return fmt::format("{:.{}f}", rounded, std::max(decimals, 0));
}

std::string format_seconds(std::optional<double> seconds, int digits) {
  if (!seconds) return "-";
  double value = std::stod(fmt::format("{:.{}e}", *seconds, digits - 1));
  for (const char* unit : {" s", " ms", " µs"}) {
    if (value >= 0.9995) return format_number(value, digits) + unit;
    value *= 1000;
  }
  return format_number(value, digits) + " ns";
}

std::string format_ratio(std::optional<double> ratio) {
  return ratio ? format_number(*ratio) + "×" : "-";
}

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string format_counter(Counter counter) { return replace_all(counter.text(), "_", " "); }

std::string format_device(const Measurement& row) {
  return row.device == Device::kOpenMP ? fmt::format("openmp ×{}", row.threads) : row.device.text();
}

std::string format_caveats(const std::string& name, const Prediction& time) {
  if (time.caveats.empty()) return {};
  return fmt::format("The range of {} is wider, because the model is unsure of: {}.\n", name,
                     fmt::join(time.caveats, "; "));
}

std::string format_path(const std::string& path) {
  std::error_code deleted;
  const std::string here = fs::current_path(deleted).string() + '/';
  return !deleted && path.starts_with(here) ? path.substr(here.size()) : path;
}

std::string ratio_of(const Counters& counters, Counter counter, Counter per) {
  const double divisor = count_of(counters, per);
  if (divisor == 0) return {};
  return fmt::format("{:g}", std::round(10.0 * count_of(counters, counter) / divisor) / 10);
}

std::string format_share(double share) {
  if (share < 0.0005) return "<0.1%";
  return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

std::string format_active_lanes(const Counters& counters) {
  const auto lanes = static_cast<double>(32 * count_of(counters, Counter::kWarpInstructions));
  if (lanes == 0) return "-";
  return fmt::format(
      "{:.0f}%",
      100 * static_cast<double>(count_of(counters, Counter::kThreadInstructions)) / lanes);
}

}  // namespace gpulab
