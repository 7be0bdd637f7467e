#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/types/value.h"

namespace tdsim {

// The number of rows that operators aim to handle at once.
inline constexpr size_t kVectorRows = 2048;

// Row positions within a vector or batch.
using Selection = std::vector<uint32_t>;
using SelectionView = std::span<const uint32_t>;

// 0, 1, ... count - 1.
Selection FirstRows(size_t count);

// A column of values in one physical form. Copies share the values, so write only to a vector that was just
// allocated. The slot of a NULL holds zero or an empty string, which lets most loops ignore NULLs.
class Vector {
 public:
  Vector() = default;

  // Uninitialised values, none of them NULL.
  Vector(Physical physical, size_t size);

  static Vector Repeat(const Value& value, Physical physical, size_t size);

  Physical physical() const { return physical_; }
  size_t size() const { return size_; }

  template <typename T>
  std::span<const T> values() const {
    Require(kPhysicalOf<T> == physical_, "a vector was read as the wrong type");
    return {static_cast<const T*>(values_.get()), size_};
  }

  template <typename T>
  std::span<T> mutable_values() {
    Require(kPhysicalOf<T> == physical_, "a vector was written as the wrong type");
    return {static_cast<T*>(values_.get()), size_};
  }

  // A byte a row, 1 for NULL; or nullptr, in which case no value is NULL.
  const uint8_t* nulls() const { return nulls_.get(); }
  bool is_null(size_t row) const { return nulls_ != nullptr && nulls_.get()[row] != 0; }
  std::span<uint8_t> mutable_nulls();

  // Strings are views. Whoever fills the vector names what owns their bytes.
  void KeepAlive(std::shared_ptr<const void> owner) { string_owner_ = std::move(owner); }

  Value Get(size_t row) const;
  Vector Slice(size_t begin, size_t count) const;
  Vector Gather(SelectionView rows) const;

 private:
  Physical physical_ = Physical::kInt64;
  size_t size_ = 0;
  std::shared_ptr<void> values_;
  std::shared_ptr<uint8_t> nulls_;
  std::shared_ptr<const void> string_owner_;
};

}  // namespace tdsim
