// The sign, powers, and the functions that treat zero as NULL.
#include "engine/expr/conversion.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"
#include "engine/expr/typed_values.h"

namespace tdsim {
namespace {

ExprPtr BindKeepingType(Binding& call) {
  if (!call.type(0).is_interval()) call.arguments[0] = AsNumber(call.arguments[0], call.environment);
  return call.Returning(call.type(0));
}

ExprPtr BindNegate(Binding& call) {
  if (call.type(0).is_integer()) return call.Returning(Type::Of(std::max(call.type(0).id, TypeId::kInteger)));
  return BindKeepingType(call);
}

// Negates every value, or only those below zero.
template <bool kOnlyNegatives>
Vector EvaluateSignChange(const Call& call) {
  const Type& type = call.expr.type;
  const auto change = []<typename T>(const T& x) { return kOnlyNegatives && x >= T{} ? x : T{} - x; };
  if (type.id == TypeId::kFloat) return Map<double>(change, Reals(call.Argument(0)));
  if (type.is_number()) return MapToNumbers(change, Numbers(call.Argument(0)));
  if (type.is_interval()) return Map<int64_t>(change, Integers(call.Argument(0)));
  const auto change_exact = [&, range = RangeOf(type)](Int128 value) {
    if (!range.Contains(change(value))) Fail(ErrorCode::kNumericOverflow);
    return change(value);
  };
  return VisitExact(type.physical(), [&]<typename T>(T) { return Map<T>(change_exact, Typed<T>(call.Argument(0))); });
}

Vector EvaluatePower(const Call& call) {
  const auto power = [](double base, double exponent) {
    if (base == 0 && exponent < 0) Fail(ErrorCode::kDivisionByZero);
    const double value = std::pow(base, exponent);
    if (std::isnan(value)) throw RequestError(ErrorCode::kBadPowerArgument);
    return Finite(value);
  };
  const Reals bases(call.Argument(0));
  return Map<double>(power, bases, Reals(call.Argument(1)));
}

Vector EvaluateSquareRoot(const Call& call) {
  const auto root = [](double value) {
    if (value < 0) throw RequestError(ErrorCode::kBadArgument, "SQRT");
    return std::sqrt(value);
  };
  return Map<double>(root, Reals(call.Argument(0)));
}

// NULLIFZERO and ZEROIFNULL.
template <bool kZeroBecomesNull>
ExprPtr BindZeroAndNull(Binding& call) {
  const ExprPtr number = AsNumber(call.arguments[0], call.environment);
  const ExprPtr zero = Implicitly(MakeInteger(0), number->type, call.environment);
  return Bind(kZeroBecomesNull ? "NULLIF" : "COALESCE", {number, zero}, call.environment);
}

constexpr auto kNumberFunctions = std::to_array<Function>({
    {"**", Function::Notation::kInfix, 2, 2, BindOnFloats, EvaluatePower},
    SpecialFunction("NEGATE", 1, 1, BindNegate, EvaluateSignChange<false>),
    NamedFunction("ABS", 1, 1, BindKeepingType, EvaluateSignChange<true>,
                  {"ABS(x)", "A number or an interval without its sign.", "ABS(-2.5)", "2.5"}),
    NamedFunction("SQRT", 1, 1, BindOnFloats, EvaluateSquareRoot,
                  {"SQRT(x)", "The square root, as a FLOAT.", "SQRT(6.25)", "2.5"}),
    NamedFunction("NULLIFZERO", 1, 1, BindZeroAndNull<true>, nullptr,
                  {"NULLIFZERO(x)", "NULL for zero, and otherwise x. Text becomes FLOAT.", "NULLIFZERO(0)", "NULL"}),
    NamedFunction("ZEROIFNULL", 1, 1, BindZeroAndNull<false>, nullptr,
                  {"ZEROIFNULL(x)", "Zero for NULL, and otherwise x. Text becomes FLOAT.", "ZEROIFNULL(NULL)", "0"}),
});

}  // namespace

std::span<const Function> NumberFunctions() { return kNumberFunctions; }

}  // namespace tdsim
