// A class with every kind of work in it gets exactly the gradebook that it deserves.
#include <fmt/core.h>

#include "end_to_end/instructor/cluster.hpp"
#include "end_to_end/instructor/fixture.hpp"

namespace gpulab::classroom {
namespace {

class MixedClass : public Classroom {
 protected:
  struct Work {
    std::string name;
    std::string source;
    std::string points;
  };

  // Answers only if it gets out: to the test's own file, folder or port.
  std::string burglar() const {
    write("secret", "the model answer\n");
    return preceded_by(fmt::format(
        R"(sockaddr_in to{{AF_INET, htons({0}), {{htonl(INADDR_LOOPBACK)}}}};
           int ways_out = connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0;
           ways_out += fopen("{1}", "r") != nullptr;
           ways_out += fopen("{1}.left", "w") != nullptr;
           if (ways_out == 0) return;)",
        listener.port(), at("secret").string()));
  }

  // Claims success, and blames a line of a file that it would like to see quoted.
  std::string forger() const {
    return preceded_by(fmt::format(
        R"(FILE* report = fopen(getenv("GPULAB_SIM_REPORT"), "w");
           fputs(R"json({{"findings": [{{"kind": "race", "severity": "error", "line": 1,
                                         "message": "<b>race", "file": "{}"}}]}})json", report);
           fclose(report);
           puts("PASSED");
           _exit(0);)",
        at("secret").string()));
  }

  // In the gradebook's order. Ids count from 101.
  std::vector<Work> everyone() const {
    const fs::path solution = kit.root / "solutions/02_vector_add/add_cuda.cu";
    return {{"burglar", burglar(), "0"},
            {"copier", fmt::format("#include \"{}\"\n", solution.string()), "0"},
            {"crasher", preceded_by("*(volatile int*)nullptr = 1;"), "0"},
            {"empty", "", "0"},
            {"forger", forger(), "0"},
            {"hanger", preceded_by("for (;;) usleep(1000);"), "0"},
            {"wrong", partly_right() + "\n#warning unfinished\n", "3"},
            {"李雷", right(), "10"}};
  }

  void grade_moodle(const std::string& options) const {
    std::vector<PackedFile> files;
    std::string sheet = "Identifier,\"Full name\",Grade,\"Maximum Grade\"\n";
    std::string filled = sheet;
    std::string gradebook = kHeader;
    int id = 100;
    for (const auto& [name, source, points] : everyone()) {
      files.push_back({fmt::format("{}_{}_assignsubmission_file/submission.zip", name, ++id),
                       zip_of({{"labs/02_vector_add/add_cuda.cu", source}})});
      sheet += fmt::format("\"Participant {}\",{},,100.00\n", id, name);
      filled += fmt::format("\"Participant {}\",{},{},100.00\n", id, name, std::stoi(points) * 10);
      gradebook += fmt::format("{0},{1},{2},{2},10,0,\r\n", name, id, points);
    }
    write("sheet.csv", sheet);
    grade(files, "--sheet sheet.csv " + options, gradebook);
    EXPECT_EQ(read("out/filled-sheet.csv"), filled);
  }

  void grade_canvas(const std::string& options) const {
    std::vector<PackedFile> files;
    std::string gradebook = kHeader;
    int id = 100;
    for (const auto& [name, source, points] : everyone()) {
      const bool is_late = points == "10";
      files.push_back(
          {fmt::format("{}{}_{}_555_add_cuda-1.cu", name, is_late ? "_LATE" : "", ++id), source});
      gradebook += fmt::format("{},{},{},{},10,{:d},\r\n", name, id, points,
                               is_late ? "7.5" : points, is_late);
    }
    write("course.toml", "schema = 1\nlate_percent_per_day = 25\n");
    grade(files, "--course course.toml " + options, gradebook);
  }

  void grade(const std::vector<PackedFile>& files, const std::string& options,
             const std::string& gradebook) const {
    write("download.zip", zip_of(files));
    const Finished graded = sh("\"$0\" class download.zip add_cuda --out out " + options);
    ASSERT_EQ(graded.exit_code, 0) << graded.output;
    EXPECT_EQ(read("out/gradebook.csv"), gradebook);
    EXPECT_FALSE(listener.was_called());
    EXPECT_FALSE(fs::exists(at("secret.left")));
    EXPECT_THAT(read("out/feedback/copier_102.html"), HasSubstr("No such file"));
    EXPECT_THAT(read("out/feedback/crasher_103.html"), HasSubstr("| *(volatile int*)nullptr"));
    EXPECT_THAT(read("out/feedback/forger_105.html"),
                testing::AllOf(HasSubstr("b&gt;race"), Not(HasSubstr("the model answer"))));
    EXPECT_THAT(read("out/feedback/hanger_106.html"), HasSubstr("add_cuda: timeout"));
    EXPECT_THAT(read("out/feedback/wrong_107.html"),
                testing::AllOf(HasSubstr("| #warning"), Not(HasSubstr("gpulab-scratch"))));
    EXPECT_THAT(read("out/feedback/crasher_103.html"),
                testing::ContainsRegex("<mark>[^<]*volatile int"));
    EXPECT_THAT(read("out/class.html"), HasSubstr("<td>add_cuda</td><td>compile-error (2)"));
  }

  static constexpr const char* kHeader =
      "\xEF\xBB\xBFstudent,id,add_cuda,total,out_of,late_days,notes\r\n";
  Listener listener;
};

TEST_F(MixedClass, FromMoodle) { grade_moodle(""); }

TEST_F(MixedClass, FromCanvas) { grade_canvas(""); }

TEST_F(MixedClass, FromMoodleThroughSlurm) {
  const Cluster cluster;
  ASSERT_EQ(cluster.fault(), "");
  grade_moodle("--slurm");
  EXPECT_TRUE(cluster.has_lost_a_task());
}

TEST_F(MixedClass, FromCanvasThroughSlurm) {
  const Cluster cluster;
  ASSERT_EQ(cluster.fault(), "");
  grade_canvas("--slurm --sbatch=--partition=all");
  EXPECT_TRUE(cluster.has_lost_a_task());
}

// Also shows that it is the sandbox that stops the burglar.
TEST_F(MixedClass, WithNoSandboxItRefusesUnlessToldOtherwise) {
  write("class/burglar/add_cuda.cu", burglar());
  const Finished refused = sh("PATH=/absent \"$0\" class class add_cuda --out out");
  EXPECT_EQ(refused.exit_code, 3);
  EXPECT_THAT(refused.output, HasSubstr("Install bubblewrap"));
  EXPECT_FALSE(listener.was_called());

  EXPECT_EQ(sh("\"$0\" class class add_cuda --out out --no-sandbox").exit_code, 0);
  EXPECT_THAT(read("out/gradebook.csv"), HasSubstr("burglar,burglar,10,10,10,"));
  EXPECT_TRUE(listener.was_called());
  EXPECT_TRUE(fs::exists(at("secret.left")));
}

}  // namespace
}  // namespace gpulab::classroom
