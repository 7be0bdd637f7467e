// The library functions on numbers of any type: rounding, SIGN and POWER.
#include <cmath>

#include "engine/expr/conversion.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"
#include "engine/expr/typed_values.h"
#include "engine/types/decimal.h"

namespace tdsim {
namespace {

// No NUMBER has a digit further than this from the point.
constexpr int64_t kFurthestPlace = 200;

int PlaceWithinReach(int64_t places) { return static_cast<int>(std::clamp(places, -kFurthestPlace, kFurthestPlace)); }

// A DECIMAL gains a digit for the carry, from its fraction if it has 38 already.
Type RoundedType(const Type& type) {
  if (type.is_number()) return Type::Number();
  if (type.id != TypeId::kDecimal) return Type::Of(type.id);
  if (type.precision < kMaxDecimalDigits) return Type::Decimal(type.precision + 1, type.scale);
  return Type::Decimal(type.precision, std::max(type.scale - 1, 0));
}

ExprPtr BindToWhole(Binding& call) {
  Conform(call, {Takes::Number()});
  return call.Returning(RoundedType(call.type(0)));
}

ExprPtr BindToPlaces(Binding& call) {
  if (call.type(0).has_date())
    return Bind(fmt::format("{} DATE", call.function.name), call.arguments, call.environment);
  Conform(call, {Takes::Number(), Takes::Integer(0)});
  return call.Returning(RoundedType(call.type(0)));
}

// `value` with zeros in its last `digits` places.
template <Rounding kRounding>
Int128 RoundOff(Int128 value, int digits) {
  if (digits <= 0) return value;
  if (digits > kMaxDecimalDigits) return 0;
  const Int128 unit = PowerOfTen(digits);
  const Int128 rest = value % unit;
  const bool up = kRounding == Rounding::kHalfAway ? rest >= unit / 2 : kRounding == Rounding::kCeiling && rest > 0;
  const bool down = kRounding == Rounding::kHalfAway ? -rest >= unit / 2 : kRounding == Rounding::kFloor && rest < 0;
  return value - rest + (up ? unit : down ? -unit : 0);
}

// What is rounded is the decimal that the FLOAT stands for, so 2.675 goes up although its binary value is lower.
template <Rounding kRounding>
double RoundFloat(double value, int places) {
  constexpr double kLargestNumber = 1e125;
  if (kRounding == Rounding::kCeiling) return std::ceil(value) + 0.0;  // SQL has no negative zero
  if (kRounding == Rounding::kFloor) return std::floor(value);
  return std::abs(value) > kLargestNumber ? value
                                          : DecimalFloat::FromDouble(value).Rounded(places, kRounding).ToDouble();
}

template <Rounding kRounding>
Vector EvaluateRounding(const Call& call) {
  const Type& from = call.type(0);
  const Type& to = call.expr.type;
  const Vector values = call.Argument(0);
  const Integers places(call.argument_count() == 2 ? call.Argument(1)
                                                   : Vector::Repeat(int64_t{0}, Physical::kInt64, values.size()));
  if (from.is_number()) {
    return MapToNumbers([](DecimalFloat x, int64_t n) { return x.Rounded(PlaceWithinReach(n), kRounding); },
                        Numbers(values), places);
  }
  if (!from.is_exact()) {
    return Map<double>([](double x, int64_t n) { return RoundFloat<kRounding>(x, PlaceWithinReach(n)); }, Reals(values),
                       places);
  }
  const auto round = [&, range = RangeOf(to)](Int128 value, int64_t n) {
    value = RoundOff<kRounding>(value, from.scale - std::min(PlaceWithinReach(n), to.scale));
    if (from.scale != to.scale) value /= 10;
    if (!range.Contains(value)) Fail(ErrorCode::kNumericOverflow);
    return value;
  };
  if (from.physical() == Physical::kInt128) return Map<Int128>(round, Typed<Int128>(values), places);
  return VisitExact(to.physical(), [&]<typename To>(To) { return Map<To>(round, Integers(values), places); });
}

ExprPtr BindSign(Binding& call) {
  Conform(call, {Takes::Number()});
  if (call.type(0).id != TypeId::kFloat) call.arguments[0] = AsDecimalFloat(call.arguments[0], call.environment);
  return call.Returning(Type::Number());
}

Vector EvaluateSign(const Call& call) {
  if (!call.type(0).is_number()) {
    return MapToNumbers([](double x) { return DecimalFloat::FromDecimal(x < 0 ? -1 : 1, 0); }, Reals(call.Argument(0)));
  }
  const auto sign = [](DecimalFloat x) {
    return x.is_zero() ? x : DecimalFloat::FromDecimal(x.is_negative() ? -1 : 1, 0);
  };
  return MapToNumbers(sign, Numbers(call.Argument(0)));
}

ExprPtr BindLibraryPower(Binding& call) {
  Conform(call, {Takes::Number(), Takes::Number()});
  if (call.type(0).id == TypeId::kFloat || call.type(1).id == TypeId::kFloat)
    return Bind("**", call.arguments, call.environment);
  for (ExprPtr& operand : call.arguments) operand = AsDecimalFloat(operand, call.environment);
  return call.Returning(Type::Number());
}

// A whole exponent gives all 38 digits, and any other those of a FLOAT.
DecimalFloat NumberToPower(DecimalFloat base, DecimalFloat exponent) {
  constexpr double kSmallestExactPower = 1e-125;
  const double estimate = std::pow(base.ToDouble(), exponent.ToDouble());
  if (base.is_zero() && exponent.is_negative()) Fail(ErrorCode::kDivisionByZero);
  if (std::isnan(estimate)) Fail(ErrorCode::kBadPowerArgument);
  if (std::isinf(estimate)) Fail(ErrorCode::kNumericOverflow);
  const std::optional<Int128> whole = exponent.ToScaled(0, Rounding::kTowardZero);
  if (exponent.exponent() < 0 || !whole || std::abs(estimate) < kSmallestExactPower)
    return DecimalFloat::FromDouble(estimate);
  const DecimalFloat one = DecimalFloat::FromDecimal(1, 0);
  DecimalFloat power = one;
  for (Int128 rest = *whole; rest != 0;) {
    if (rest % 2 != 0) power = power * base;
    rest /= 2;
    if (rest != 0) base = base * base;
  }
  if (!exponent.is_negative()) return power;
  if (power.is_zero()) Fail(ErrorCode::kNumericOverflow);  // too small for a NUMBER, so its inverse is too large
  return one / power;
}

Vector EvaluateLibraryPower(const Call& call) {
  const Numbers bases(call.Argument(0));
  return MapToNumbers(NumberToPower, bases, Numbers(call.Argument(1)));
}

constexpr auto kRoundingFunctions = std::to_array<Function>({
    NamedFunction("ROUND", 1, 2, BindToPlaces, EvaluateRounding<Rounding::kHalfAway>,
                  {"ROUND(x [, places])",
                   "Rounds half away from zero, where CAST rounds half to even. A DECIMAL keeps its scale.",
                   "ROUND(2.345, 2)", "2.350"}),
    NamedFunction(
        "TRUNC", 1, 2, BindToPlaces, EvaluateRounding<Rounding::kTowardZero>,
        {"TRUNC(x [, places])", "Cuts toward zero. Negative places are left of the point.", "TRUNC(1789, -2)", "1700"}),
    NamedFunction("CEILING", 1, 1, BindToWhole, EvaluateRounding<Rounding::kCeiling>,
                  {"CEILING(x); CEIL", "The least whole number that is not below x.", "CEILING(-1.5)", "-1.0"}),
    NamedFunction("CEIL", 1, 1, BindToWhole, EvaluateRounding<Rounding::kCeiling>),
    NamedFunction("FLOOR", 1, 1, BindToWhole, EvaluateRounding<Rounding::kFloor>,
                  {"FLOOR(x)", "The greatest whole number that is not above x.", "FLOOR(-1.5)", "-2.0"}),
    NamedFunction("SIGN", 1, 1, BindSign, EvaluateSign,
                  {"SIGN(x)", "-1, 0 or 1, as a NUMBER. A FLOAT zero gives 1.", "SIGN(-2.5)", "-1"}),
    NamedFunction("POWER", 2, 2, BindLibraryPower, EvaluateLibraryPower,
                  {"POWER(x, y)", "x to the power y: a NUMBER, unless either is a FLOAT. x ** y is always a FLOAT.",
                   "POWER(2.2, 3)", "10.648"}),
});

}  // namespace

std::span<const Function> RoundingFunctions() { return kRoundingFunctions; }

}  // namespace tdsim
