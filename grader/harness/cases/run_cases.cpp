#include "cases/run_cases.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "cases/session.hpp"

namespace gpulab::cases {
namespace {

// GoogleTest reports an exception while it is still handling it.
std::string fault_of_lab(const testing::TestPartResult& part) {
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    return error.what();
  }
  return fmt::format("The lab is at fault, and not your file: its own check at {}:{} failed.",
                     part.file_name() != nullptr ? part.file_name() : "?", part.line_number());
}

class GroupRecorder : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { session().group = {}; }

  // A plain EXPECT in a lab's cases checks the lab, since it has no student's answer to look at.
  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (!part.passed() && session().group.passed()) {
      session().group = {.status = part.skipped() ? Status::kSkipped : Status::kKitError,
                         .message = part.skipped() ? part.message() : fault_of_lab(part)};
    }
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    session().report.groups[fmt::format("{}.{}", test.test_suite_name(), test.name())] =
        session().group;
  }
};

}  // namespace

int run_cases(int argc, char** argv) {
  try {
    testing::InitGoogleTest(&argc, argv);
    if (argc != 2) throw UsageError("the grader starts this program; run ./gpulab check");
    session().job = read_job(argv[1]);
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new GroupRecorder);
    const int status = RUN_ALL_TESTS();
    write_job_report(job(), session().report);
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return kExitKitFailed;
  }
}

}  // namespace gpulab::cases
