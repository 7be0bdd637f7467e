#include "pe/explain/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/cost/pricing.h"
#include "engine/steps/convert.h"
#include "engine/steps/subjects.h"
#include "pe/explain/change_text.h"
#include "pe/explain/step_text.h"

namespace tdsim::pe {
namespace {

std::string DescribeResult(const StatementPlan& statement, size_t number) {
  if (statement.aborts) {
    return fmt::format("The transaction is rolled back{} as the result of statement {}.",
                       statement.steps.empty() ? "" : " if a row is found,", number);
  }
  if (!statement.respond) return fmt::format("No rows are returned to the user as the result of statement {}.", number);
  if (statement.respond->folded()) {
    return fmt::format("The row is sent directly back to the user as the result of statement {}.", number);
  }
  return fmt::format("The contents of Spool {} are sent back to the user as the result of statement {}.",
                     statement.respond->respond().spool(), number);
}

bool SpoilsTable(const StatementPlan& statement) {
  const auto is_table = [](const ObjectPtr& object) { return ObjectAs<Table>(object) != nullptr; };
  return statement.collection != nullptr ||
         (statement.change && std::ranges::any_of(statement.change->removed, is_table));
}

const step::Step& Spoiling() {
  static const step::Step kStep = [] {
    step::Step step;
    step.mutable_spoil();
    return step;
  }();
  return kStep;
}

Measured Measure(const step::Step& step, const StepActuals& own, const Trace& with_folded, const Config& config) {
  const step::Target* target = TargetOf(step);
  const bool is_duplicated = target != nullptr && target->geography() == step::Target::DUPLICATED;
  Measured measured{own.rows * (is_duplicated ? config.amps : 1), own.run_count, Summarize(with_folded, config)};
  std::map<AmpId, double> cpu_seconds;
  std::vector<double> rows_read(config.amps);
  for (const StepCost& run : with_folded) {
    for (const auto& [amp, counters] : run.amps) {
      cpu_seconds[amp] += AmpCpuSeconds(counters, config);
      rows_read[Raw(amp)] += static_cast<double>(counters.rows_scanned + counters.spool_rows_read);
    }
  }
  if (const double most = std::ranges::max(rows_read); most > 0) {
    const double mean = std::accumulate(rows_read.begin(), rows_read.end(), 0.0) / static_cast<double>(config.amps);
    measured.reading_skew_percent = 100 * (1 - mean / most);
  }
  for (const auto& [amp, seconds] : cpu_seconds) {
    if (seconds <= measured.busiest_cpu_seconds) continue;
    measured.busiest_amp = amp;
    measured.busiest_cpu_seconds = seconds;
  }
  return measured;
}

class Lister {
 public:
  Lister(const Actuals& actuals, const Config& config) : actuals_(actuals), config_(config) {}

  void Add(std::span<const step::Step> steps) {
    std::vector<int> numbers;
    for (size_t i = 0; i < steps.size(); ++i) {
      const step::Step& step = steps[i];
      NoteRuns(step);
      numbers.push_back(step.parallel() ? number_ : number_ + 1);
      if (step.folded()) {
        if (const step::Target* target = TargetOf(step)) hidden_spools_[target->spool()] = InputsOf(step);
        continue;
      }
      number_ = numbers.back();
      if (step.parallel() && listing_.steps.back().substep == 0) listing_.steps.back().substep = 1;
      ListedStep listed{&step, number_, step.parallel() ? listing_.steps.back().substep + 1 : 0,
                        DescribeStep(step, {config_.classic_explain}, i > 0 ? &steps[i - 1] : nullptr)};
      listed.text += AssertionSentence(step);
      if (step.repeats_steps() > 0) {
        listed.text += fmt::format("  If one or more rows are inserted into Spool {}, then go to step {}.",
                                   TargetOf(step)->spool(), numbers[i + 1 - step.repeats_steps()]);
      }
      const auto own = actuals_.find(&step);
      if (own != actuals_.end() && !step.has_lock()) listed.measured = Measure(step, own->second, unlisted_, config_);
      unlisted_.clear();
      listed.inputs = InputsOf(step);
      listing_.steps.push_back(std::move(listed));
    }
  }

  Listing Finish() && {
    if (!actuals_.empty()) listing_.measured = Summarize(all_runs_, config_);
    std::map<int, double> longest;
    for (const ListedStep& listed : listing_.steps) {
      if (listed.step->has_window() || listed.step->has_sample()) return std::move(listing_);
      longest[listed.number] = std::max(longest[listed.number], listed.step->estimate().seconds());
    }
    listing_.estimated_seconds = 0;
    for (const auto& [number, seconds] : longest) *listing_.estimated_seconds += seconds;
    return std::move(listing_);
  }

 private:
  std::vector<const step::Source*> InputsOf(const step::Step& step) const {
    std::vector<const step::Source*> inputs;
    for (const step::Source* source : SourcesOf(step)) {
      const auto hidden = source->has_spool() ? hidden_spools_.find(source->spool().spool()) : hidden_spools_.end();
      std::ranges::copy(hidden == hidden_spools_.end() ? std::vector{source} : hidden->second,
                        std::back_inserter(inputs));
    }
    return inputs;
  }

  void NoteRuns(const step::Step& step) {
    const auto found = actuals_.find(&step);
    if (found == actuals_.end()) return;
    std::ranges::copy(found->second.runs, std::back_inserter(all_runs_));
    if (!step.has_lock()) std::ranges::copy(found->second.runs, std::back_inserter(unlisted_));
  }

  const Actuals& actuals_;
  const Config& config_;
  Listing listing_;
  int number_ = 0;
  Trace all_runs_;
  Trace unlisted_;  // of folded steps, which count towards the next step that is shown
  std::map<uint32_t, std::vector<const step::Source*>> hidden_spools_;
};

}  // namespace

Listing ListPlan(const Plan& plan, const std::optional<step::Step>& end, const Actuals& actuals, const Config& config) {
  Lister lister(actuals, config);
  lister.Add(plan.locks);
  for (const StatementPlan& statement : plan.statements) {
    lister.Add(statement.steps);
    if (SpoilsTable(statement)) lister.Add({&Spoiling(), 1});
  }
  if (end) lister.Add({&*end, 1});
  Listing listing = std::move(lister).Finish();
  for (const StatementPlan& statement : plan.statements)
    listing.results.push_back(FiringSentences(statement) + DescribeResult(statement, listing.results.size() + 1));
  return listing;
}

}  // namespace tdsim::pe
