#pragma once

#include "engine/vector/batch.h"

namespace tdsim {

// Merges sources that are each in the order of their last column: a sort key, or a row id (kInt128). On a tie the
// earlier source wins.
std::unique_ptr<RowSource> MergeSorted(std::vector<std::unique_ptr<RowSource>> sources,
                                       Physical key = Physical::kBytes);

}  // namespace tdsim
