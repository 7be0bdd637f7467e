#include "tools/utilities/records/record_finder.h"

#include <cstring>

namespace tdsim::utilities {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 20U;
constexpr size_t kLongestFrameBytes = 8;

}  // namespace

RecordFinder::RecordFinder(ByteSource& source, const Layout& layout, const ReadOptions& options)
    : source_(source), options_(options), continuation_(layout.continuation), line_end_(options.charset.Encode("\n")) {
  if (options.format.format == Format::kVarText) {
    items_.emplace(layout, options);
  } else {
    is_text_measured_ = fields_.emplace(layout, options).may_hold_any_byte() && !continuation_;
  }
}

JobError RecordFinder::Lost(std::string_view problem) const {
  return {kFatalError, fmt::format("Record {} cannot be read: {}.", next_number_, problem)};
}

std::optional<RecordFinder::Found> RecordFinder::FindCounted(std::string_view bytes, size_t length_bytes,
                                                             bool has_marker) const {
  if (bytes.size() < length_bytes) return std::nullopt;
  size_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  if (length > kMaxRecordBytes) throw Lost(fmt::format("its length of {} is more than {}", length, kMaxRecordBytes));
  const size_t taken = length_bytes + length + (has_marker ? 1 : 0);
  if (bytes.size() < taken) return std::nullopt;
  if (has_marker && bytes[taken - 1] != '\n' && bytes[taken - 1] != '\r') {
    throw Lost(
        fmt::format("no end-of-record marker follows its {} bytes, so the file is not in FASTLOAD format", length));
  }
  return Found{bytes.substr(length_bytes, length), taken};
}

std::optional<RecordFinder::Found> RecordFinder::FindLine(std::string_view bytes) const {
  if (is_text_measured_) {
    const BinaryFields::Extent extent = fields_->Measure(bytes);
    if (!extent.overlong_field) {
      if (bytes.size() < extent.length + line_end_.size() && !is_at_end_) return std::nullopt;
      if (extent.length <= bytes.size() && bytes.substr(extent.length).starts_with(line_end_)) {
        return Found{bytes.substr(0, extent.length), extent.length + line_end_.size()};
      }
    }
  }
  const size_t end = FindAligned(bytes, line_end_, 0, line_end_.size());
  if (end != std::string_view::npos) return Found{bytes.substr(0, end), end + line_end_.size()};
  return is_at_end_ ? std::optional(Found{bytes, bytes.size()}) : std::nullopt;
}

std::optional<RecordFinder::Found> RecordFinder::FindPhysical(std::string_view bytes) const {
  if (bytes.empty()) return std::nullopt;
  if (source_.gives_records()) return FindCounted(bytes, sizeof(uint32_t), /*has_marker=*/false);
  const Format format = options_.format.format;
  if (format == Format::kText || format == Format::kVarText) return FindLine(bytes);
  if (format != Format::kUnformat) {
    return FindCounted(bytes, options_.format.has_long_lengths ? 4 : 2, format == Format::kFastLoad);
  }
  const size_t length = fields_->Measure(bytes).length;
  return length <= bytes.size() ? std::optional(Found{bytes.substr(0, length), length}) : std::nullopt;
}

std::optional<RecordFinder::Found> RecordFinder::Find(std::string_view bytes, StringArena& arena) const {
  if (!continuation_) return FindPhysical(bytes);
  const auto& [position, mark] = *continuation_;
  std::string joined;
  for (size_t taken = 0;;) {
    const std::optional<Found> part = FindPhysical(bytes.substr(taken));
    if (!part) return std::nullopt;
    taken += part->taken;
    const std::string_view marked = part->record.substr(std::min(position - 1, part->record.size()));
    joined += marked.substr(std::min(mark.size(), marked.size()));
    if (!marked.starts_with(mark)) return Found{arena.Copy(joined), taken};
  }
}

// Batches go on pointing into a chunk, so its bytes are never moved or overwritten.
void RecordFinder::ReadMore() {
  if (unread_.size() > kMaxRecordBytes + kLongestFrameBytes) {
    throw Lost(fmt::format("it does not end within {} bytes", kMaxRecordBytes));
  }
  if (room_.empty()) {
    std::shared_ptr<char[]> chunk = std::make_unique_for_overwrite<char[]>(unread_.size() + kChunkBytes);
    room_ = {std::ranges::copy(unread_, chunk.get()).out, kChunkBytes};
    unread_ = {chunk.get(), unread_.size()};
    chunk_ = std::move(chunk);
  }
  const size_t count = source_.Read(room_);
  room_ = room_.subspan(count);
  unread_ = {unread_.data(), unread_.size() + count};
  is_at_end_ = count == 0;
}

void RecordFinder::SkipByteOrderMark() {
  const Format format = options_.format.format;
  const bool is_text = format == Format::kVarText || (format == Format::kText && !fields_->may_hold_any_byte());
  if (!is_text || !options_.charset.is_unicode() || source_.gives_records()) return;
  const std::string mark = options_.charset.Encode("\uFEFF");
  const auto may_begin_mark = [&] { return mark.starts_with(unread_) || unread_ == "\xFE" || unread_ == "\xFF"; };
  while (!is_at_end_ && unread_.size() < mark.size() && may_begin_mark()) ReadMore();
  if (unread_.starts_with(mark)) {
    unread_.remove_prefix(mark.size());
  } else if (unread_.starts_with("\xFE\xFF") || unread_.starts_with("\xFF\xFE")) {
    throw Lost(fmt::format("the file's byte order mark is not that of {}",
                           options_.charset.is_utf16() ? "little-endian UTF16" : "UTF8"));
  }
}

std::optional<RawRecords> RecordFinder::Next() {
  if (std::exchange(is_at_start_, false)) SkipByteOrderMark();
  RawRecords records{.first_number = std::max(next_number_, options_.first_record)};
  while (records.bytes.size() < kVectorRows && next_number_ <= options_.last_record) {
    std::optional<Found> found;
    try {
      found = Find(unread_, records.storage->arena);
    } catch (const JobError&) {
      if (records.bytes.empty()) throw;  // otherwise the next call meets it again
    }
    if (found) {
      unread_.remove_prefix(found->taken);
      if (next_number_++ >= options_.first_record) {
        records.bytes.push_back(found->record);
      } else {
        ++skipped_;
        records.storage->arena = {};
      }
    } else if (!records.bytes.empty() || (is_at_end_ && unread_.empty())) {
      break;
    } else if (is_at_end_) {
      throw Lost(fmt::format("the input ends after {} bytes of it", unread_.size()));
    } else {
      ReadMore();
    }
  }
  if (records.bytes.empty()) return std::nullopt;
  records.storage->chunk = chunk_;
  items_ ? items_->Cut(records) : fields_->Cut(records);
  return records;
}

}  // namespace tdsim::utilities
