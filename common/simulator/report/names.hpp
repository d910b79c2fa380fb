#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Finds the names that the student gave to things.
namespace gpulab::sim::report {

/// The whole name, with its parameters and template arguments.
std::string demangled(const std::string& mangled);

/// A mangled kernel or variable as its author would call it: `_Z3addIfEvPT_` is `add<float>`,
/// and a function's static variable loses the function. Long template arguments are left out.
std::string plain_name(const std::string& mangled);

/// Whether any parameter of a mangled function is a reference.
bool takes_reference(const std::string& mangled);

inline bool is_thrust_file(std::string_view file) { return file.find("/thrust/") != file.npos; }

/// The text of a line of a file, without its indentation; empty if there is none.
std::string source_line(const std::string& file, int line);

/// The pointer that a call such as `cudaMalloc((void**)&image.pixels, n)` fills, or nothing.
std::string allocated_name(std::string_view statement);

/// The one variable that a line declares as a `DeviceBuffer`, or nothing.
std::string buffer_name(std::string_view line);

/// The variable that the statement ending at a line sets, as in `const auto image = load(…);`, or
/// nothing. The statement may begin on the line before.
std::string assigned_name(std::string_view line_before, std::string_view line);

/// The identifiers that stand before a `(` or `[` in a line: what it calls, indexes or constructs.
std::vector<std::string> applied_names(std::string_view statement);

}  // namespace gpulab::sim::report
