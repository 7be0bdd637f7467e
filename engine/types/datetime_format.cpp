#include "engine/types/datetime_format.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/base/error.h"
#include "engine/types/decimal.h"
#include "engine/types/format.h"
#include "engine/types/text.h"
#include "engine/types/time_zone.h"

namespace tdsim {
namespace {

using Field = DateTimeFormat::Field;
using Element = DateTimeFormat::Element;

constexpr int kFullName = 9;

// Longer spellings come first.
constexpr auto kFormatCodes = std::to_array<std::pair<std::string_view, Element>>({
    {"YYYY", {Field::kYear, 4}},
    {"Y4", {Field::kYear, 4}},
    {"YY", {Field::kYear, 2}},
    {"MMMM", {Field::kMonthName, kFullName}},
    {"M4", {Field::kMonthName, kFullName}},
    {"MMM", {Field::kMonthName, 3}},
    {"M3", {Field::kMonthName, 3}},
    {"MM", {Field::kMonth, 2}},
    {"DDD", {Field::kDayOfYear, 3}},
    {"D3", {Field::kDayOfYear, 3}},
    {"DD", {Field::kDay, 2}},
    {"EEEE", {Field::kWeekdayName, kFullName}},
    {"E4", {Field::kWeekdayName, kFullName}},
    {"EEE", {Field::kWeekdayName, 3}},
    {"E3", {Field::kWeekdayName, 3}},
    {"HH", {Field::kHour, 2}},
    {"MI", {Field::kMinute, 2}},
    {"SS", {Field::kSecond, 2}},
    {"T", {Field::kMeridiem, 2}},
    {"Z", {Field::kZone, kDisplacementLength}},
    {"B", {Field::kSeparator, 1, ' '}},
});

constexpr auto kMeridiems = std::to_array<std::string_view>({"AM", "PM"});

// Reads fields off the front of a text. After a mismatch `failed` is set and the values mean nothing.
struct FieldReader {
  std::string_view rest;
  bool failed = false;

  int digits_ahead() const { return static_cast<int>(std::min(rest.find_first_not_of("0123456789"), rest.size())); }

  int64_t Number(int digits) {
    failed |= digits_ahead() < digits;
    int64_t number = 0;
    for (; !failed && digits > 0; --digits, rest.remove_prefix(1)) number = number * 10 + (rest.front() - '0');
    return number;
  }

  int64_t Name(std::span<const std::string_view> names, int width) {
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string_view name = names[i].substr(0, width);
      if (!std::ranges::equal(name, rest.substr(0, name.size()), {}, AsciiUpper, AsciiUpper)) continue;
      rest.remove_prefix(name.size());
      return static_cast<int64_t>(i);
    }
    failed = true;
    return 0;
  }

  void Separator(char expected) {
    failed |= rest.empty() || (absl::ascii_isalnum(rest.front()) && absl::ascii_tolower(rest.front()) != expected);
    if (!failed) rest.remove_prefix(1);
  }

  // The point and the digits after it are both optional.
  int64_t Micros(int most_digits) {
    if (rest.starts_with('.')) rest.remove_prefix(1);
    const int digits = std::min(digits_ahead(), most_digits);
    return Number(digits) * TickOf(digits);
  }

  // Takes a displacement if one comes next.
  void Zone(int& zone) {
    const std::string_view ahead = TrimBlanks(rest);
    if (!ahead.starts_with('+') && !ahead.starts_with('-')) return;
    const std::optional<int> minutes = ParseDisplacement(ahead.substr(0, kDisplacementLength));
    failed |= !minutes;
    zone = minutes.value_or(0);
    rest = ahead.substr(std::min<size_t>(ahead.size(), kDisplacementLength));
  }
};

// Takes the element that starts `rest`, which is in upper case. `previous` is the field before it.
std::optional<Element> TakeFormatElement(std::string_view& rest, Field previous, int second_digits) {
  const auto take = [&rest](size_t length, Element element) {
    rest.remove_prefix(length);
    return element;
  };
  const size_t point = rest.starts_with(".S(") || rest.starts_with("DS(") ? 1 : 0;
  if (const std::string_view fraction = rest.substr(point, 4); fraction.starts_with("S(")) {
    if (fraction.size() < 4 || fraction[3] != ')') return std::nullopt;
    const int digits = fraction[2] == 'F' ? second_digits : fraction[2] - '0';
    if (digits < 0 || digits > kMaxSecondDigits) return std::nullopt;
    return take(point + fraction.size(), {Field::kFraction, digits, point == 1 && digits > 0 ? '.' : '\0'});
  }
  // The letters of 14h30m15s.
  const char unit = previous == Field::kHour                                     ? 'h'
                    : previous == Field::kMinute                                 ? 'm'
                    : previous == Field::kSecond || previous == Field::kFraction ? 's'
                                                                                 : ' ';
  const auto* code = std::ranges::find_if(kFormatCodes, [&](const auto& c) { return rest.starts_with(c.first); });
  if (code == kFormatCodes.end()) {
    if (rest.front() == AsciiUpper(unit)) return take(1, {.separator = unit});
    if (std::string_view("/-.,:' ").find(rest.front()) == std::string_view::npos) return std::nullopt;
    return take(1, {.separator = rest.front()});
  }
  return take(code->first.size(), code->second);
}

}  // namespace

DateTimeFormat::DateTimeFormat(const Type& type) : type_(type) {
  const std::string format = ToUpper(FormatOf(type));
  if (format.size() > kMaxFormatWidth) throw RequestError(ErrorCode::kInvalidFormat, type.format);
  if (format.starts_with('9')) throw NotSupported("A numeric FORMAT on a date or time");
  for (std::string_view rest = format; !rest.empty();) {
    const Field previous = elements_.empty() ? Field::kSeparator : elements_.back().field;
    const std::optional<Element> element = TakeFormatElement(rest, previous, type.scale);
    const bool fits = element && (element->field == Field::kSeparator ||
                                  (element->field >= Field::kHour ? type.has_time() : type.has_date()));
    if (!fits) throw RequestError(ErrorCode::kInvalidFormat, type.format);
    elements_.push_back(*element);
    twelve_hours_ |= element->field == Field::kMeridiem;
  }
}

int DateTimeFormat::width() const {
  int width = 0;
  for (const Element& element : elements_) {
    width += element.width + (element.field == Field::kFraction && element.separator == '.' ? 1 : 0);
  }
  return width;
}

std::string DateTimeFormat::Format(const Moment& moment) const {
  const int64_t date = moment.date();
  const CivilDate civil = SplitDate(date);
  const TimeOfDay time = moment.time();
  std::string text;
  for (const auto& [field, width, separator] : elements_) {
    const auto number = [&text, digits = width](int64_t n) {
      if (digits > 0) text += fmt::format("{:0{}}", n % PowerOfTen(digits), digits);
    };
    switch (field) {
      case Field::kSeparator:
        text += separator;
        break;
      case Field::kYear:
        number(civil.year);
        break;
      case Field::kMonth:
        number(civil.month);
        break;
      case Field::kMonthName:
        text += kMonthNames[civil.month - 1].substr(0, width);
        break;
      case Field::kDay:
        number(civil.day);
        break;
      case Field::kDayOfYear:
        number(DayOfYear(date));
        break;
      case Field::kWeekdayName:
        text += kWeekdayNames[WeekdayOf(date)].substr(0, width);
        break;
      case Field::kHour:
        number(twelve_hours_ ? (time.hour + 11) % 12 + 1 : time.hour);
        break;
      case Field::kMinute:
        number(time.minute);
        break;
      case Field::kSecond:
        number(time.second);
        break;
      case Field::kFraction:
        if (separator == '.') text += '.';
        number(time.micros / TickOf(width));
        break;
      case Field::kMeridiem:
        text += kMeridiems[time.hour / 12];
        break;
      case Field::kZone:
        text += DisplacementToText(moment.zone);
        break;
    }
  }
  return text;
}

std::optional<Moment> DateTimeFormat::Parse(std::string_view text, int default_zone) const {
  FieldReader reader{TrimBlanks(text)};
  CivilDate civil{.year = 1900, .month = 1, .day = 1};
  TimeOfDay time;
  std::optional<int64_t> day_of_year;
  int64_t half_days = 0;
  int zone = default_zone;
  for (const auto& [field, width, separator] : elements_) {
    switch (field) {
      case Field::kSeparator:
        reader.Separator(separator);
        break;
      case Field::kYear:
        civil.year = width == 4 || reader.digits_ahead() == 4 ? reader.Number(4) : 1900 + reader.Number(2);
        break;
      case Field::kMonth:
        civil.month = reader.Number(width);
        break;
      case Field::kMonthName:
        civil.month = reader.Name(kMonthNames, width) + 1;
        break;
      case Field::kDay:
        civil.day = reader.Number(width);
        break;
      case Field::kDayOfYear:
        day_of_year = reader.Number(width);
        break;
      case Field::kWeekdayName:
        reader.Name(kWeekdayNames, width);
        break;
      case Field::kHour:
        time.hour = reader.Number(width);
        break;
      case Field::kMinute:
        time.minute = reader.Number(width);
        break;
      case Field::kSecond:
        time.second = reader.Number(width);
        break;
      case Field::kFraction:
        time.micros = reader.Micros(std::min(width, type_.scale));
        break;
      case Field::kMeridiem:
        half_days = reader.Name(kMeridiems, width);
        break;
      case Field::kZone:
        reader.Zone(zone);
        break;
    }
  }
  if (type_.has_time()) reader.Zone(zone);
  std::optional<int64_t> date = MakeDate(civil);
  if (date && day_of_year) date = DateFromDays(DateToDays(*date) - DayOfYear(*date) + *day_of_year);
  if (reader.failed || !reader.rest.empty() || !date || SplitDate(*date).year != civil.year) return std::nullopt;
  if (twelve_hours_) time.hour = time.hour > 12 ? -1 : time.hour % 12 + 12 * half_days;
  const std::optional<int64_t> local = MakeTimestamp(*date, time);
  if (!local) return std::nullopt;
  return Moment{type_.has_date() ? *local : FloorModulo(*local, kMicrosPerDay), zone};
}

}  // namespace tdsim
