#include "amp/step_tables.h"

#include "engine/base/error.h"
#include "engine/schema/table_ids.h"
#include "engine/steps/subjects.h"

namespace tdsim::amp {
namespace {

// Anywhere in the message.
const step::Table* FindTableWithoutFallback(const google::protobuf::Message& message) {
  if (const auto* table = dynamic_cast<const step::Table*>(&message))
    return IsUserTable(TableId{table->id()}) && !table->fallback() ? table : nullptr;
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->message_type() == nullptr || field->is_repeated()) continue;
    if (const step::Table* table = FindTableWithoutFallback(message.GetReflection()->GetMessage(message, field)))
      return table;
  }
  return nullptr;
}

}  // namespace

const step::Table* TableThatGrows(const step::Step& step) {
  return step.has_delete_rows() || step.has_delete_all() ? nullptr : SubjectsOf(step).changed;
}

void RefuseDownAmps(const step::Step& step, const AmpGroup& amps, const AmpGroup& down_amps) {
  // A count that is in no plan is only a sample, and an AMP drops a table when it is back.
  if ((step.has_count() && !step.has_estimate()) || step.delete_all().reason() == step::DeleteAllStep::DROPPED) return;
  for (size_t i = 0; i < down_amps.size(); ++i) {
    if (const step::Table* table = amps.Contains(down_amps[i]) ? FindTableWithoutFallback(step) : nullptr) {
      throw RequestError(ErrorCode::kAmpDown, Raw(down_amps[i]),
                         fmt::format("{}.{} has no fallback", table->database(), table->name()));
    }
  }
}

}  // namespace tdsim::amp
