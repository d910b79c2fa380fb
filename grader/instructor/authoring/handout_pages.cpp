#include "instructor/authoring/handout_pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/escape.hpp"
#include "base/text.hpp"

namespace gpulab::classroom {
namespace {

constexpr std::string_view kStudentsReadme = R"(# GPU programming

The labs of your course, in CUDA and Kokkos, with a checker. You need Linux, but no GPU: a simulator runs your kernels,
and explains a mistake at its line. The first command says what it will install, and asks.

```sh
./gpulab list                     # your progress, and the next step
./gpulab check {0:<18} # after you have edited its file
./gpulab hint                     # when you are stuck
./gpulab submit                   # packs your work into one zip, to hand in
```

## The labs

| Lab | Exercises |
|---|---|
{1}
## Guides

{2})";

// Files, and the folders above them.
std::set<fs::path> paths_among(const std::vector<PackedFile>& files) {
  std::set<fs::path> paths{"."};
  for (const PackedFile& file : files) {
    for (fs::path path = file.name; !path.empty(); path = path.parent_path()) paths.insert(path);
  }
  return paths;
}

std::string without_dead_links(std::string line, const fs::path& folder,
                               const std::set<fs::path>& paths) {
  for (std::size_t middle = 0; (middle = line.find("](", middle)) != std::string::npos; ++middle) {
    const std::size_t start = line.rfind('[', middle);
    const std::size_t end = line.find(')', middle);
    const bool is_in_code = std::count(line.begin(), line.begin() + middle, '`') % 2 == 1;
    if (start == std::string::npos || end == std::string::npos || is_in_code) continue;
    std::string target = line.substr(middle + 2, end - middle - 2);
    target.resize(std::min(target.find('#'), target.find_last_not_of('/') + 1));
    if (target.empty() || target.find_first_of(": %") != std::string::npos ||
        paths.contains((folder / target).lexically_normal()))
      continue;
    const std::size_t first = start > 0 && line[start - 1] == '!' ? start - 1 : start;
    line.replace(first, end + 1 - first, line.substr(start + 1, middle - start - 1));
    middle = first;
  }
  return line;
}

}  // namespace

std::string students_readme(const Course& course, const std::vector<PackedFile>& files) {
  const std::set<fs::path> paths = paths_among(files);
  std::string labs;
  for (const Lab& lab : course) {
    const std::string page = fmt::format("labs/{}/README.md", lab.name);
    const std::string title = lab.name.substr(0, lab.name.find('_')) + ' ' + html_text(lab.title);
    labs += "| " + (paths.contains(page) ? fmt::format("[{}]({})", title, page) : title) + " |";
    for (const Exercise& exercise : lab.exercises) labs += fmt::format(" `{}`", exercise.work.name);
    labs += " |\n";
  }
  std::string guides;
  for (const auto& [page, title] :
       {std::pair("docs/gpu-basics.md", "GPU basics: read this first"),
        std::pair("docs/students.md", "Commands, points and limits"),
        std::pair("docs/phrasebook.md", "From CUDA to Kokkos"),
        std::pair("docs/on-your-own.md", "From an empty folder to a program of your own"),
        std::pair("docs/simulator.md", "What the simulator finds and counts"),
        std::pair("docs/setup.md", "Setting up, also on Windows and macOS")}) {
    if (paths.contains(page)) guides += fmt::format("- [{}]({})\n", title, page);
  }
  return fmt::format(kStudentsReadme, exercises_of(course).at(0)->work.name, labs, guides);
}

void drop_dead_links(std::vector<PackedFile>& files) {
  const std::set<fs::path> paths = paths_among(files);
  for (PackedFile& file : files) {
    if (!file.name.ends_with(".md")) continue;
    std::string text;
    bool is_in_block = false;
    bool has_changed = false;
    for (const std::string& line : split_lines(file.contents)) {
      if (line.starts_with("```")) is_in_block = !is_in_block;
      const std::string kept =
          is_in_block ? line : without_dead_links(line, fs::path(file.name).parent_path(), paths);
      has_changed |= kept != line;
      text += kept + '\n';
    }
    if (has_changed) file.contents = text;
  }
}

}  // namespace gpulab::classroom
