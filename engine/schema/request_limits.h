#pragma once

#include "engine/config/config.h"
#include "engine/schema/parameters.h"

namespace tdsim {

// Throws RequestError if the parameters are more than the profile allows in one request with this text.
// A client checks before it sends, and the Parsing Engine again.
void CheckRequestLimits(std::string_view sql, const Parameters& parameters, const Config& config);

// Throws RequestError if they are too many for the recursive queries of one statement.
void CheckRecursiveRows(uint64_t rows);

}  // namespace tdsim
