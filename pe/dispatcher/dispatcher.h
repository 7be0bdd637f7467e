#pragma once

#include "bynet/bynet.h"
#include "engine/schema/table.h"
#include "pe/dictionary/identity_counters.h"
#include "pe/dispatcher/actuals.h"

namespace tdsim::pe {

// Is told of each step that a dispatcher sends.
class StepWatcher {
 public:
  virtual ~StepWatcher() = default;
  virtual void BeforeStep(const step::Step& step) = 0;
  virtual void AfterStep(const StepCost& cost) = 0;
};

// Sends the steps of one request, one after another, and keeps the trace of what they cost.
// A step that fails throws RequestError.
class Dispatcher {
 public:
  Dispatcher(bynet::Bynet& bynet, const bynet::RequestHeader& header, const Config& config,
             StepWatcher* watcher = nullptr)
      : config_(config), watcher_(watcher), channel_(bynet.Open(header)) {}

  // For receiving, parsing and planning a request of this much text.
  void ChargeParse(size_t text_bytes);

  // Returns the activity count. A step with a client source reads `records`.
  uint64_t Send(const step::Step& step, RowSource* records = nullptr);

  // Sends the steps of a statement, and returns its activity count. Those that need numbers get them here.
  using OpenSupply = std::function<std::unique_ptr<RowSource>(uint32_t supply)>;
  uint64_t Run(std::span<step::Step> steps, RowSource* records = nullptr, IdentityCounters* identities = nullptr,
               const OpenSupply& open_supply = {});
  std::unique_ptr<bynet::Answer> Fetch(const step::Step& respond) { return channel_->Fetch(respond); }

  // Whether the last Run was an upsert that inserted its row, or another statement with an INSERT among its changes.
  bool has_inserted() const { return has_inserted_; }

  // Fetches an answer for the Parsing Engine itself.
  void Gather(const step::Step& respond, const std::function<void(const Batch&)>& take);

  // Drops a spool that no step has as its last use.
  void Discard(uint32_t spool);

  // The optimizer's RowCounter. It is not charged, so that cost will not depend on what a Parsing Engine has cached.
  uint64_t CountRows(const Table& table, const AmpGroup& amps, std::span<const uint32_t> columns);

  // Notes from now on what comes of each step.
  void RecordInto(std::shared_ptr<Actuals> actuals) { actuals_ = std::move(actuals); }

  // Of the steps of a load that were sent since the last call.
  LoadCounts TakeLoaded() { return std::exchange(loaded_, {}); }

  Trace TakeTrace() { return std::move(trace_); }

 private:
  void DrawNumbers(step::Step& step, IdentityCounters& identities);

  const Config& config_;
  StepWatcher* watcher_;
  std::unique_ptr<bynet::Channel> channel_;
  Trace trace_;
  uint64_t amp_steps_ = 0;  // in all traces so far
  LoadCounts loaded_;
  bool has_inserted_ = false;
  std::shared_ptr<Actuals> actuals_;
};

}  // namespace tdsim::pe
