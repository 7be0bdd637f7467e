#include "engine/vector/sort_key.h"

#include <bit>

#include "engine/types/collation.h"

namespace tdsim {
namespace {

// Big-endian with the sign bit flipped.
template <typename Integer>
char* EncodeInteger(Integer value, int bytes, char* out) {
  for (int byte = bytes; byte-- > 0; value >>= 8) out[byte] = static_cast<char>(value);
  out[0] = static_cast<char>(out[0] ^ 0x80);
  return out + bytes;
}

int64_t OrderedBits(double value) {
  const auto bits = std::bit_cast<int64_t>(value);
  return bits < 0 ? INT64_MIN - bits : bits;  // both zeros become 0
}

// A string compares as if padded for ever. So its end is written as a pad, and each pad is followed by how the rest of
// the string compares with padding.
char* EncodeString(std::string_view trimmed, char pad, char* out) {
  enum RestOfString : char { kBelowPadding, kOnlyPadding, kAbovePadding };
  size_t end_of_pads = 0;
  for (size_t at = 0; at < trimmed.size(); ++at) {
    *out++ = trimmed[at];
    if (trimmed[at] != pad) continue;
    if (end_of_pads <= at) end_of_pads = trimmed.find_first_not_of(pad, at);
    *out++ = static_cast<uint8_t>(trimmed[end_of_pads]) < static_cast<uint8_t>(pad) ? kBelowPadding : kAbovePadding;
  }
  *out++ = pad;
  *out++ = kOnlyPadding;
  return out;
}

int NumberBytes(const Type& type) { return type.has_time() || type.is_interval() ? 8 : type.max_bytes(); }

void AddRoom(const SortColumn& column, std::span<size_t> room) {
  if (column.values.physical() != Physical::kBytes) {
    for (size_t& bytes : room) bytes += 1 + NumberBytes(column.type);
    return;
  }
  // Neither doubling pads nor upper-casing more than doubles a string.
  const auto values = column.values.values<std::string_view>();
  for (size_t row = 0; row < room.size(); ++row) room[row] += 1 + 2 * values[row].size() + 2;
}

void AppendColumn(const SortColumn& column, std::span<char*> ends) {
  const Collation collation = Collation::Of(column.type);
  const int number_bytes = NumberBytes(column.type);
  std::string buffer;
  VisitPhysical(column.values.physical(), [&]<typename T>(T) {
    const std::span<const T> values = column.values.values<T>();
    for (size_t row = 0; row < ends.size(); ++row) {
      char* start = ends[row];
      *start++ = column.values.is_null(row) == column.nulls_last ? 1 : 0;
      if constexpr (std::is_same_v<T, std::string_view>) {
        ends[row] = EncodeString(collation.Canonical(values[row], buffer), collation.pad, start);
      } else if constexpr (std::is_same_v<T, double>) {
        ends[row] = EncodeInteger(OrderedBits(values[row]), number_bytes, start);
      } else {
        ends[row] = EncodeInteger(values[row], number_bytes, start);
      }
      if (column.descending) std::for_each(start, ends[row], [](char& byte) { byte = static_cast<char>(~byte); });
    }
  });
}

}  // namespace

Vector MakeSortKeys(std::span<const SortColumn> columns, size_t rows) {
  std::vector<size_t> room(rows);
  for (const SortColumn& column : columns) AddRoom(column, room);

  const auto arena = std::make_shared<StringArena>();
  std::vector<char*> starts(rows);
  std::ranges::transform(room, starts.begin(), [&](size_t bytes) { return arena->Allocate(bytes); });
  std::vector<char*> ends = starts;
  for (const SortColumn& column : columns) AppendColumn(column, ends);

  Vector keys(Physical::kBytes, rows);
  keys.KeepAlive(arena);
  std::ranges::transform(starts, ends, keys.mutable_values<std::string_view>().begin(),
                         [](const char* start, const char* end) { return std::string_view(start, end); });
  return keys;
}

}  // namespace tdsim
