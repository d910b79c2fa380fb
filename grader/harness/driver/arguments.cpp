#include "driver/arguments.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "driver/transfer.hpp"

namespace gpulab::driver {
namespace {

std::size_t whole_pages(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(getpagesize());
  return (bytes + page - 1) / page * page;
}

// Ends the array exactly at the guard, so that even one element too many faults.
std::byte* map_between_guards(std::size_t bytes) {
  const std::size_t span = whole_pages(bytes);
  void* region = mmap(nullptr, span + 2 * Arguments::kGuardBytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) throw std::bad_alloc();
  std::byte* start = static_cast<std::byte*>(region) + Arguments::kGuardBytes;
  if (mprotect(start, span, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return start + span - bytes;
}

// Each period is another mapping of the first one's pages, so the array takes hardly any memory.
void read_repeating(const Arguments::Array& array, std::byte* first_page) {
  const std::size_t period = array.header.sent_bytes, span = whole_pages(array.header.bytes);
  if (mmap(first_page, period, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1,
           0) == MAP_FAILED)
    throw std::bad_alloc();
  const std::size_t before = array.data - first_page;
  read_exactly(kRequestFile, array.data, period - before);
  read_exactly(kRequestFile, first_page, before);
  for (std::size_t at = period; at < span; at += period) {
    const std::size_t size = std::min(period, span - at);
    if (mremap(first_page, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, first_page + at) == MAP_FAILED)
      std::memcpy(first_page + at, first_page, size);
  }
}

}  // namespace

Arguments::Arguments() {
  read_exactly(kRequestFile, &request_, sizeof request_);
  arrays_.resize(request_.argument_count);
  for (Array& array : arrays_) read_exactly(kRequestFile, &array.header, sizeof array.header);
  for (Array& array : arrays_) {
    const std::size_t bytes = array.header.bytes;
    array.data = map_between_guards(bytes);
    std::byte* const first_page = array.data + bytes - whole_pages(bytes);
    // Fewer page faults for a large case. A timed run keeps the pages that any program would get.
    if (request_.timing_seconds == 0) madvise(first_page, whole_pages(bytes), MADV_HUGEPAGE);
    if (array.header.is_output) continue;
    if (array.header.sent_bytes < bytes) {
      read_repeating(array, first_page);
    } else {
      read_exactly(kRequestFile, array.data, bytes);
    }
    mprotect(first_page, whole_pages(bytes), PROT_READ);
  }
  // The file is in memory too, and a large case would hold its inputs twice.
  if (is_last() && ftruncate(kRequestFile, 0) != 0) throw LabSlip("the request is no file");
}

Arguments::~Arguments() {
  for (const Array& array : arrays_) {
    const std::size_t span = whole_pages(array.header.bytes);
    munmap(array.data + array.header.bytes - span - kGuardBytes, span + 2 * kGuardBytes);
  }
}

void Arguments::poison_outputs() const {
  for (const Array& array : arrays_) {
    if (array.header.is_output) std::memset(array.data, kPoison, array.header.bytes);
  }
}

void Arguments::write_reply(const Timings& timings) const {
  write_exactly(kReplyFile, &timings, sizeof timings);
  for (const Array& array : arrays_) {
    if (array.header.is_output) write_exactly(kReplyFile, array.data, array.header.bytes);
  }
}

const Arguments::Array& Arguments::find(std::string_view name, Use use,
                                        std::size_t least_bytes) const {
  for (const Array& array : arrays_) {
    if (name != array.header.name.data() || (use == Use::kWrite && !array.header.is_output))
      continue;
    if (array.header.bytes >= least_bytes) return array;
    throw LabSlip("its case leaves too little room for `" + std::string(name) + '`');
  }
  throw LabSlip(std::string("its case has no ") + (use == Use::kWrite ? "output" : "input") +
                " named `" + std::string(name) + '`');
}

}  // namespace gpulab::driver
