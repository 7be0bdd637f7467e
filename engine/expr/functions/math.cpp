// Logarithms, trigonometry and the like, which work on FLOAT; and WIDTH_BUCKET.
#include <cmath>
#include <numbers>

#include "engine/expr/conversion.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"

namespace tdsim {
namespace {

template <double (*kCompute)(double)>
Vector EvaluateFloatFunction(const Call& call) {
  return MapArguments(call, [&](double x) {
    const double value = kCompute(x);
    if (std::isnan(value)) throw RequestError(ErrorCode::kBadOperand, call.expr.function->name);
    return Finite(value);
  });
}

template <double (*kCompute)(double)>
constexpr Function FloatFunction(std::string_view name, Function::Manual manual = {}) {
  return NamedFunction(name, 1, 1, BindOnFloats, EvaluateFloatFunction<kCompute>, manual);
}

double NaturalLogarithm(double x) {
  if (x <= 0) Fail(ErrorCode::kBadLnArgument);
  return std::log(x);
}

double CommonLogarithm(double x) {
  if (x <= 0) Fail(ErrorCode::kBadLogArgument);
  return std::log10(x);
}

double DegreesOf(double radians) { return radians / std::numbers::pi * 180; }
double RadiansOf(double degrees) { return degrees / 180 * std::numbers::pi; }

Vector EvaluateAngleOfPoint(const Call& call) {
  return MapArguments(call, [](double x, double y) {
    if (x == 0 && y == 0) throw RequestError(ErrorCode::kBadOperand, "ATAN2");
    return std::atan2(y, x);
  });
}

// The value and the bounds stay exact if they all are, so that 0.3 is not a hair below the boundary at 0.3.
ExprPtr BindWidthBucket(Binding& call) {
  ExprList numbers(call.arguments.begin(), call.arguments.end() - 1);
  for (ExprPtr& number : numbers) number = AsNumber(number, call.environment);
  Type common = CommonType(numbers, call.environment);
  if (!common.is_exact()) common = Type::Of(TypeId::kFloat);
  for (ExprPtr& number : numbers) number = Convert(number, common, Conversion::kImplicit, call.environment);
  numbers.push_back(
      Convert(call.arguments.back(), Type::Of(TypeId::kInteger), Conversion::kImplicit, call.environment));
  call.arguments = std::move(numbers);
  return call.Returning(Type::Of(TypeId::kInteger));
}

template <typename T>
Vector WidthBuckets(const Call& call) {
  return MapArguments(call, [](T value, T first, T last, int64_t count) -> int64_t {
    if (count < 1 || count == std::numeric_limits<int32_t>::max() || first == last) {
      throw RequestError(ErrorCode::kBadOperand, "WIDTH_BUCKET");
    }
    if (first < last ? value < first : value > first) return 0;
    if (first < last ? value >= last : value <= last) return count + 1;
    const auto from_first = [first](T x) { return static_cast<long double>(x) - static_cast<long double>(first); };
    const long double before = from_first(value) * count / from_first(last);
    return before < count ? static_cast<int64_t>(before) + 1 : count;
  });
}

Vector EvaluateWidthBucket(const Call& call) {
  if (!call.type(0).is_exact()) return WidthBuckets<double>(call);
  return VisitExact(call.type(0).physical(), [&]<typename T>(T) { return WidthBuckets<T>(call); });
}

constexpr auto kMathFunctions = std::to_array<Function>({
    FloatFunction<std::exp>("EXP", {"EXP(x)", "e to the power x.", "EXP(0)", "1"}),
    FloatFunction<NaturalLogarithm>("LN", {"LN(x)", "The natural logarithm.", "LN(1)", "0"}),
    FloatFunction<CommonLogarithm>("LOG", {"LOG(x)", "The logarithm to base 10.", "LOG(1000)", "3"}),
    FloatFunction<std::sin>("SIN", {"SIN(x); COS; TAN", "Of an angle in radians.", "COS(0)", "1"}),
    FloatFunction<std::cos>("COS"),
    FloatFunction<std::tan>("TAN"),
    FloatFunction<std::asin>("ASIN", {"ASIN(x); ACOS; ATAN", "The angle in radians.", "ACOS(-1)", "3.141592653589793"}),
    FloatFunction<std::acos>("ACOS"),
    FloatFunction<std::atan>("ATAN"),
    NamedFunction(
        "ATAN2", 2, 2, BindOnFloats, EvaluateAngleOfPoint,
        {"ATAN2(x, y)", "The angle of the point (x, y). Most languages take y first.", "DEGREES(ATAN2(0, 1))", "90"}),
    FloatFunction<std::sinh>("SINH", {"SINH(x); COSH; TANH; ASINH; ACOSH; ATANH",
                                      "The hyperbolic functions and their inverses.", "COSH(0)", "1"}),
    FloatFunction<std::cosh>("COSH"),
    FloatFunction<std::tanh>("TANH"),
    FloatFunction<std::asinh>("ASINH"),
    FloatFunction<std::acosh>("ACOSH"),
    FloatFunction<std::atanh>("ATANH"),
    FloatFunction<DegreesOf>("DEGREES", {"DEGREES(x); RADIANS", "Converts an angle.", "DEGREES(RADIANS(90))", "90"}),
    FloatFunction<RadiansOf>("RADIANS"),
    NamedFunction("WIDTH_BUCKET", 4, 4, BindWidthBucket, EvaluateWidthBucket,
                  {"WIDTH_BUCKET(x, first, last, n)",
                   "Which of n equal buckets holds x: 0 before the first bound, and n + 1 from the last on.",
                   "WIDTH_BUCKET(25, 0, 100, 4)", "2"}),
});

}  // namespace

std::span<const Function> MathFunctions() { return kMathFunctions; }

}  // namespace tdsim
