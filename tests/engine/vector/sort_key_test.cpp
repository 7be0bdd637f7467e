#include "engine/vector/sort_key.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <limits>

#include "engine/types/collation.h"
#include "engine/vector/sorted_merge.h"
#include "tests/support/property.h"

namespace tdsim::test {
namespace {

Type DrawSortType() {
  return DrawFrom(std::array{Type::Of(TypeId::kByteInt), Type::Of(TypeId::kInteger), Type::Of(TypeId::kBigInt),
                             Type::Decimal(4, 1), Type::Decimal(38, 0), Type::Of(TypeId::kFloat), Type::Varchar(4),
                             Type::Varchar(4, CharacterSet::kUnicode, /*case_specific=*/true), Type::Varbyte(4)});
}

// From few values, so that ties are common, and from the edges of the type.
Value DrawSortValue(const Type& type) {
  if (Draw(0, 7) == 0) return {};
  if (type.is_exact()) {
    const ExactRange range = RangeOf(type);
    return ExactValue(DrawFrom(std::array<Int128, 6>{0, 1, -1, range.min, range.max, range.max / 2}), type);
  }
  if (type.id == TypeId::kFloat) {
    return DrawFrom(std::array{0.0, -0.0, 0.5, -0.5, 1e300, -1e300, std::numeric_limits<double>::denorm_min()});
  }
  std::string text;
  for (int64_t length = Draw(0, 4); length > 0; --length) text += DrawFrom(std::array{'a', 'A', ' ', '\t', '\0', '_'});
  return text;
}

int SignOf(int number) { return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0); }

// How SQL orders the column's two rows.
int CompareRows(const SortColumn& column) {
  const Value a = column.values.Get(0);
  const Value b = column.values.Get(1);
  if (IsNull(a) || IsNull(b)) return IsNull(a) == IsNull(b) ? 0 : IsNull(a) == column.nulls_last ? 1 : -1;
  const int order = column.type.physical() == Physical::kBytes
                        ? Collation::Of(column.type).Compare(std::get<std::string>(a), std::get<std::string>(b))
                        : (a > b ? 1 : 0) - (a < b ? 1 : 0);
  return SignOf(column.descending ? -order : order);
}

TEST_CASE("sort keys: their bytes compare as SQL compares the rows") {
  CheckProperty([] {
    std::vector<SortColumn> columns;
    int expected = 0;
    for (int64_t count = Draw(1, 3); count > 0; --count) {
      const Type type = DrawSortType();
      VectorBuilder values(type.physical());
      for (int row = 0; row < 2; ++row) values.PushValue(DrawSortValue(type));
      columns.push_back({values.Finish(), type, Draw(0, 1) == 1, Draw(0, 1) == 1});
      if (expected == 0) expected = CompareRows(columns.back());
    }
    const Vector keys = MakeSortKeys(columns, 2);
    const auto bytes = keys.values<std::string_view>();
    Expect(SignOf(bytes[0].compare(bytes[1])) == expected);
    Expect(expected == 0 || !(bytes[0].starts_with(bytes[1]) || bytes[1].starts_with(bytes[0])));
  });
}

// A number to sort by, and the source that the row came from.
using KeyedRow = std::pair<int64_t, int64_t>;

std::unique_ptr<RowSource> SourceOfSorted(const std::vector<KeyedRow>& rows) {
  VectorBuilder numbers(Physical::kInt64);
  VectorBuilder origins(Physical::kInt64);
  for (const auto& [number, origin] : rows) {
    numbers.Push(number);
    origins.Push(origin);
  }
  const Vector keys = MakeSortKeys(std::array{SortColumn{numbers.View(), Type::Of(TypeId::kInteger)}}, rows.size());
  return std::make_unique<BatchSource>(Batch{{numbers.Finish(), origins.Finish(), keys}, rows.size()});
}

TEST_CASE("merge: it equals a stable sort of its sources") {
  CheckProperty([] {
    std::vector<std::unique_ptr<RowSource>> sources;
    std::vector<KeyedRow> expected;
    for (int64_t origin = 0, count = Draw(0, 5); origin < count; ++origin) {
      // Lengths on both sides of a vector's, and runs of ties.
      const int64_t length = DrawFrom(std::array<int64_t, 6>{0, 1, 2, 7, 40, kVectorRows + 1});
      const int64_t first = Draw(-20, 20);
      const int64_t run = Draw(1, 50);
      std::vector<KeyedRow> rows;
      for (int64_t row = 0; row < length; ++row) rows.emplace_back(first + row / run, origin);
      sources.push_back(SourceOfSorted(rows));
      expected.insert(expected.end(), rows.begin(), rows.end());
    }
    std::ranges::sort(expected);

    std::vector<KeyedRow> merged;
    const std::unique_ptr<RowSource> merge = MergeSorted(std::move(sources));
    while (const std::optional<Batch> batch = merge->Next()) {
      Expect(batch->rows > 0);
      const auto numbers = batch->columns[0].values<int64_t>();
      const auto origins = batch->columns[1].values<int64_t>();
      for (size_t row = 0; row < batch->rows; ++row) merged.emplace_back(numbers[row], origins[row]);
    }
    Expect(merged == expected && !merge->Next());
  });
}

}  // namespace
}  // namespace tdsim::test
