#include "end_to_end/instructor/fixture.hpp"

#include <netinet/in.h>
#include <poll.h>

#include "instructor/intake/archive.hpp"
#include "instructor/mistakes/mistakes.hpp"

namespace gpulab::classroom {

Finished Classroom::sh(const std::string& script) const {
  return run_process({.arguments = {"/bin/sh", "-ec", script, kit.built / "gpulab"},
                      .directory = scratch_.path()});
}

std::string Classroom::right() const {
  return read_file(kit.root / "solutions/02_vector_add/add_cuda.cu");
}

std::string Classroom::edited(const std::string& from, const std::string& to) const {
  return replace_once(right(), from, to);
}

std::string Classroom::preceded_by(const std::string& statement) const {
  return "#include <arpa/inet.h>\n#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n" +
         edited("if (n == 0)", statement + "\nif (n == 0)");
}

std::string Classroom::right_pi() {
  return R"(#include "harness/pi.hpp"
std::uint64_t count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts) {
  std::uint64_t hits = 0;
#pragma omp parallel for reduction(+ : hits)
  for (std::uint64_t i = 0; i < darts; ++i) hits += is_hit(throw_dart(seed, first + i));
  return hits;
})";
}

std::string Classroom::partly_right_pi() {
  return replace_once(right_pi(), "return hits", "return hits + (darts > 9000 && darts < 40000)");
}

std::map<std::string, std::string> Classroom::unzipped(const std::string& name) const {
  std::map<std::string, std::string> files;
  for_each_entry_in(at(name), [&](const Entry& entry) {
    fs::path path;
    for (const std::string& part : entry.names) path /= part;
    files[path] = entry.read(kMiB);
    return false;
  });
  return files;
}

Listener::Listener() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket") {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(socket_.number(), general, size), 0);
  EXPECT_EQ(listen(socket_.number(), 128), 0);
  EXPECT_EQ(getsockname(socket_.number(), general, &size), 0);
  port_ = ntohs(address.sin_port);
}

bool Listener::was_called() const {
  pollfd waiting{.fd = socket_.number(), .events = POLLIN};
  return poll(&waiting, 1, 0) > 0;
}

}  // namespace gpulab::classroom
