#pragma once

#include <map>

#include "engine/cost/request_cost.h"
#include "engine/steps/step.pb.h"

namespace tdsim::pe {

// What came of one step of a plan.
struct StepActuals {
  uint64_t rows = 0;       // spooled or changed
  uint64_t run_count = 0;  // more than one in a recursive query
  Trace runs;              // the last of many stands for all the later ones
};

// By the step's address in its plan.
using Actuals = std::map<const step::Step*, StepActuals>;

}  // namespace tdsim::pe
