#include "tools/utilities/records/record_reader.h"

#include <thread>

#include "tools/utilities/common/interrupt.h"
#include "tools/utilities/records/derived_fields.h"
#include "tools/utilities/records/field_values.h"
#include "tools/utilities/records/handoff.h"
#include "tools/utilities/records/record_finder.h"

namespace tdsim::utilities {
namespace {

void RequireOfLayout(bool holds, const std::string& rule) {
  if (!holds) throw JobError(kUserError, rule);
}

DerivedFields CheckedFields(const Layout& layout, const ReadOptions& options) {
  DerivedFields derived(layout, options.charset);
  RequireOfLayout(!derived.stored().empty(), "The layout has no field that is in the file.");
  const Format format = options.format.format;
  for (const Field& field : derived.stored()) {
    RequireOfLayout(format != Format::kVarText || field.type.is_varying(),
                    fmt::format("A VARTEXT field must be VARCHAR, VARBYTE or LONG VARCHAR, and {} is {}.", field.name,
                                field.type.ToString()));
    RequireOfLayout(field.position.value_or(1) - 1 < kMaxRecordBytes,
                    fmt::format("The position of the field {} must be from 1 to {}.", field.name, kMaxRecordBytes));
  }
  if (layout.continuation) {
    RequireOfLayout(format != Format::kUnformat, "CONTINUEIF needs a format in which records have ends.");
    RequireOfLayout(layout.continuation->position > 0 && !layout.continuation->mark.empty(),
                    "CONTINUEIF needs a position from 1, and a mark.");
  }
  if (format == Format::kVarText) {
    RequireOfLayout(!layout.has_indicators, "VARTEXT records have no indicators.");
    CheckDelimiting(options.format.delimiting);
  }
  return derived;
}

}  // namespace

class RecordReader::Parts {
 public:
  Parts(std::unique_ptr<ByteSource> source, const Layout& layout, const ReadOptions& options)
      : source_(std::move(source)),
        charset_(options.charset),
        derived_(CheckedFields(layout, options)),
        finder_(*source_, layout, options) {
    if (options.reads_ahead) thread_ = std::jthread([this] { ReadAhead(); });
  }

  ~Parts() {
    source_->Cancel();
    ahead_.End();
  }

  const RecordShape& shape() const { return derived_.shape(); }
  int64_t skipped() const { return finder_.skipped(); }

  bool IsReady(std::chrono::duration<double> patience) {
    Require(thread_.joinable(), "only a reader that reads ahead can be waited for");
    return current_ || ahead_.WaitToTake(patience);
  }

  // Gives the rows up to the next bad one.
  std::optional<Records> Next() {
    ThrowIfInterrupted();
    if (!current_) {
      current_ = thread_.joinable() ? ahead_.Take() : Read();
      row_ = 0;
      if (!current_) return std::nullopt;
    }
    auto bad = current_->bad.extract(current_->bad.empty() ? 0 : current_->bad.begin()->first);
    const size_t end = bad ? bad.key() : current_->batch.rows;
    Records records{current_->batch.Slice(row_, end - row_), current_->first_number + static_cast<int64_t>(row_)};
    if (bad) records.bad = std::move(bad.mapped());
    row_ = end + 1;
    if (row_ >= current_->batch.rows) current_.reset();
    return records;
  }

 private:
  std::optional<RawRecords> Read() {
    std::optional<RawRecords> records = finder_.Next();
    if (records) {
      ReadFieldValues(derived_.stored(), charset_, *records);
      derived_.Apply(*records);
    }
    return records;
  }

  void ReadAhead() {
    try {
      while (std::optional<RawRecords> records = Read()) {
        if (!ahead_.Put(std::move(*records))) break;
      }
      ahead_.End();
    } catch (...) {
      ahead_.End(std::current_exception());
    }
  }

  std::unique_ptr<ByteSource> source_;
  Charset charset_;
  DerivedFields derived_;
  RecordFinder finder_;
  std::optional<RawRecords> current_;
  size_t row_ = 0;
  Handoff<RawRecords> ahead_;
  std::jthread thread_;
};

RecordReader::RecordReader(std::unique_ptr<ByteSource> source, const Layout& layout, const ReadOptions& options)
    : parts_(std::make_unique<Parts>(std::move(source), layout, options)) {}

RecordReader::~RecordReader() = default;

const RecordShape& RecordReader::shape() const { return parts_->shape(); }
std::optional<Records> RecordReader::Next() { return parts_->Next(); }
bool RecordReader::IsReady(std::chrono::duration<double> patience) { return parts_->IsReady(patience); }
int64_t RecordReader::skipped() const { return parts_->skipped(); }

void CheckLayout(const Layout& layout, const ReadOptions& options) { CheckedFields(layout, options); }

}  // namespace tdsim::utilities
