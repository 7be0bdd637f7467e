#include "tools/utilities/records/delimited_items.h"

#include "engine/types/text.h"
#include "tools/utilities/common/job_error.h"

namespace tdsim::utilities {
namespace {

constexpr size_t kNoItemEnd = std::string_view::npos;

bool HasAt(std::string_view text, size_t at, std::string_view mark) {
  return !mark.empty() && at <= text.size() && text.substr(at).starts_with(mark);
}

}  // namespace

void CheckDelimiting(const Delimiting& rules) {
  const auto require_mark = [](std::string_view mark, std::string_view name) {
    if (mark.empty() || mark.find('\n') != std::string_view::npos) {
      throw JobError(kUserError, fmt::format("The {} may be neither empty nor a line end.", name));
    }
  };
  require_mark(rules.delimiter, "delimiter");
  if (rules.trims_leading || rules.trims_trailing) require_mark(rules.trimmed, "character to trim");
  if (rules.delimiter_escape == rules.delimiter) throw JobError(kUserError, "The delimiter cannot be its own escape.");
  if (rules.quoting == Delimiting::Quoting::kNever) return;
  for (const std::string& quote : {rules.open_quote, rules.close_quote}) {
    require_mark(quote, "quote");
    if (quote == rules.delimiter) throw JobError(kUserError, "The delimiter cannot also be the quote.");
  }
}

Delimiting Encoded(Delimiting rules, const Charset& charset) {
  if (rules.quote_escape.empty()) rules.quote_escape = rules.close_quote;
  for (std::string* mark : {&rules.delimiter, &rules.open_quote, &rules.close_quote, &rules.quote_escape,
                            &rules.delimiter_escape, &rules.trimmed}) {
    *mark = charset.Encode(*mark);
  }
  return rules;
}

std::string_view CutToWidth(std::string_view bytes, size_t width, const Charset& charset) {
  if (bytes.size() <= width) return bytes;
  while (charset.is_utf8() && width > 0 && !StartsCharacter(bytes[width])) --width;
  if (charset.is_utf16()) {
    width -= width % 2;
    const bool splits_pair = width > 0 && (static_cast<uint8_t>(bytes[width - 1]) & 0xFCU) == 0xD8;
    if (splits_pair) width -= 2;
  }
  return bytes.substr(0, width);
}

DelimitedItems::DelimitedItems(const Layout& layout, const ReadOptions& options)
    : rules_(Encoded(options.format.delimiting, options.charset)),
      charset_(options.charset),
      unit_(charset_.is_utf16() ? 2 : 1),
      carriage_return_(charset_.Encode("\r")) {
  for (const Field& field : layout.fields) {
    if (!field.expression.empty()) continue;
    fields_.push_back(field);
    widths_.push_back(field.type.length);
  }
}

// An escape counts only before the mark, or before another escape.
size_t DelimitedItems::FindUnescaped(std::string_view text, size_t from, std::string_view mark,
                                     std::string_view escape) const {
  if (escape.empty()) return FindAligned(text, mark, from, unit_);
  for (size_t at = from; at < text.size();) {
    const size_t escaped = at + escape.size();
    if (HasAt(text, at, escape) && HasAt(text, escaped, mark)) {
      at = escaped + mark.size();
    } else if (HasAt(text, at, mark)) {
      return at;
    } else {
      at = HasAt(text, at, escape) && HasAt(text, escaped, escape) ? escaped + escape.size() : at + unit_;
    }
  }
  return kNoItemEnd;
}

std::string_view DelimitedItems::Unescaped(std::string_view text, std::string_view mark, std::string_view escape,
                                           StringArena& arena) const {
  if (escape.empty() || text.find(escape) == std::string_view::npos) return text;
  std::string plain;
  for (size_t at = 0; at < text.size();) {
    size_t taken = unit_;
    if (const size_t escaped = at + escape.size(); HasAt(text, at, escape)) {
      const size_t length = HasAt(text, escaped, mark) ? mark.size() : HasAt(text, escaped, escape) ? escape.size() : 0;
      if (length > 0) std::tie(at, taken) = std::pair(escaped, length);
    }
    plain += text.substr(at, taken);
    at += taken;
  }
  return arena.Copy(plain);
}

size_t DelimitedItems::SkipTrimmed(std::string_view text, size_t at, bool trims) const {
  while (trims && HasAt(text, at, rules_.trimmed) && !HasAt(text, at, rules_.delimiter)) at += rules_.trimmed.size();
  return at;
}

std::string_view DelimitedItems::Trimmed(std::string_view value) const {
  const std::string_view pad = rules_.trimmed;
  while (rules_.trims_leading && value.starts_with(pad)) value.remove_prefix(pad.size());
  while (rules_.trims_trailing && value.ends_with(pad)) value.remove_suffix(pad.size());
  return value;
}

std::optional<size_t> DelimitedItems::AfterOpenQuote(std::string_view text, size_t at) const {
  if (rules_.quoting == Delimiting::Quoting::kNever) return std::nullopt;
  at = SkipTrimmed(text, at, rules_.trims_leading);
  return HasAt(text, at, rules_.open_quote) ? std::optional(at + rules_.open_quote.size()) : std::nullopt;
}

DelimitedItems::Item DelimitedItems::ReadAnyItem(std::string_view line, size_t at, StringArena& arena) const {
  const std::optional<size_t> inside = AfterOpenQuote(line, at);
  if (!inside) {
    const size_t end = FindUnescaped(line, at, rules_.delimiter, rules_.delimiter_escape);
    Item item{Trimmed(Unescaped(line.substr(at, end - at), rules_.delimiter, rules_.delimiter_escape, arena)),
              end == kNoItemEnd ? end : end + rules_.delimiter.size()};
    if (rules_.quoting == Delimiting::Quoting::kAlways && !item.value.empty()) item.problem = "is not in quotes";
    return item;
  }
  const size_t close = FindUnescaped(line, *inside, rules_.close_quote, rules_.quote_escape);
  if (close == kNoItemEnd) return {.end = kNoItemEnd, .problem = "has no closing quote"};
  const std::string_view quoted = line.substr(*inside, close - *inside);
  Item item{Trimmed(Unescaped(quoted, rules_.close_quote, rules_.quote_escape, arena)), kNoItemEnd, true};
  const size_t after = SkipTrimmed(line, close + rules_.close_quote.size(), rules_.trims_trailing);
  if (HasAt(line, after, rules_.delimiter)) {
    item.end = after + rules_.delimiter.size();
  } else if (after != line.size() && line.substr(after) != carriage_return_) {
    item.problem = "goes on after its closing quote";
  }
  return item;
}

template <typename ReadItem>
void DelimitedItems::CutWith(RawRecords& records, ReadItem read_item) const {
  using enum BadRecord::Fault;
  const size_t count = fields_.size();
  const std::vector<std::string_view*> values = records.StartFields(count);
  const auto set_empty = [&](size_t i, size_t row) {
    if (rules_.empty_is_null) records.batch.columns[i].mutable_nulls()[row] = 1;
  };
  for (size_t row = 0; row < records.bytes.size(); ++row) {
    const std::string_view line = records.bytes[row];
    size_t i = 0;
    size_t at = 0;
    for (; i < count && at != kNoItemEnd; ++i) {
      Item item = read_item(line, at);
      at = item.end;
      if (!item.problem.empty()) records.Reject(row, kBadQuotes, fmt::format("its item {} {}", i + 1, item.problem));
      if (item.value.size() > widths_[i]) [[unlikely]] {
        if (!rules_.cuts_long_items) {
          records.Reject(row, kItemTooLong,
                         fmt::format("its item {} has {} bytes, and the field {} holds {}", i + 1, item.value.size(),
                                     fields_[i].name, widths_[i]));
        }
        item.value = CutToWidth(item.value, widths_[i], fields_[i].type.is_text() ? charset_ : Charset());
      }
      values[i][row] = item.value;
      if (item.value.empty() && !item.is_quoted) set_empty(i, row);
    }
    if (i < count && !rules_.accepts_missing_items) {
      records.Reject(row, kTooFewItems, fmt::format("it has only {} of the layout's {} items", i, count));
    } else if (at != kNoItemEnd && !rules_.accepts_surplus_items) {
      records.Reject(row, kTooManyItems, fmt::format("it has more than the layout's {} items", count));
    }
    for (; i < count; ++i) set_empty(i, row);
  }
}

void DelimitedItems::Cut(RawRecords& records) const {
  const bool is_plain = rules_.delimiter.size() == 1 && rules_.quoting == Delimiting::Quoting::kNever &&
                        rules_.delimiter_escape.empty() && !rules_.trims_leading && !rules_.trims_trailing;
  if (is_plain) {
    CutWith(records, [delimiter = rules_.delimiter.front()](std::string_view line, size_t at) {
      const size_t end = line.find(delimiter, at);
      return end == kNoItemEnd ? Item{line.substr(at), end} : Item{{line.data() + at, end - at}, end + 1};
    });
  } else {
    CutWith(records, [&](std::string_view line, size_t at) { return ReadAnyItem(line, at, records.storage->arena); });
  }
}

}  // namespace tdsim::utilities
