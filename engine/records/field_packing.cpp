// The bytes of each type.
#include <fmt/format.h>

#include <bit>

#include "engine/records/record_encoding.h"
#include "engine/types/decimal_float.h"
#include "engine/types/format.h"
#include "engine/types/period.h"

namespace tdsim {
namespace {

static_assert(std::endian::native == std::endian::little, "records are little-endian");

// `append` adds one value's bytes to an empty buffer.
template <typename Append>
Vector MapToFieldBytes(const Vector& values, const Append& append) {
  VectorBuilder mapped(Physical::kBytes);
  mapped.Reserve(values.size());
  std::string buffer;
  for (size_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) {
      mapped.PushNull();
      continue;
    }
    buffer.clear();
    append(row, buffer);
    mapped.Push<std::string_view>(buffer);
  }
  return mapped.Finish();
}

void AppendLowBytes(Int128 value, size_t count, std::string& bytes) {
  bytes.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), count);
}

void AppendNumberField(const DecimalFloat& number, std::string& bytes) {
  if (number.is_zero()) return AppendLowBytes(0, 1, bytes);
  const Int128 mantissa = number.coefficient();
  size_t width = 1;
  while (width < sizeof mantissa && (mantissa < 0 ? ~mantissa : mantissa) >> (8 * width - 1) != 0) ++width;
  AppendLowBytes(width + 2, 1, bytes);
  AppendLowBytes(-number.exponent(), 2, bytes);
  AppendLowBytes(mantissa, width, bytes);
}

void AppendZeroFilled(uint64_t number, size_t digits, std::string& text) {
  const fmt::format_int spelled(number);
  text.append(digits - std::min(digits, spelled.size()), '0').append(spelled.data(), spelled.size());
}

void AppendScaled(int64_t value, int scale, std::string& text) {
  const uint64_t magnitude = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  if (value < 0) text += '-';
  AppendZeroFilled(magnitude, scale + 1, text);
  if (scale > 0) text.insert(text.size() - scale, 1, '.');
}

}  // namespace

bool IsSpelledInRecords(const Type& type) {
  return type.is_period() ? type.element_id != TypeId::kDate : type.has_time() || type.is_interval();
}

size_t SpelledLength(const Type& type) {
  if (type.is_interval()) return FormatWidth(type);
  return type.is_period() ? 2 * SpelledLength(type.element()) + 1 : MomentToIso({}, type).size();
}

Vector SpellColumn(const Vector& values, const Type& type) {
  if (type.is_text()) return values;
  if (type.is_exact() && type.physical() == Physical::kInt64) {
    return MapToFieldBytes(values, [&, scaled = values.values<int64_t>()](size_t row, std::string& text) {
      AppendScaled(scaled[row], type.scale, text);
    });
  }
  if (type.id == TypeId::kDate) {
    return MapToFieldBytes(values, [dates = values.values<int64_t>()](size_t row, std::string& text) {
      const CivilDate date = SplitDate(dates[row]);
      AppendZeroFilled(date.year, 4, text);
      AppendZeroFilled(date.month, 2, text += '-');
      AppendZeroFilled(date.day, 2, text += '-');
    });
  }
  return MapToFieldBytes(values, [&](size_t row, std::string& text) { text = ToDriverText(values.Get(row), type); });
}

PackedField PackField(const Vector& values, const Type& type) {
  using enum PackedField::Form;
  if (type.is_string()) {
    return {type.is_varying() ? kVarying : kFixed, values, static_cast<size_t>(type.length), type.is_text()};
  }
  if (IsSpelledInRecords(type)) return {kFixed, SpellColumn(values, type), SpelledLength(type), true};
  const auto width = static_cast<size_t>(type.max_bytes());
  if (type.physical() != Physical::kBytes) return {kNumber, values, width};
  const auto stored = values.values<std::string_view>();
  if (type.is_number()) {
    const auto append = [&](size_t row, std::string& bytes) {
      AppendNumberField(DecimalFloat::Decode(stored[row]), bytes);
    };
    return {kBare, MapToFieldBytes(values, append)};
  }
  const auto append = [&, date = type.element()](size_t row, std::string& bytes) {
    const Period period = DecodePeriod(stored[row], date);
    AppendLowBytes(period.begin.date(), width / 2, bytes);
    AppendLowBytes(period.end.date(), width / 2, bytes);
  };
  return {kFixed, MapToFieldBytes(values, append), width};
}

}  // namespace tdsim
