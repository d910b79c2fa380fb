// Opens the pages that gpulab writes in Chromium, at a phone's width and at a projector's.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "base/text.hpp"
#include "course/results/store.hpp"
#include "end_to_end/workspace.hpp"
#include "views/compare/discussion.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;
using testing::Not;

// The pages allow no script, so a page of ours holds them in frames and looks in.
constexpr std::string_view kInspector = R"(<script>
async function inspect() {
  const notes = [];
  for (const frame of document.querySelectorAll('iframe')) {
    const page = frame.contentDocument;
    for (const folded of page.querySelectorAll('details')) folded.open = true;
    if (page.documentElement.scrollWidth > frame.width) notes.push('FAULT: it scrolls sideways');
    for (const plot of page.querySelectorAll('figure > svg')) {
      const title = plot.querySelector('title').textContent;
      const edge = plot.getBoundingClientRect();
      notes.push(`${edge.width >= 280 ? 'plot' : 'FAULT: tiny plot'} at ${frame.width}: ${title}`);
      for (const part of plot.querySelectorAll('text, polyline, polygon, rect')) {
        const box = part.getBoundingClientRect();
        if (box.left < edge.left - 1 || box.right > edge.right + 1 || box.bottom > edge.bottom + 1)
          notes.push(`FAULT: ${part.outerHTML} is cut off`);
      }
      for (const picture of plot.querySelectorAll('image')) {
        if (!(await loads(picture.getAttribute('href')))) notes.push('FAULT: a damaged picture');
      }
    }
  }
  for (const file of document.images) {
    if (file.naturalWidth == 0) notes.push(`FAULT: ${file.src} is not SVG`);
  }
  document.body.textContent = notes.join('\n');
  document.querySelector('script').remove();
}
const loads = src => new Promise(say => Object.assign(
    new Image(), {onload: () => say(true), onerror: () => say(false), src}));
</script><body onload='inspect()'>)";

// Steps through the slides with the keys, as a lecturer would.
constexpr std::string_view kLecturer = R"(<script>
function lecture(view) {
  const notes = [];
  const press = key => view.dispatchEvent(new view.KeyboardEvent('keydown', {key}));
  const answers = view.document.querySelector('aside');
  if (answers.offsetHeight > 0) notes.push('FAULT: the answers show at once');
  for (const slide of view.document.querySelectorAll('section')) {
    const title = slide.querySelector('h2, h3, th').textContent;
    if (Math.abs(slide.getBoundingClientRect().top) > 1) notes.push(`FAULT: no key led to ${title}`);
    const fits = [slide, ...slide.querySelectorAll('.table')].every(
        part => part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1);
    notes.push(`${fits ? 'slide' : 'FAULT: too full'}: ${title}`);
    press('ArrowRight');
  }
  press('n');
  if (answers.offsetHeight == 0) notes.push('FAULT: N shows no answers');
  document.body.textContent = notes.join('\n');
  document.querySelector('script').remove();
}
</script><body onload='lecture(frames[0])'>)";

class Browser : public Workspace {
 protected:
  /// What the inspector found, and Chromium's log, in which a console's messages say CONSOLE.
  std::string inspect(const std::string& page) const {
    std::string html = fmt::format(
        "<meta charset=utf-8>{0}<iframe width=360 src='{1}'></iframe><iframe width=1920 "
        "src='{1}'></iframe>",
        kInspector, page);
    std::error_code no_plots;
    for (const auto& file : fs::directory_iterator(folder() / "out/plots", no_plots))
      html += fmt::format("<img src='out/plots/{}'>", file.path().filename().string());
    return shown_in_chromium(html);
  }

  std::string shown_in_chromium(const std::string& html) const {
    write_atomically(folder() / "inspector.html", html);
    const char* chosen = std::getenv("GPULAB_BROWSER");
    Command command{
        .arguments = {chosen != nullptr ? chosen : "chromium", "--headless", "--disable-gpu",
                      "--disable-quic", "--no-first-run", "--disable-background-networking",
                      "--disable-component-update", "--disable-sync",
                      "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
                      "--enable-logging=stderr", "--virtual-time-budget=5000", "--dump-dom",
                      "--user-data-dir=" + (folder() / "profile").string(),
                      "file://" + (folder() / "inspector.html").string()},
        .limits = {.wall_seconds = 120}};
    if (geteuid() == 0) command.arguments.emplace_back("--no-sandbox");
    return run_process(command).output;
  }

  void expect_plots(const std::string& page, const std::vector<std::string>& titles) const {
    const std::string seen = inspect(page);
    EXPECT_THAT(seen, Not(testing::AnyOf(HasSubstr("FAULT"), HasSubstr("CONSOLE"))));
    for (const std::string& title : titles) {
      for (const int width : {360, 1920})
        EXPECT_THAT(seen, HasSubstr(fmt::format("plot at {}: {}", width, title)));
    }
  }
};

// Made-up figures, for what this machine may not have: a GPU, many threads and many series.
Results crowded_results() {
  const std::string attack = "</title></svg><script>console.error(1)</script>\x1b\"'&";
  const Verdict failure{
      .status = Status::kFailed, .input = attack, .message = attack, .wrong_cells = {"..#", "###"}};
  Results results{
      .machine = {.cpu = attack, .cores = 8, .gpus = {attack}},
      .exercises = {{.name = "add", .lab = attack, .status = Status::kFailed, .failure = failure}},
      .roofs = {{"cpu", 2e10, 1e11}, {"gpu", 3e11, 8e12}}};
  for (int series = 0; series < 8; ++series) {
    for (const double items : {1e3, 1e5, 1e7}) {
      for (const int threads : {1, 8}) {
        const double seconds = series * 1e-5 + items * 1e-9 / (series + threads);
        results.measurements.push_back({.lab = attack,
                                        .benchmark = attack,
                                        .implementation = fmt::format("{} {}", series, attack),
                                        .model = Model::kKokkos,
                                        .device = series < 4 ? "openmp" : "gpu",
                                        .threads = threads,
                                        .size = fmt::format("{:.0f}", items),
                                        .items = items,
                                        .bytes = 12 * items,
                                        .flops = items,
                                        .seconds = seconds,
                                        .spread = 0.2,
                                        .total_seconds = 3 * seconds,
                                        .speedup = items * 1e-9 / seconds,
                                        .total_speedup = items * 1e-9 / seconds / 3});
      }
    }
  }
  return results;
}

TEST_F(Browser, TheInspectorSeesWhatIsWrong) {
  write_atomically(folder() / "out/plots/bad.svg", "<svg>&");
  write_atomically(folder() / "page.html",
                   "<script>nonsense()</script><pre>" + std::string(200, 'x'));
  EXPECT_THAT(inspect("page.html"),
              testing::AllOf(HasSubstr("CONSOLE"), HasSubstr("scrolls sideways\n"),
                             HasSubstr("bad.svg is not SVG")));
}

TEST_F(Browser, ShowsAGrade) {
  const Finished graded = gpulab({"grade", "add_cuda", "pi_cuda", "threshold_cuda", "--solutions",
                                  "--tuned", "--device", "sim", "--out", "out"});
  ASSERT_EQ(graded.exit_code, 0) << graded.output;
  expect_plots("out/report.html",
               {"What does parallel work gain?", "Is the GPU worth it?", "The best of each side",
                "Time against size", "Speedup against size", "Roofline", "The error in π",
                "Before and after", "The picture's histogram", "4 sectors, the fewest possible"});
}

TEST_F(Browser, ShowsCrowdedRunsOverlaid) {
  write_results(folder() / "a.json", crowded_results());
  const Finished reported = gpulab({"report", "a.json", "a.json", "--out", "out"});
  ASSERT_EQ(reported.exit_code, 0) << reported.output;
  expect_plots("out/report.html",
               {"Speedup of the whole call", "Scaling with threads", "Kernel against transfer",
                "B: Roofline", "A: Where add is wrong"});
}

TEST_F(Browser, ShowsAComparisonOfTheStudentsFiles) {
  // Still right, but a warp now walks down a column.
  std::string strided =
      edited_solution("matmul_cuda", "blockDim.x + threadIdx.x", "blockDim.x + threadIdx.y");
  const std::string_view row = "blockDim.y + threadIdx.y";
  write_work("matmul_cuda",
             strided.replace(strided.find(row), row.size(), "blockDim.y + threadIdx.x"));
  fs::create_symlink(exercise_named("matmul_kokkos").solution, folder() / "matmul_kokkos.cpp");
  const Finished compared =
      gpulab({"compare", "matmul_cuda", "--work", ".", "--device", "sim", "--out", "out"});
  ASSERT_EQ(compared.exit_code, 0) << compared.output;
  for (const char* line :
       {"multiply<<<grid, block>>>.* │", "compile time +[0-9.]+ m?s +[0-9.]+ m?s",
        "block +16×16 +[0-9]+", "registers +[0-9]+ +[0-9]+", "occupancy +[0-9]+% +[0-9]+%"})
    EXPECT_THAT(compared.output, testing::ContainsRegex(line));
  EXPECT_THAT(compared.output,
              testing::ContainsRegex("design, with Kokkos +~0[.][0-9]+× +global [a-z]+ sectors"));
  EXPECT_THAT(compared.output, testing::EndsWith("itself.\n"));
  expect_plots("out/compare-03_matrix_multiply.html",
               {"Time against size", "16 sectors, where 2 would do"});
}

TEST_F(Browser, StepsThroughSlidesThatFitAProjector) {
  const Finished compared = gpulab({"compare", "02", "--solutions", "--device", "sim", "--out", ".",
                                    "--slides", "lecture.html"});
  ASSERT_EQ(compared.exit_code, 0) << compared.output;
  const std::string seen = shown_in_chromium(fmt::format(
      "<meta charset=utf-8>{}<iframe width=1280 height=720 src=lecture.html></iframe>", kLecturer));
  EXPECT_THAT(seen, Not(testing::AnyOf(HasSubstr("FAULT"), HasSubstr("CONSOLE"))));
  const std::string question =
      discussion_in(read_file(kit.root / "solutions/02_vector_add/teaching.md")).at(0).title;
  for (const std::string& title : std::vector<std::string>{
           question, "add_cuda", "The figures", "The cause", "The three answers", "On real cards"})
    EXPECT_THAT(seen, HasSubstr("slide: " + title));
}

}  // namespace
}  // namespace gpulab
