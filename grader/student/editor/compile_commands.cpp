#include "student/editor/compile_commands.hpp"

#include <algorithm>

#include "base/compilation_database.hpp"
#include "base/text.hpp"
#include "student/editor/clang_flags.hpp"

namespace gpulab {
namespace {

// The format has no comments and allows no key of our own. So the first entry's `output`, which
// clangd ignores, holds this and a fingerprint of the file without that fingerprint.
constexpr std::string_view kSignature = "gpulab-schema-1-";

std::string with_signature(std::string text) {
  const std::string print = fingerprint(text);
  return text.insert(text.find(kSignature) + kSignature.size(), print);
}

bool is_as_we_wrote_it(const std::string& text) {
  const std::size_t at = text.find(kSignature);
  if (at == std::string::npos) return false;
  const std::size_t print = at + kSignature.size();
  return with_signature(std::string(text).erase(print, text.find('"', print) - print)) == text;
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const auto& entry : fs::recursive_directory_iterator(folder, no_folder))
    files.push_back(entry);
  std::sort(files.begin(), files.end());
  return files;
}

// Empty for what is no source file.
std::vector<std::string> flags_for(const fs::path& file, const ClangFlags& flags) {
  const fs::path extension = file.extension();
  if (extension == ".cu" || extension == ".cuh") return flags.cuda;
  if (extension != ".cpp" && extension != ".hpp") return {};
  return file.parent_path().filename() == "harness" ? flags.harness : flags.host;
}

CompileCommand entry_for(const Kit& kit, const fs::path& file, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"-c", file});
  return {.directory = kit.root, .file = file, .arguments = flags};
}

void add_labs(std::vector<CompileCommand>& entries, const Kit& kit, const ClangFlags& all_flags) {
  for (const fs::path& half : {kit.root / "labs", kit.root / "solutions"}) {
    for (const fs::path& file : files_under(half)) {
      std::vector<std::string> flags = flags_for(file, all_flags);
      if (flags.empty()) continue;
      flags.push_back("-I" + (kit.root / "labs" / *file.lexically_relative(half).begin()).string());
      entries.push_back(entry_for(kit, file, flags));
    }
  }
}

// CMake lists a unity build's one file, and not those that it includes.
std::vector<fs::path> sources_of(const fs::path& unit) {
  if (unit.parent_path().filename() != "Unity") return {unit};
  constexpr std::string_view kInclude = "#include \"";
  std::vector<fs::path> sources;
  for (const std::string& line : split_lines(read_file(unit))) {
    if (line.starts_with(kInclude))
      sources.emplace_back(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
  }
  return sources;
}

void add_the_kit(std::vector<CompileCommand>& entries, const Kit& kit, const ClangFlags& flags) {
  for (const char* part : {"common", "grader"}) {
    for (const fs::path& file : files_under(kit.root / part)) {
      if (file.extension() == ".cu" && !flags.cuda.empty())
        entries.push_back(entry_for(kit, file, flags.cuda));
    }
  }
  const fs::path from_cmake = kit.built / "compile_commands.json";
  if (!fs::exists(from_cmake)) return;
  for (CompileCommand& entry : parse_compilation_database(read_file(from_cmake))) {
    for (const fs::path& source : sources_of(entry.file)) {
      if (*source.lexically_relative(kit.root).begin() == "labs") continue;
      // clangd puts an entry's file in the place of the one that its command names.
      entry.file = source;
      entries.push_back(entry);
    }
  }
}

std::string compile_commands(const Kit& kit) {
  const ClangFlags flags = clang_flags(kit);
  std::vector<CompileCommand> entries;
  add_labs(entries, kit, flags);
  for (const fs::path& header : files_under(kit.sources / "common/include/gpulab")) {
    if (header.extension() != ".hpp") continue;
    const bool is_kokkos = contains(read_file(header), "<Kokkos_") || flags.cuda.empty();
    entries.push_back(entry_for(kit, header, is_kokkos ? flags.host : flags.cuda));
  }
  if (kit.sources == kit.root) add_the_kit(entries, kit, flags);
  entries.at(0).output = kSignature;
  return with_signature(compilation_database_text(entries));
}

}  // namespace

void refresh_compile_commands(const Kit& kit) noexcept {
  try {
    const fs::path file = kit.root / "compile_commands.json";
    if (!kit.can_compile() || !kit.has_course || fs::is_symlink(file)) return;
    const std::string before = fs::exists(file) ? read_file(file) : "";
    if (!before.empty() && !is_as_we_wrote_it(before)) return;
    if (const std::string now = compile_commands(kit); now != before) write_atomically(file, now);
  } catch (const std::exception&) {
    return;  // A course may be read-only, and the command that was asked for must still run.
  }
}

}  // namespace gpulab
