#include "engine/expr/level_numbers.h"

#include <map>

#include "engine/base/error.h"
#include "engine/expr/partition_number.h"
#include "engine/expr/range_list.h"

namespace tdsim {
namespace {

constexpr size_t kMostRowsTried = kVectorRows;

std::map<uint32_t, ExprPtr> ColumnsWithin(const ExprPtr& expression) {
  std::map<uint32_t, ExprPtr> columns;
  Substitute(expression, [&](const ExprPtr& part) {
    if (part->is_column()) columns.emplace(part->column, part);
    return nullptr;
  });
  return columns;
}

// Also follows what is stated of the argument of a simple call.
NumberSet ValuesOf(const ExprPtr& subject, const ValueAxis& axis, const Premise& premise) {
  NumberSet values = premise.Stated(subject, axis);
  if (!ResultsFor(*subject, {})) return values;
  const ExprPtr& argument = subject->arguments[0];
  return values & ResultsFor(*subject, ValuesOf(argument, ValueAxis(argument->type), premise)).value();
}

// Empty if there are too many to try.
std::optional<std::vector<Value>> ListValues(const ExprPtr& column, const Premise& premise) {
  if (!ValueAxis::Supports(column->type)) return std::nullopt;
  const ValueAxis axis(column->type);
  if (!axis.is_exact()) return std::nullopt;
  const NumberSet positions = premise.Stated(column, axis) & axis.Domain();
  std::vector<Value> values;
  for (const auto [first, last] : positions.runs()) {
    if (last >= first + static_cast<Int128>(kMostRowsTried - values.size())) return std::nullopt;
    for (Int128 position = first; position <= last; ++position) values.push_back(axis.ValueAt(position));
  }
  return values;
}

// Any expression can be evaluated on every row that is possible, if those are few.
NumberSet NumbersByTrying(const ExprPtr& expression, const Premise& premise) {
  std::vector<std::vector<Value>> rows(1);
  std::vector<Type> types;
  std::map<uint32_t, ExprPtr> located;
  for (const auto& [number, column] : ColumnsWithin(expression)) {
    const std::optional<std::vector<Value>> values = ListValues(column, premise);
    if (!values || rows.size() * values->size() > kMostRowsTried) return NumberSet::All();
    if (values->empty()) return {};
    for (const std::vector<Value>& row : std::exchange(rows, {})) {
      for (const Value& value : *values) rows.emplace_back(row).push_back(value);
    }
    located[number] = MakeColumn(types.size(), column->type, column->label);
    types.push_back(column->type);
  }
  const ExprPtr over_rows =
      Substitute(expression, [&](const ExprPtr& part) { return part->is_column() ? located[part->column] : nullptr; });
  std::vector<NumberSet::Run> numbers;
  try {
    const Batch batch = Batch::FromValues(types, rows);
    const Vector results = Evaluate(*over_rows, {batch, PartitioningEnvironment(premise.environment)});
    for (const int64_t number : results.values<int64_t>()) numbers.push_back({number, number});
  } catch (const RequestError&) {
    return NumberSet::All();  // the table has no such row, but it may have the others
  }
  return NumberSet(std::move(numbers));
}

void AddNumber(std::optional<int64_t> number, std::vector<NumberSet::Run>& numbers) {
  if (number) numbers.push_back({*number, *number});
}

NumberSet NumbersOfRanges(const ExprPtr& call, const Premise& premise) {
  const ExprPtr& tested = call->arguments[0];
  const ValueAxis axis(tested->type, {call, premise.condition});
  const NumberSet values = ValuesOf(tested, axis, premise) & axis.Domain();
  const RangeList ranges(call->arguments);
  const std::vector<RangeList::Series>& all = ranges.series();
  std::vector<NumberSet::Run> covered = {{ValueAxis::kNull, ValueAxis::kNull}};
  std::vector<NumberSet::Run> numbers;
  for (size_t i = 0; i < all.size(); ++i) {
    const RangeList::Series& series = all[i];
    const Int128 start = IsNull(series.start) ? ValueAxis::kNull + 1 : axis.PositionOf(series.start);
    const Int128 end = !IsNull(series.end)  ? axis.PositionOf(series.end)
                       : i + 1 < all.size() ? axis.PositionOf(all[i + 1].start) - 1
                                            : NumberSet::kHighest;
    covered.push_back({start, end});
    const auto number_at = [&](Int128 position) {
      return series.step == 0 ? series.first_number
                              : ranges.NumberOf(std::get<int64_t>(axis.ValueAt(position))).value();
    };
    const NumberSet within = values & NumberSet::Between(start, end);
    for (const auto [first, last] : within.runs()) numbers.push_back({number_at(first), number_at(last)});
  }
  if (values.Contains(ValueAxis::kNull)) AddNumber(ranges.unknown_number(), numbers);
  if (!(values & NumberSet(std::move(covered)).Complement()).empty()) AddNumber(ranges.no_range_number(), numbers);
  return NumberSet(std::move(numbers));
}

// A row gets the number of a condition if that is true and all before it are false. One column can rule that out.
NumberSet NumbersOfCases(const ExprPtr& call, const ExprPtr& column, const Premise& premise) {
  const int64_t count = std::ssize(call->arguments) - 2;
  const ValueAxis axis(column->type, {call, premise.condition});
  NumberSet undecided = premise.Stated(column, axis);
  std::vector<NumberSet::Run> numbers;
  for (int64_t i = 0; i < count && !undecided.empty(); ++i) {
    const Outcomes outcomes = OutcomesOf(*call->arguments[i], *column, axis);
    if (!(undecided & outcomes.when_true).empty()) AddNumber(i + 1, numbers);
    if (!(undecided & outcomes.when_unknown).empty())
      AddNumber(SpareNumber(count, call->arguments[count + 1]), numbers);
    undecided = undecided & outcomes.when_false;
  }
  if (!undecided.empty()) AddNumber(SpareNumber(count, call->arguments[count]), numbers);
  return NumberSet(std::move(numbers));
}

}  // namespace

NumberSet Premise::Stated(const ExprPtr& subject, const ValueAxis& axis) const {
  if (DiffersFromPartitioning(*subject, environment)) return NumberSet::All();
  const Outcomes outcomes = OutcomesOf(*condition, *subject, axis);
  return is_true ? outcomes.when_true : outcomes.unless_true();
}

NumberSet LevelNumbers(const ExprPtr& expression, const Premise& premise) {
  NumberSet numbers = ValuesOf(expression, ValueAxis(expression->type), premise);
  if (expression->is_call("RANGE_N")) {
    numbers = numbers & NumbersOfRanges(expression, premise);
    if (expression->arguments[0]->is_column()) return numbers;
  } else if (expression->is_call("CASE_N")) {
    for (const auto& [number, column] : ColumnsWithin(expression)) {
      if (ValueAxis::Supports(column->type)) numbers = numbers & NumbersOfCases(expression, column, premise);
    }
  }
  return numbers & NumbersByTrying(expression, premise);
}

}  // namespace tdsim
