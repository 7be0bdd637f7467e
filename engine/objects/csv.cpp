#include "engine/objects/csv.h"

#include "engine/types/text.h"
#include "engine/types/value.h"

namespace tdsim {
namespace {

constexpr size_t kMaxCsvRecordBytes = size_t{1} << 20U;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

}  // namespace

void AppendCsvField(std::string_view text, char delimiter, std::string& line) {
  const auto is_special = [&](char c) { return c == delimiter || c == '"' || c == '\n' || c == '\r'; };
  if (!text.empty() && std::ranges::none_of(text, is_special) && !text.starts_with(kUtf8Mark)) {
    line += text;
    return;
  }
  line += Quote(text, '"');
}

CsvObjectReader::CsvObjectReader(const ObjectStore& store, std::string name, char delimiter)
    : name_(std::move(name)), delimiter_(delimiter) {
  if (file_.open(store.FileOf(name_), std::ios::in | std::ios::binary) == nullptr) throw Error("it cannot be opened");
  std::string start(kUtf8Mark.size(), '\0');
  file_.sgetn(start.data(), std::ssize(start));
  if (start != kUtf8Mark) file_.pubseekpos(0);
}

RequestError CsvObjectReader::Error(std::string_view cause) const {
  return ObjectStoreError(fmt::format("{}, line {}: {}", name_, record_line_, cause));
}

bool CsvObjectReader::Next(CsvRecord& record) {
  do {
    if (!ReadRecord(record)) return false;
  } while (record.size() == 1 && !record.front() && fields_ != 1);
  if (fields_ == 0) fields_ = record.size();
  if (record.size() != fields_) {
    throw Error(
        fmt::format("it has {} field(s) between '{}', and the first line has {}. A title cannot precede the header",
                    record.size(), delimiter_, fields_));
  }
  return true;
}

int CsvObjectReader::Take() {
  if (++record_bytes_ > kMaxCsvRecordBytes) throw Error("the record has more than 1 MiB; a quote may be unclosed");
  const int byte = file_.sbumpc();
  line_ += byte == '\n' ? 1 : 0;
  return byte;
}

bool CsvObjectReader::ReadRecord(CsvRecord& record) {
  record.clear();
  record_line_ = line_;
  record_bytes_ = 0;
  if (file_.sgetc() == EOF) return false;
  const auto ends_field = [&](int byte) { return byte == delimiter_ || byte == '\n' || byte == '\r' || byte == EOF; };
  for (int last = static_cast<uint8_t>(delimiter_); last == delimiter_;) {
    const bool is_quoted = file_.sgetc() == '"';
    std::string text = is_quoted ? ReadQuoted() : "";
    if (is_quoted && !ends_field(file_.sgetc())) throw Error("text follows a closing quote");
    for (last = Take(); !ends_field(last); last = Take()) text += static_cast<char>(last);
    if (last == '\r' && file_.sgetc() == '\n') Take();
    if (!IsValidUtf8(text) || text.find('\0') != std::string::npos) throw Error("it is not text in UTF-8");
    record.push_back(text.empty() && !is_quoted ? std::nullopt : std::optional(std::move(text)));
  }
  return true;
}

std::string CsvObjectReader::ReadQuoted() {
  std::string text;
  Take();
  for (int byte = Take(); byte != '"' || file_.sgetc() == '"'; byte = Take()) {
    if (byte == EOF) throw Error("a quote is not closed");
    text += static_cast<char>(byte == '"' ? Take() : byte);
  }
  return text;
}

}  // namespace tdsim
