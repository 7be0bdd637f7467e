// RANGE_N and CASE_N, which number the range or the condition that a row meets, and the PARTITION columns.
#include "engine/expr/conversion.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"
#include "engine/expr/range_list.h"
#include "engine/schema/row_id.h"

namespace tdsim {
namespace {

[[noreturn]] void RefuseRangeArgument(std::string_view problem) {
  throw RequestError(ErrorCode::kSyntax, fmt::format("RANGE_N {}", problem));
}

ExprPtr RangeConstant(const ExprPtr& value) {
  if (!value->is_constant() || value->is_null()) RefuseRangeArgument("takes valid constants for its ranges");
  return value;
}

ExprPtr RangeBound(const ExprPtr& bound, const Type& tested, const Environment& environment) {
  if (tested.is_text()) return RangeConstant(AsText(bound, environment));
  Type type = tested.is_integer() ? Type::Of(TypeId::kBigInt)
              : tested.has_time() ? Type::Timestamp(kMaxSecondDigits)
                                  : tested;
  if (type.id == TypeId::kDate) type.format = "YYYY-MM-DD";  // whatever the column's own
  return RangeConstant(Convert(bound, type, Conversion::kImplicit, environment));
}

// An integer for an integer, and else an interval. For a DATE, a number means days.
ExprPtr RangeSize(const ExprPtr& size, const Type& tested, const Environment& environment) {
  if (tested.is_integer() && size->type.is_exact()) return RangeConstant(AsBigInt(size, environment));
  if (tested.id == TypeId::kDate && size->type.is_integer()) {
    const Type days = Type::Interval(DateTimeField::kDay, DateTimeField::kDay, kMaxIntervalDigits);
    return RangeConstant(Convert(size, days, Conversion::kCast, environment));
  }
  if (size->type.is_interval() &&
      (tested.has_time() || (tested.has_date() && size->type.last_field <= DateTimeField::kDay)))
    return RangeConstant(size);
  RefuseRangeArgument(fmt::format("cannot step through {} by {}", tested.ToString(), size->type.ToString()));
}

ExprPtr BindRangeNumber(Binding& call) {
  ExprList& arguments = call.arguments;
  if (call.type(0).has_date())
    arguments[0] = Convert(arguments[0], call.type(0).WithZone(false), Conversion::kImplicit, call.environment);
  const Type tested = call.type(0);
  if (tested.is_lob() || !(tested.is_integer() || tested.has_date() || tested.is_text()))
    RefuseRangeArgument("cannot test a value of type " + tested.ToString());
  for (size_t i = RangeList::kFirstSeriesArgument; i < arguments.size(); ++i) {
    const bool is_size = (i - RangeList::kFirstSeriesArgument) % 3 == 2;
    if (!IsBareNull(*arguments[i]))
      arguments[i] = (is_size ? RangeSize : RangeBound)(arguments[i], tested, call.environment);
  }
  const bool fits_integer = RangeList(arguments).range_count() + 2 <= std::numeric_limits<int32_t>::max();
  return call.Returning(Type::Of(fits_integer ? TypeId::kInteger : TypeId::kBigInt));
}

void PutNumber(std::optional<int64_t> number, size_t row, Vector& numbers) {
  numbers.mutable_values<int64_t>()[row] = number.value_or(0);
  if (!number) numbers.mutable_nulls()[row] = 1;
}

template <typename T>
Vector NumberRanges(const RangeList& ranges, const Typed<T>& tested) {
  Vector numbers(Physical::kInt64, tested.vector.size());
  for (size_t row = 0; row < numbers.size(); ++row) {
    PutNumber(tested.vector.is_null(row) ? ranges.unknown_number() : ranges.NumberOf(tested.values[row]), row, numbers);
  }
  return numbers;
}

Vector EvaluateRangeNumber(const Call& call) {
  const RangeList ranges(call.expr.arguments);
  return call.type(0).is_text() ? NumberRanges(ranges, Strings(call.Argument(0)))
                                : NumberRanges(ranges, Integers(call.Argument(0)));
}

// The arguments are the conditions, and then how far past the last NO CASE and UNKNOWN are numbered, or NULL.
ExprPtr BindCaseNumber(Binding& call) { return call.Returning(Type::Of(TypeId::kInteger)); }

Vector EvaluateCaseNumber(const Call& call) {
  const size_t count = call.argument_count() - 2;
  const std::optional<int64_t> no_case = SpareNumber(static_cast<int64_t>(count), call.expr.arguments[count]);
  const std::optional<int64_t> unknown = SpareNumber(static_cast<int64_t>(count), call.expr.arguments[count + 1]);
  Vector numbers(Physical::kInt64, call.rows.size());
  Selection undecided = FirstRows(call.rows.size());
  for (size_t condition = 0; condition < count && !undecided.empty(); ++condition) {
    const Integers truths(call.Argument(condition, undecided));
    size_t kept = 0;
    for (size_t i = 0; i < undecided.size(); ++i) {
      if (truths.vector.is_null(i)) {
        PutNumber(unknown, undecided[i], numbers);
      } else if (truths.values[i] != 0) {
        PutNumber(condition + 1, undecided[i], numbers);
      } else {
        undecided[kept++] = undecided[i];
      }
    }
    undecided.resize(kept);
  }
  for (const uint32_t row : undecided) PutNumber(no_case, row, numbers);
  return numbers;
}

// The arguments are a row id, and then constants: a level, its stride and its number of partitions.
ExprPtr BindStoredPartition(Binding& call) { return call.Returning(Type::Of(TypeId::kBigInt)); }

Vector EvaluateStoredPartition(const Call& call) {
  const int64_t stride = std::get<int64_t>(call.expr.arguments[2]->constant);
  const int64_t count = std::get<int64_t>(call.expr.arguments[3]->constant);
  return Map<int64_t>([&](RowId id) { return count == 0 ? 0 : (PartitionOf(id) - 1) / stride % count + 1; },
                      Typed<RowId>(call.Argument(0)));
}

constexpr auto kPartitionFunctions = std::to_array<Function>({
    SpecialFunction("RANGE_N", 6, kAnyNumber, BindRangeNumber, EvaluateRangeNumber,
                    {"RANGE_N(x BETWEEN a [AND b] [EACH size], ... [, NO RANGE [OR UNKNOWN]] [, UNKNOWN])",
                     "The number of the range that holds an integer, date, timestamp or text. A bound of `*` is open. "
                     "NO RANGE and UNKNOWN, for NULL, take the next numbers; without them the result is NULL.",
                     "RANGE_N(25 BETWEEN 1 AND 30 EACH 10)", "3"}),
    SpecialFunction("CASE_N", 3, kAnyNumber, BindCaseNumber, EvaluateCaseNumber,
                    {"CASE_N(condition, ... [, NO CASE [OR UNKNOWN]] [, UNKNOWN])",
                     "The number of the first true condition. One that is unknown ends the search.",
                     "CASE_N(7 < 5, 7 < 9, NO CASE)", "2"}),
    SpecialFunction("PARTITION", 4, 4, BindStoredPartition, EvaluateStoredPartition),
});

}  // namespace

std::span<const Function> PartitionFunctions() { return kPartitionFunctions; }

}  // namespace tdsim
