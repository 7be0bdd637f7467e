#include "tools/utilities/tasks/stream/pack.h"

namespace tdsim::utilities::stream {
namespace {

constexpr int64_t kParcelHeaderBytes = 4;
constexpr int64_t kValueLengthBytes = 2;

}  // namespace

// Never less than the system counts, whether the call has a parcel of its own or shares one.
int64_t Pack::ValueBytes(const Call& call) const {
  const std::vector<uint32_t>& fields = call.action->first().fields;
  int64_t bytes = kParcelHeaderBytes + (std::ssize(fields) + 7) / 8;
  for (const uint32_t field : fields) {
    const Type& type = types_[field];
    const auto* text = std::get_if<std::string>(&call.fields[field]);
    if (!type.is_varying()) {
      bytes += type.max_bytes();
    } else {
      bytes += kValueLengthBytes + (text != nullptr ? std::ssize(*text) * BytesPerCharacter(type.character_set) : 0);
    }
  }
  return bytes;
}

bool Pack::TryAdd(Call& call) {
  const Invocation& invocation = call.action->first();
  const bool repeats = calls_.empty() || calls_.front().action == call.action;
  const Size size{
      .text_bytes = size_.text_bytes + std::ssize(invocation.sql),
      .value_bytes = size_.value_bytes + ValueBytes(call),
      .values = size_.values + std::ssize(invocation.fields),
      .is_array = size_.is_array && repeats && call.action->uses_arrays() && !invocation.fields.empty(),
      .is_joined = size_.is_joined && invocation.is_call,
  };
  const bool fits = size.is_array ? std::ssize(calls_) < config_.max_batch_rows &&
                                        std::ssize(invocation.sql) + size.value_bytes <= config_.max_request_size
                                  : size.is_joined && size.values <= config_.max_parameters &&
                                        size.value_bytes <= config_.max_parcel_size &&
                                        size.text_bytes + size.value_bytes <= config_.max_request_size;
  if (!fits && !calls_.empty()) return false;
  size_ = size;
  calls_.push_back(std::move(call));
  return true;
}

void Pack::Clear() {
  calls_.clear();
  size_ = {};
}

void Pack::AppendArguments(const Call& call, const Invocation& invocation, std::vector<Value>& row) const {
  for (const uint32_t field : invocation.fields) row.push_back(AsParameter(call.fields[field], types_[field]));
}

void Pack::AppendTypes(const Invocation& invocation, Parameters& parameters) const {
  for (const uint32_t field : invocation.fields) parameters.types.push_back(types_[field]);
}

PackRequest Pack::RequestFor(const Call& call, const Invocation& invocation) const {
  PackRequest request{invocation.sql};
  AppendTypes(invocation, request.parameters);
  if (!invocation.fields.empty()) AppendArguments(call, invocation, request.parameters.rows.emplace_back());
  return request;
}

PackRequest Pack::RequestFor(std::span<const Call> part) const {
  PackRequest request = RequestFor(part.front(), *part.front().action->whole);
  std::vector<std::vector<Value>>& rows = request.parameters.rows;
  for (const Call& call : part.subspan(1)) {
    const Invocation& invocation = *call.action->whole;
    if (!size_.is_array) {
      request.sql += invocation.sql;
      AppendTypes(invocation, request.parameters);
    }
    if (invocation.fields.empty()) continue;
    if (size_.is_array || rows.empty()) rows.emplace_back().reserve(invocation.fields.size());
    AppendArguments(call, invocation, rows.back());
  }
  return request;
}

}  // namespace tdsim::utilities::stream
