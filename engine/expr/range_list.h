#pragma once

#include <optional>

#include "engine/expr/expr.h"
#include "engine/types/collation.h"

namespace tdsim {

// The number of NO RANGE, NO CASE or UNKNOWN, which lies a constant distance past the last. Empty if that is NULL.
std::optional<int64_t> SpareNumber(int64_t last, const ExprPtr& distance);

// The ranges of a RANGE_N call, numbered from 1.
class RangeList {
 public:
  // The call's arguments: the tested value; how far past the last range NO RANGE and UNKNOWN are numbered, or NULL;
  // then for each series of ranges its start, end and EACH, which are NULL for * and where they are left out.
  static constexpr size_t kNoRangeArgument = 1;
  static constexpr size_t kUnknownArgument = 2;
  static constexpr size_t kFirstSeriesArgument = 3;

  // One range, or with EACH several of one size. Bounds are inclusive, and in the physical form of the tested value.
  struct Series {
    Value start;       // NULL for *
    Value end;         // NULL for *, or if it runs up to the next series
    int64_t step = 0;  // in months, in microseconds for other dates and times, or as an integer
    bool steps_months = false;
    int64_t first_number = 1;
  };

  // Requires bound arguments. Throws error 3706 for ranges that do not increase.
  explicit RangeList(const ExprList& arguments);

  const std::vector<Series>& series() const { return series_; }
  int64_t range_count() const { return range_count_; }

  // The results for a value outside every range, and for NULL. Empty for NULL.
  std::optional<int64_t> no_range_number() const { return no_range_number_; }
  std::optional<int64_t> unknown_number() const { return unknown_number_; }

  // The number of the range that holds the value, or else no_range_number().
  std::optional<int64_t> NumberOf(int64_t value) const;
  std::optional<int64_t> NumberOf(std::string_view value) const;

 private:
  int Compare(int64_t value, const Value& bound) const;
  int Compare(std::string_view value, const Value& bound) const;
  bool Precedes(const Value& a, const Value& b) const;

  template <typename T>
  const Series* Find(T value) const;

  // A value on the scale of the steps: a DATE becomes its midnight.
  int64_t PositionOf(int64_t value) const;
  Int128 StepsTo(int64_t position, const Series& series) const;

  bool is_date_;
  Collation collation_;
  std::vector<Series> series_;
  int64_t range_count_ = 0;
  std::optional<int64_t> no_range_number_;
  std::optional<int64_t> unknown_number_;
};

}  // namespace tdsim
