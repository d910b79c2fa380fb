/// @file
/// The arguments of one call of a student's function, on the trusted side.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace gpulab {

using Bytes = std::vector<std::byte>;

/// Only inputs and the sizes of outputs: expected values never reach the driver.
struct Call {
  std::string operation;
  std::map<std::string, Bytes> inputs;
  std::map<std::string, std::size_t> output_bytes;
  std::vector<Call> earlier;  ///< Made first, in the same process. Their outputs are dropped.
  /// The whole size of each input that repeats itself, and of which `inputs` has only one period.
  std::map<std::string, std::size_t> repeated_bytes;

  std::size_t input_bytes(const std::string& name) const {
    return repeated_bytes.contains(name) ? repeated_bytes.at(name) : inputs.at(name).size();
  }

  template <class T>
  Call& input(const std::string& name, const std::vector<T>& elements) {
    const auto bytes = std::as_bytes(std::span(elements));
    inputs[name].assign(bytes.begin(), bytes.end());
    return *this;
  }

  template <class T>
  Call& value(const std::string& name, const T& scalar) {
    return input(name, std::vector<T>{scalar});
  }

  template <class T>
  Call& output(const std::string& name, std::size_t count = 1) {
    output_bytes[name] = count * sizeof(T);
    return *this;
  }
};

/// What the function left in its outputs.
struct Reply {
  std::map<std::string, Bytes> outputs;

  template <class T>
  std::span<const T> array(const std::string& name) const {
    const Bytes& bytes = outputs.at(name);
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class T>
  T value(const std::string& name) const {
    return array<T>(name).front();
  }
};

}  // namespace gpulab
