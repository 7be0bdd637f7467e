#include "tools/utilities/tasks/stream_load_plan.h"

namespace tdsim::utilities {

std::vector<StreamDml::Field> StreamFieldsOf(const RecordShape& shape) {
  std::vector<StreamDml::Field> fields;
  for (const RecordShape::Member& member : shape.members) {
    if (!member.is_filler) fields.push_back({member.name, DeclarationOf(member.declared)});
  }
  return fields;
}

StreamActivity& StreamActivity::operator+=(const StreamActivity& other) {
  calls += other.calls;
  inserted += other.inserted;
  updated += other.updated;
  deleted += other.deleted;
  ignored += other.ignored;
  errors += other.errors;
  return *this;
}

StreamActivity StreamCounts::Total() const {
  StreamActivity total;
  for (const std::vector<StreamActivity>& statements : clauses) {
    for (const StreamActivity& activity : statements) total += activity;
  }
  return total;
}

}  // namespace tdsim::utilities
