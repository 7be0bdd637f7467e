#pragma once

#include <tuple>
#include <utility>

#include "engine/expr/function.h"
#include "engine/expr/kernel.h"

// Binding and evaluating functions with a fixed list of parameters. Teradata's library functions (those in TD_SYSFNLIB)
// are stricter than its operators: text and numbers never convert to each other.
namespace tdsim {

// The largest LOB that a function puts together.
inline constexpr int kMaxAssembledLobBytes = 16 << 20;

// What a parameter takes, and its value if the call leaves it out.
struct Takes {
  enum class Kind : uint8_t { kText, kTextOrEmpty, kBytes, kNumber, kInteger, kAnything };

  static Takes Text(std::string omitted = {}) { return {Kind::kText, std::move(omitted)}; }
  static Takes TextOrEmpty() { return {Kind::kTextOrEmpty, std::string()}; }  // NULL stands for ''
  static Takes Bytes() { return {Kind::kBytes, std::string()}; }
  static Takes Number() { return {Kind::kNumber, int64_t{0}}; }
  static Takes Integer(int64_t omitted = 0) { return {Kind::kInteger, omitted}; }  // any number, without its fraction
  static Takes Anything() { return {Kind::kAnything, int64_t{0}}; }

  Kind kind;
  Value omitted;
};

// Gives the call an argument of the right kind for every parameter, or throws error 9881.
void Conform(Binding& call, std::initializer_list<Takes> parameters);

// For a function from FLOATs to a FLOAT. Like an operator, it takes text too.
ExprPtr BindOnFloats(Binding& call);
// Error 9881.
[[noreturn]] void RefuseArguments(const Binding& call);

// Error 9134, with which library functions report a value that they cannot use.
[[noreturn]] void FailIn(const Call& call, std::string_view problem);

// The VARCHAR or VARBYTE of the same length and attributes. A LOB stays one.
Type VaryingString(Type string);

// The type of text that is put together from the call's text arguments: UNICODE if any of them is.
// It has room for `max_bytes`, but is a CLOB if the first argument is.
Type AssembledText(const Binding& call, int max_bytes);

// Fails unless `text` fits the call's type.
void RequireFit(const Call& call, std::string_view text);

// A quick test that lets a loop stop early: false if `text` has too many bytes to fit, whichever its characters are.
inline bool MayFit(const Call& call, std::string_view text) {
  return std::ssize(text) <= int64_t{4} * call.expr.type.length;
}

namespace signature_internal {

// How a vector holds what a lambda returns.
template <typename T>
struct Stored {
  using value_type =
      std::conditional_t<std::is_convertible_v<T, std::string_view>, std::string_view,
                         std::conditional_t<std::is_same_v<T, double> || std::is_same_v<T, Int128>, T, int64_t>>;
};
template <typename T>
struct Stored<std::optional<T>> : Stored<T> {};

template <typename Compute, typename Result, typename... Values>
Vector MapCall(const Call& call, const Compute& compute, Result (Compute::*)(Values...) const) {
  return [&]<size_t... kArguments>(std::index_sequence<kArguments...>) {
    // Braces evaluate from left to right, so the first failing argument is the one reported.
    const std::tuple<Typed<Values>...> inputs{Typed<Values>(call.Argument(kArguments))...};
    return Map<typename Stored<Result>::value_type>(compute, std::get<kArguments>(inputs)...);
  }(std::index_sequence_for<Values...>());
}

}  // namespace signature_internal

// Like Map, on the call's first arguments: one for each parameter of the lambda `compute`, and of that type.
template <typename Compute>
Vector MapArguments(const Call& call, const Compute& compute) {
  return signature_internal::MapCall(call, compute, &Compute::operator());
}

// What is costly to make from arguments that seldom change from row to row, such as a compiled pattern.
template <typename Made>
class Prepared {
 public:
  // Made from the texts, which must outlive this object, and from `context`, which must not change.
  template <typename... Context>
  Made& From(std::string_view text, std::string_view options, const Context&... context) {
    if (IsStale(text, options)) made_.emplace(text, options, context...);
    return *made_;
  }

  Made& From(std::string_view text) {
    if (IsStale(text, {})) made_.emplace(text);
    return *made_;
  }

 private:
  bool IsStale(std::string_view text, std::string_view options) {
    return std::exchange(sources_, {text, options}) != std::pair(text, options) || !made_;
  }

  std::optional<Made> made_;
  std::pair<std::string_view, std::string_view> sources_;
};

}  // namespace tdsim
