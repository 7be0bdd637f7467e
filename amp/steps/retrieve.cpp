#include "amp/rows/source.h"
#include "amp/rows/target.h"
#include "amp/steps/runners.h"

namespace tdsim::amp {

void Run(const step::RetrieveStep& step, StepContext& context) {
  const Source source(context, step.source());
  // A step for a single AMP wakes no thread, which counts in the many rounds of a recursive query. Other targets place
  // rows by the list of senders.
  const step::Target::Geography geography = step.target().geography();
  const bool skips_idle_amps = geography == step::Target::LOCAL || geography == step::Target::REDISTRIBUTED;
  BuildSpool(context, step.target(), skips_idle_amps ? source.holders() : context.amps(),
             [&](const Task& task, const RowSink& sink) { source.Read(task, sink); });
}

}  // namespace tdsim::amp
