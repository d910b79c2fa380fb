/// @file
/// Numbers and names as every view shows them.
#pragma once

#include "course/results/results.hpp"

namespace gpulab {

/// Significant digits and no exponent: 0.0412, 1.80, 12.3, 4210.
std::string format_number(double value, int digits = 3);

/// "840 ns", "2.10 ms"; a dash for none.
std::string format_seconds(std::optional<double> seconds, int digits = 3);

/// "1.80×"; a dash for none.
std::string format_ratio(std::optional<double> ratio);

/// "4,194,304"
std::string format_count(std::uint64_t count);

/// "global load sectors"
std::string format_counter(Counter counter);

/// "cpu", "openmp ×4", "gpu", "sim"
std::string format_device(const Measurement& row);

/// A line that names what widened the range of `name`'s prediction; or nothing, if nothing did.
std::string format_caveats(const std::string& name, const Prediction& time);

/// Relative to the current folder if it lies inside it.
std::string format_path(const std::string& path);

/// One counter over another, to one decimal. Empty if the second is zero.
std::string ratio_of(const Counters& counters, Counter counter, Counter per);

/// "83%", "1.2%", "<0.1%"
std::string format_share(double share);

/// The share of lanes that were active, over all instructions: "97%".
std::string format_active_lanes(const Counters& counters);

}  // namespace gpulab
