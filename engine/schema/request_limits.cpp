#include "engine/schema/request_limits.h"

#include "engine/base/error.h"
#include "engine/schema/row_format.h"
#include "engine/types/text.h"

namespace tdsim {
namespace {

void CheckLimit(std::string_view what, size_t amount, int64_t limit, std::string_view unit = "") {
  if (std::cmp_greater(amount, limit))
    throw RequestError(ErrorCode::kLimitExceeded, what, fmt::format("{}{}", limit, unit));
}

// The values have not yet been checked against their types.
size_t VaryingBytesOf(const Value& value, const Type& type) {
  const auto* bytes = std::get_if<std::string>(&value);
  if (bytes == nullptr || !type.is_varying()) return 0;
  return type.is_text() ? CountCharacters(*bytes) * BytesPerCharacter(type.character_set) : bytes->size();
}

}  // namespace

void CheckRequestLimits(std::string_view sql, const Parameters& parameters, const Config& config) {
  const std::vector<Type>& types = parameters.types;
  CheckLimit("The number of parameters", types.size(), config.max_parameters);
  CheckLimit("The number of rows of parameters", parameters.rows.size(), config.max_batch_rows);
  if (parameters.rows.empty()) return;

  const size_t fixed_bytes = RowFormat::OfRecord(types).TotalBytes(Batch::Nulls(types, 1));
  size_t request_bytes = sql.size();
  for (const std::vector<Value>& row : parameters.rows) {
    size_t parcel_bytes = fixed_bytes;
    for (size_t i = 0; i < std::min(row.size(), types.size()); ++i) {
      // Teradata sends a large object in parcels of its own.
      (types[i].is_lob() ? request_bytes : parcel_bytes) += VaryingBytesOf(row[i], types[i]);
    }
    if (std::cmp_greater(parcel_bytes, config.max_parcel_size))
      throw RequestError(ErrorCode::kParcelTooLarge, config.max_parcel_size);
    request_bytes += parcel_bytes;
    CheckLimit("The request with its parameters", request_bytes, config.max_request_size, " bytes");
  }
}

void CheckRecursiveRows(uint64_t rows) {
  constexpr uint64_t kMaxRecursiveRows = 20'000'000;
  if (rows > kMaxRecursiveRows)
    throw RequestError(ErrorCode::kLimitExceeded, "The number of rows of a recursive query", kMaxRecursiveRows);
}

}  // namespace tdsim
