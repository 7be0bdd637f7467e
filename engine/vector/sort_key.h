#pragma once

#include "engine/vector/batch.h"

namespace tdsim {

struct SortColumn {
  Vector values;
  Type type;
  bool descending = false;
  bool nulls_last = false;
};

// A byte string a row, such that comparing the bytes orders the rows as SQL does. Rows that SQL finds equal get equal
// strings, and no string is the start of another.
Vector MakeSortKeys(std::span<const SortColumn> columns, size_t rows);

}  // namespace tdsim
