#pragma once

#include "tools/utilities/records/field_expression.h"
#include "tools/utilities/records/raw_records.h"

namespace tdsim::utilities {

// What a layout does once its fields are read, in this order: DROP, expressions with their own DROP, NULLIF.
class DerivedFields {
 public:
  // Throws as RecordShape::Of does.
  DerivedFields(const Layout& layout, const Charset& charset);

  const RecordShape& shape() const { return shape_; }

  // The fields that are in the file.
  const std::vector<Field>& stored() const { return stored_; }

  // Makes a batch of the stored fields into one of the shape.
  void Apply(RawRecords& records) const;

 private:
  struct Computed {
    size_t field;
    FieldExpression expression;
  };

  std::vector<Field> fields_;
  std::vector<Field> stored_;
  RecordShape shape_;
  std::vector<Computed> values_;
  std::vector<Computed> null_conditions_;
};

}  // namespace tdsim::utilities
