// The rows that convert, conversion to strings, and the functions that describe a type.
#include "engine/expr/functions/cast.h"

#include <fmt/format.h>

#include "engine/expr/functions/families.h"
#include "engine/types/collation.h"
#include "engine/types/datetime_format.h"
#include "engine/types/format.h"
#include "engine/types/interval.h"
#include "engine/types/number_format.h"
#include "engine/vector/value_checks.h"

namespace tdsim {
namespace {

Vector FormatNumbers(const Vector& source, const Type& from) {
  const NumberFormat format(from);
  const auto apply = [&](const auto& value) { return format.Format(value); };
  if (from.id == TypeId::kFloat) return Map<std::string_view>(apply, Reals(source));
  if (from.is_number()) return Map<std::string_view>(apply, Numbers(source));
  return VisitExact(from.physical(), [&]<typename From>(From) {
    return Map<std::string_view>([&](From value) { return format.Format(value, from.scale); }, Typed<From>(source));
  });
}

Vector FormatAsText(const Converting& cast) {
  const Type& from = cast.from();
  if (from.is_numeric()) return FormatNumbers(cast.source, from);
  if (from.is_interval()) {
    return Map<std::string_view>([&](int64_t value) { return IntervalToText(value, from); }, Integers(cast.source));
  }
  const DateTimeFormat format(from.is_period() ? from.element() : from);
  if (from.is_datetime()) {
    return Map<std::string_view>([&](const Moment& moment) { return format.Format(moment); },
                                 Moments(cast.source, from, cast.environment));
  }
  const auto format_bounds = [&](const Period& period) {
    return fmt::format("('{}', '{}')", format.Format(period.begin), format.Format(period.end));
  };
  return Map<std::string_view>(format_bounds, Periods(cast.source, from, cast.environment));
}

Vector ConvertToString(const Converting& cast, const Type& to) {
  const Type& from = cast.from();
  const bool trims = from.is_numeric() && cast.conversion == Conversion::kCast;
  const bool may_cut = cast.conversion == Conversion::kImplicit || cast.environment.mode == SessionMode::kTera;
  const bool narrows = from.character_set == CharacterSet::kUnicode && to.character_set == CharacterSet::kLatin;
  const char pad = Collation::Of(to).pad;
  if (from.is_string() && to.is_varying() && HoldsValuesOf(cast.source, to)) return cast.source;
  std::string padded;
  const auto fit = [&](std::string_view text) {
    if (trims) text = TrimBlanks(text);
    const std::string_view kept = to.is_text() ? FirstCharacters(text, to.length) : text.substr(0, to.length);
    if (!may_cut && TrimTrailing(text, pad).size() > kept.size()) Fail(ErrorCode::kRightTruncation);
    if (narrows && !IsLatin(kept)) Fail(ErrorCode::kUntranslatable);
    if (to.is_varying()) return kept;
    padded.assign(kept).append(to.length - (to.is_text() ? CountCharacters(kept) : kept.size()), pad);
    return std::string_view(padded);
  };
  return Map<std::string_view>(fit, Strings(from.is_string() ? cast.source : FormatAsText(cast)));
}

template <Conversion kConversion>
Vector EvaluateConversion(const Call& call) {
  const Type& to = call.expr.type;
  const Converting cast{*call.expr.arguments[0], call.Argument(0), kConversion, call.rows.environment};
  if (to.is_numeric()) return ConvertToNumeric(cast, to);
  return to.is_temporal() ? ConvertToTemporal(cast, to) : ConvertToString(cast, to);
}

ExprPtr DescriptionOfType(std::string text, const Environment& environment) {
  constexpr int kUsualLength = 39;
  const int length = std::max(kUsualLength, static_cast<int>(text.size()));
  return MakeConstant(std::move(text), TextType(length, CharacterSet::kLatin, environment));
}

ExprPtr BindTypeName(Binding& call) { return DescriptionOfType(call.type(0).WithCharacterSet(), call.environment); }

ExprPtr BindFormatName(Binding& call) { return DescriptionOfType(FormatOf(call.type(0)), call.environment); }

constexpr auto kCastFunctions = std::to_array<Function>({
    SpecialFunction("CAST", 1, 1, nullptr, EvaluateConversion<Conversion::kCast>,
                    {"CAST(x AS type)", "Converts x. The type may have attributes such as FORMAT, or be only those.",
                     "CAST('05.03.2021' AS DATE FORMAT 'DD.MM.YYYY')", "2021-03-05"}),
    SpecialFunction("ASSIGN", 1, 1, nullptr, EvaluateConversion<Conversion::kAssignment>),
    SpecialFunction("CONVERT", 1, 1, nullptr, EvaluateConversion<Conversion::kImplicit>),
    NamedFunction("TYPE", 1, 1, BindTypeName, nullptr,
                  {"TYPE(x)", "The name of x's type.", "TYPE(1.50)", "DECIMAL(3,2)"}),
    NamedFunction("FORMAT", 1, 1, BindFormatName, nullptr,
                  {"FORMAT(x)", "The FORMAT of x, or its type's default.", "FORMAT(100000)", "-(10)9"}),
});

}  // namespace

std::span<const Function> CastFunctions() { return kCastFunctions; }

}  // namespace tdsim
