/// @file
/// Puts many versions of one file into one program. A compiler spends most of its time on the
/// headers, and then reads them only once.
#pragma once

#include <string>
#include <vector>

namespace gpulab {

/// The environment variable that tells the program which of its versions to run, from 0.
constexpr const char* kVersionVariable = "GPULAB_MUTANT";

/// A source that includes each of `files` in a namespace of its own. They are versions of
/// `original`. It passes on the calls of those functions that the text `contracts` declares.
/// It expects the layout that clang-format gives, and otherwise may not compile.
std::string source_of_versions(const std::string& original, const std::string& contracts,
                               const std::vector<std::string>& files);

}  // namespace gpulab
