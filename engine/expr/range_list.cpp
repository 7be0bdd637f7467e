#include "engine/expr/range_list.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/types/datetime.h"

namespace tdsim {
namespace {

[[noreturn]] void RefuseRanges(std::string_view problem) {
  throw RequestError(ErrorCode::kSyntax, fmt::format("the ranges of RANGE_N {}", problem));
}

}  // namespace

std::optional<int64_t> SpareNumber(int64_t last, const ExprPtr& distance) {
  return distance->is_null() ? std::nullopt : std::optional(last + std::get<int64_t>(distance->constant));
}

RangeList::RangeList(const ExprList& arguments)
    : is_date_(arguments[0]->type.id == TypeId::kDate), collation_(Collation::Of(arguments[0]->type)) {
  for (size_t i = kFirstSeriesArgument; i < arguments.size(); i += 3) {
    const Expr& each = *arguments[i + 2];
    Series series{arguments[i]->constant, arguments[i + 1]->constant, 0,
                  each.type.is_interval() && each.type.counts_months(), range_count_ + 1};
    const bool is_last = i + 3 == arguments.size();
    const Value next = is_last ? Value() : arguments[i + 3]->constant;
    const Value& highest = IsNull(series.end) ? series.start : series.end;
    if (Precedes(series.end, series.start) || (!is_last && !IsNull(highest) && !Precedes(highest, next)))
      RefuseRanges("must increase");
    Int128 count = 1;
    if (!each.is_null()) {
      series.step = std::get<int64_t>(each.constant);
      if (series.step <= 0) RefuseRanges("must have a size above zero");
      if (IsNull(series.start) || (IsNull(series.end) && is_last)) RefuseRanges("cannot have both * and EACH");
      count += StepsTo(
          IsNull(series.end) ? PositionOf(std::get<int64_t>(next)) - 1 : PositionOf(std::get<int64_t>(series.end)),
          series);
    }
    if (range_count_ + count + 2 > std::numeric_limits<int64_t>::max()) RefuseRanges("are too many");
    range_count_ += static_cast<int64_t>(count);
    series_.push_back(std::move(series));
  }
  no_range_number_ = SpareNumber(range_count_, arguments[kNoRangeArgument]);
  const bool covers_all = series_.size() == 1 && IsNull(series_[0].start) && IsNull(series_[0].end);
  unknown_number_ = covers_all ? 1 : SpareNumber(range_count_, arguments[kUnknownArgument]);
}

int RangeList::Compare(int64_t value, const Value& bound) const {
  const int64_t other = std::get<int64_t>(bound);
  return value < other ? -1 : value > other ? 1 : 0;
}

int RangeList::Compare(std::string_view value, const Value& bound) const {
  return collation_.Compare(value, std::get<std::string>(bound));
}

bool RangeList::Precedes(const Value& a, const Value& b) const {
  if (IsNull(a) || IsNull(b)) return false;
  const auto* text = std::get_if<std::string>(&a);
  return (text != nullptr ? Compare(*text, b) : Compare(std::get<int64_t>(a), b)) < 0;
}

template <typename T>
const RangeList::Series* RangeList::Find(T value) const {
  const auto after = std::ranges::partition_point(
      series_, [&](const Series& series) { return IsNull(series.start) || Compare(value, series.start) >= 0; });
  if (after == series_.begin()) return nullptr;
  const Series& series = *std::prev(after);
  return IsNull(series.end) || Compare(value, series.end) <= 0 ? &series : nullptr;
}

int64_t RangeList::PositionOf(int64_t value) const { return is_date_ ? DateToDays(value) * kMicrosPerDay : value; }

Int128 RangeList::StepsTo(int64_t position, const Series& series) const {
  const int64_t start = PositionOf(std::get<int64_t>(series.start));
  if (!series.steps_months) return (Int128{position} - start) / series.step;
  const CivilDate from = SplitDate(DateOfTimestamp(start));
  const CivilDate to = SplitDate(DateOfTimestamp(position));
  const int64_t steps = ((to.year - from.year) * 12 + to.month - from.month) / series.step;
  const int64_t boundary =
      MakeTimestamp(AddMonths(DateOfTimestamp(start), steps * series.step).value(), TimeOfTimestamp(start)).value();
  return boundary > position ? steps - 1 : steps;
}

std::optional<int64_t> RangeList::NumberOf(int64_t value) const {
  const Series* series = Find(value);
  if (series == nullptr) return no_range_number_;
  return series->first_number + (series->step == 0 ? 0 : static_cast<int64_t>(StepsTo(PositionOf(value), *series)));
}

std::optional<int64_t> RangeList::NumberOf(std::string_view value) const {
  const Series* series = Find(value);
  return series == nullptr ? no_range_number_ : series->first_number;
}

}  // namespace tdsim
