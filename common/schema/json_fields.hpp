/// @file
/// Writes and reads a struct as a JSON object, field by field. These macros do what nlohmann/json's
/// own do, but compile much faster: fields of one type share their code, and a unit that only
/// writes compiles no reader.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

/// @cond
namespace gpulab::json_fields {

// The library's own code for a list is many functions for each type of element.
template <class Field>
constexpr bool kIsList = false;
template <class Element>
constexpr bool kIsList<std::vector<Element>> = true;

template <class Object, class Field>
void write_value(Object& out, const Field& field) {
  if constexpr (kIsList<Field>) {
    out = Object::array();
    for (const auto& element : field) write_value(out.emplace_back(), element);
  } else {
    nlohmann::adl_serializer<Field>::to_json(out, field);
  }
}

template <class Object, class Field>
void read_value(const Object& in, Field& field) {
  if constexpr (kIsList<Field>) {
    if (!in.is_array()) in.template get<typename Object::array_t>();  // It throws, and says why.
    field = Field(in.size());
    for (std::size_t i = 0; i < in.size(); ++i) read_value(in[i], field[i]);
  } else {
    nlohmann::adl_serializer<Field>::from_json(in, field);
  }
}

template <class Object, class Field>
[[gnu::noinline]] void write(Object& out, const char* name, const Field& field) {
  write_value(out[name], field);
}

template <class Object, class Field>
[[gnu::noinline]] void read(const Object& in, const char* name, Field& field) {
  read_value(in.at(name), field);
}

// at() refuses what is not an object.
template <class Object, class Field>
[[gnu::noinline]] void read_if_present(const Object& in, const char* name, Field& field) {
  if (!in.is_object() || in.contains(name)) read_value(in.at(name), field);
}

}  // namespace gpulab::json_fields

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define GPULAB_JSON_WRITE(field) ::gpulab::json_fields::write(out, #field, record.field);
#define GPULAB_JSON_READ(field) ::gpulab::json_fields::read(in, #field, record.field);
#define GPULAB_JSON_READ_IF_PRESENT(field) \
  ::gpulab::json_fields::read_if_present(in, #field, record.field);
#define GPULAB_JSON_FUNCTIONS(Type, READ, ...)          \
  template <class Object>                               \
  void to_json(Object& out, const Type& record) {       \
    NLOHMANN_JSON_PASTE(GPULAB_JSON_WRITE, __VA_ARGS__) \
  }                                                     \
  template <class Object>                               \
  void from_json(const Object& in, Type& record) {      \
    NLOHMANN_JSON_PASTE(READ, __VA_ARGS__)              \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Every field must be present.
#define GPULAB_JSON(Type, ...) GPULAB_JSON_FUNCTIONS(Type, GPULAB_JSON_READ, __VA_ARGS__)

// An absent field keeps its default.
#define GPULAB_JSON_WITH_DEFAULTS(Type, ...) \
  GPULAB_JSON_FUNCTIONS(Type, GPULAB_JSON_READ_IF_PRESENT, __VA_ARGS__)
/// @endcond
