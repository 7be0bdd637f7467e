#include "pe/dispatcher/dispatcher.h"

#include "engine/base/error.h"
#include "engine/schema/request_limits.h"
#include "engine/steps/convert.h"
#include "engine/steps/convert_identity.h"
#include "pe/dispatcher/client_traffic.h"
#include "pe/optimizer/table_profile.h"

namespace tdsim::pe {
namespace {

// Over the recursive queries of a statement. One that never ends would run Teradata out of spool.
constexpr uint64_t kMaxRounds = 40'000;

// A trace holds counters for each step and AMP. So those of a request are limited, to about 1 GB, and the later rounds
// of a recursive query are recorded as one.
constexpr uint64_t kMaxAmpSteps = 5'000'000;
constexpr uint64_t kRoundsRecordedApart = 100;

void AddRun(const StepCost& run, StepCost& sum) {
  sum.pe += run.pe;
  sum.rows += run.rows;
  auto place = sum.amps.begin();
  for (const auto& [amp, counters] : run.amps) {
    while (place != sum.amps.end() && place->amp < amp) ++place;
    if (place == sum.amps.end() || place->amp != amp) place = sum.amps.insert(place, {amp});
    place->counters += counters;
  }
}

// Adds the last `steps` steps to those before them.
void FoldLastRound(Trace& trace, size_t steps) {
  for (size_t i = trace.size() - steps; i < trace.size(); ++i) AddRun(trace[i], trace[i - steps]);
  trace.resize(trace.size() - steps);
}

void CheckAssertion(const step::Step& step, uint64_t rows) {
  if (!step.has_assertion() || step.assertion().wants_row() == (rows > 0)) return;
  throw RequestError::Restore(step.assertion().error_number(), step.assertion().error_text());
}

}  // namespace

void Dispatcher::ChargeParse(size_t text_bytes) {
  trace_.reserve(4);  // the shortest request has a lock, a step and an end besides
  trace_.push_back({"PARSE", {.requests = 1, .client_round_trips = 1, .client_bytes = text_bytes}});
}

uint64_t Dispatcher::Send(const step::Step& step, RowSource* records) {
  if (watcher_ != nullptr) watcher_->BeforeStep(step);
  StepCost cost{NameOf(step)};
  const auto send = [&](RowSource* rows) {
    try {
      return channel_->Send(step, rows);
    } catch (const RequestError&) {
      // For the query log. A lock that was not granted did no work.
      if (!step.has_lock() && !channel_->cost_of_failure().empty())
        trace_.push_back({.name = cost.name, .amps = channel_->cost_of_failure()});
      throw;
    }
  };
  bynet::Reply reply;
  if (const step::Source& source = step.retrieve().source(); source.has_client() && !source.client().has_supply()) {
    std::vector<Type> types;
    for (const step::Type& type : source.client().types()) types.push_back(FromMessage(type));
    IncomingRecords incoming(*records, std::move(types), config_);
    reply = send(&incoming);
    cost.pe = incoming.traffic();
  } else {
    reply = send(source.has_client() || step.load().has_acquire() ? records : nullptr);
  }
  cost.amps = std::move(reply.amps);
  for (const step::LockStep::Lock& lock : step.lock().locks()) cost.locks.push_back(FromMessage(lock));
  cost.ends_transaction = step.has_end() && step.end().outcome() != step::EndStep::UNDO_REQUEST;
  cost.parallel = step.parallel();
  cost.rows = reply.activity_count;
  if (step.has_estimate()) cost.estimate = {step.estimate().rows(), step.estimate().seconds()};
  if (const step::LoadStep::Phase& phase = step.load().phase(); step.load().has_phase())
    cost.reserves = {phase.holds_slot(), static_cast<uint8_t>(phase.worker_tasks())};
  loaded_ += reply.loaded;
  if (watcher_ != nullptr) watcher_->AfterStep(cost);
  if (actuals_ != nullptr) {
    StepActuals& actuals = (*actuals_)[&step];
    actuals.rows += reply.activity_count;
    actuals.runs.push_back(cost);
    if (++actuals.run_count > kRoundsRecordedApart) FoldLastRound(actuals.runs, 1);
  }
  trace_.push_back(std::move(cost));
  return reply.activity_count;
}

uint64_t Dispatcher::Run(std::span<step::Step> steps, RowSource* records, IdentityCounters* identities,
                         const OpenSupply& open_supply) {
  std::optional<uint64_t> counted;
  uint64_t activity_count = 0;
  uint64_t rounds = 0;
  uint64_t rounds_of_query = 0;
  uint64_t recursive_rows = 0;
  has_inserted_ = false;
  for (size_t next = 0; next < steps.size();) {
    step::Step& step = steps[next++];
    if (step.has_number()) DrawNumbers(step, *identities);
    const step::Source::Client& client = step.retrieve().source().client();
    activity_count = client.has_supply() ? Send(step, open_supply(client.supply()).get()) : Send(step, records);
    CheckAssertion(step, activity_count);
    if (rounds_of_query < kRoundsRecordedApart) amp_steps_ += trace_.back().amps.size();
    if (amp_steps_ > kMaxAmpSteps)
      throw RequestError(ErrorCode::kLimitExceeded, "The number of a request's steps, times their AMPs,", kMaxAmpSteps);
    if (step.counted()) counted = counted.value_or(0) + activity_count;
    has_inserted_ |= step.merge_into().is_upsert()
                         ? TakeLoaded().inserted > 0
                         : step.counted() && (step.has_insert() || step.has_merge()) && activity_count > 0;
    if (step.repeats_steps() == 0) continue;
    if (++rounds_of_query > kRoundsRecordedApart) FoldLastRound(trace_, step.repeats_steps());
    if (activity_count == 0) {
      rounds_of_query = 0;
      continue;
    }
    if (++rounds > kMaxRounds)
      throw RequestError(ErrorCode::kLimitExceeded, "The depth of a recursive query", kMaxRounds);
    CheckRecursiveRows(recursive_rows += activity_count);
    next -= step.repeats_steps();
  }
  return counted.value_or(activity_count);
}

void Dispatcher::DrawNumbers(step::Step& step, IdentityCounters& identities) {
  const auto wanted = static_cast<int64_t>(channel_->Send(step).activity_count);
  step::NumberStep& number = *step.mutable_number();
  number.set_issued(identities.Draw(FromMessage(number.identity()), number.column_name(), wanted));
}

void Dispatcher::Discard(uint32_t spool) {
  step::Step respond;
  respond.mutable_respond()->set_spool(spool);
  Fetch(respond);
}

void Dispatcher::Gather(const step::Step& respond, const std::function<void(const Batch&)>& take) {
  const std::unique_ptr<bynet::Answer> answer = Fetch(respond);
  while (const std::optional<Batch> rows = answer->Next()) take(*rows);
  trace_.push_back({.name = NameOf(respond), .amps = answer->cost()});
}

uint64_t Dispatcher::CountRows(const Table& table, const AmpGroup& amps, std::span<const uint32_t> columns) {
  step::Step step;
  *step.mutable_amps() = ToMessage(amps);
  step::CountStep& count = *step.mutable_count();
  if (columns.empty()) {
    *count.mutable_table() = ToMessage(table);
  } else {
    *count.mutable_values()->mutable_table()->mutable_table() = ToMessage(table);
    count.mutable_values()->mutable_columns()->Add(columns.begin(), columns.end());
    count.set_sampled_rows(kRowsReadForValues);
  }
  return channel_->Send(step).activity_count;
}

}  // namespace tdsim::pe
