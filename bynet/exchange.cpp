#include "bynet/exchange.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <numeric>

namespace tdsim::bynet {
namespace {

// Enough rows for parcels of a useful size, and few enough to stay in the processor's cache where that allows.
constexpr size_t kStagedRowsPerAmp = 256;
constexpr size_t kFewestStagedRows = 4 * kVectorRows;
constexpr size_t kLeastStagedBytes = size_t{512} << 10U;
constexpr size_t kMostStagedBytes = size_t{32} << 20U;

}  // namespace

bool Exchange::KeepsSendersApart(const Config& config) { return config.amps * kStagedRowsPerAmp <= kFewestStagedRows; }

Exchange::Exchange(Delivery& delivery, RowFormat format, Pack pack)
    : delivery_(delivery),
      amps_(delivery.config().amps),
      format_(std::move(format)),
      pack_(std::move(pack)),
      lanes_(KeepsSendersApart(delivery.config()) ? amps_ : delivery.runtime().threads()) {}

Exchange::Lane& Exchange::LaneOf(AmpId sender) {
  return lanes_[KeepsSendersApart(delivery_.config()) ? Raw(sender) : delivery_.runtime().ThreadOf(sender)];
}

void Exchange::Send(AmpId sender, const Batch& rows, std::span<const AmpId> receivers) {
  Lane& lane = LaneOf(sender);
  lane.bytes_received.resize(amps_);
  const std::vector<uint32_t> bytes = format_.RowBytes(rows);
  uint64_t sent = 0;
  bytes_to_receive_ += std::reduce(bytes.begin(), bytes.end(), uint64_t{0});
  for (size_t row = 0; row < rows.rows; ++row) {
    const uint32_t moved = receivers[row] == sender ? 0 : bytes[row];
    sent += moved;
    lane.bytes_received[Raw(receivers[row])] += moved;
  }
  lane.bytes_sent[sender] += sent;
  lane.receivers.insert(lane.receivers.end(), receivers.begin(), receivers.end());
  Stage(sender, rows);
}

void Exchange::Broadcast(AmpId sender, const Batch& rows) {
  Lane& lane = LaneOf(sender);
  const uint64_t each_copy = format_.TotalBytes(rows);
  bytes_to_receive_ += each_copy * amps_;
  const uint64_t bytes = amps_ > 1 ? each_copy : 0;
  lane.bytes_sent[sender] += bytes;
  lane.bytes_broadcast += bytes;
  lane.receivers.insert(lane.receivers.end(), rows.rows, kEveryAmp);
  Stage(sender, rows);
}

void Exchange::Stage(AmpId sender, const Batch& rows) {
  Lane& lane = LaneOf(sender);
  lane.last_sender = sender;
  lane.staged.Append(rows);
  const size_t most_bytes =
      std::clamp<size_t>(delivery_.config().work_memory / 16 / lanes_.size(), kLeastStagedBytes, kMostStagedBytes);
  const bool is_full = lane.staged.rows() >= std::max(kFewestStagedRows, kStagedRowsPerAmp * amps_) ||
                       lane.staged.memory_bytes() >= most_bytes;
  if (!is_full) return;
  // A second dispatch, while the first is suspended, would overtake it. Going on instead would fill the memory.
  lane.dispatch_ended.Await([&] { return !lane.is_dispatching; });
  Dispatch(lane);
}

void Exchange::Dispatch(Lane& lane) {
  lane.is_dispatching = true;
  const absl::Cleanup end = [&] { lane.dispatch_ended.Change([&] { lane.is_dispatching = false; }); };
  const Batch staged = lane.staged.Finish();
  const std::vector<AmpId> receivers = std::exchange(lane.receivers, {});

  std::vector<uint32_t> ends(amps_);
  for (const AmpId receiver : receivers) ++ends[Raw(receiver)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  Selection order(receivers.size());
  for (uint32_t row = 0; row < receivers.size(); ++row) order[ends[Raw(receivers[row])]++] = row;

  const Batch partitioned = staged.Gather(order);
  for (size_t amp = 0, begin = 0; amp < amps_; begin = ends[amp++]) {
    if (ends[amp] == begin) continue;
    std::unique_ptr<Parcel> parcel = pack_(partitioned.Slice(begin, ends[amp] - begin));
    lane.parcels[static_cast<AmpId>(amp)].push_back(std::move(parcel));
  }
}

AmpGroup Exchange::Close() {
  std::vector<AmpId> laden;  // the rows of these are worth a task
  for (const Lane& lane : lanes_) {
    if (lane.staged.rows() >= kVectorRows) laden.push_back(lane.last_sender);
  }
  delivery_.OnAmps(AmpGroup::Of(std::move(laden)), [&](AmpId sender, Counters&) { Dispatch(LaneOf(sender)); });
  std::vector<AmpId> waiting;
  for (Lane& lane : lanes_) {
    if (lane.staged.rows() > 0) Dispatch(lane);
    for (const auto& [receiver, parcels] : lane.parcels) waiting.push_back(receiver);
  }
  AmpGroup receivers = AmpGroup::Of(std::move(waiting));
  ChargeTraffic(receivers);
  return receivers;
}

void Exchange::ChargeTraffic(const AmpGroup& receivers) {
  std::vector<AmpId> senders;
  uint64_t broadcast = 0;
  for (const Lane& lane : lanes_) {
    for (const auto& [sender, bytes] : lane.bytes_sent) senders.push_back(sender);
    broadcast += lane.bytes_broadcast;
  }
  const AmpGroup involved =
      broadcast > 0 ? AmpGroup::All(static_cast<int>(amps_)) : receivers.Union(AmpGroup::Of(std::move(senders)));
  delivery_.Charge(involved, [&](AmpId amp, Counters& counters) {
    const auto& bytes_sent = LaneOf(amp).bytes_sent;
    const auto own = bytes_sent.find(amp);
    const uint64_t sent = own != bytes_sent.end() ? own->second : 0;
    uint64_t received = broadcast > 0 ? broadcast - sent : 0;
    for (const Lane& lane : lanes_) received += lane.bytes_received.empty() ? 0 : lane.bytes_received[Raw(amp)];
    const uint64_t message_size = delivery_.config().bynet_message_size;
    counters.bynet_bytes_sent += sent;
    counters.bynet_bytes += received;
    counters.bynet_messages += DivideRoundingUp(sent, message_size) + DivideRoundingUp(received, message_size);
  });
}

void Exchange::Receive(AmpId receiver, const RowSink& sink) {
  for (Lane& lane : lanes_) {
    const auto waiting = lane.parcels.find(receiver);
    if (waiting == lane.parcels.end()) continue;
    for (std::unique_ptr<Parcel>& parcel : waiting->second) sink(std::exchange(parcel, nullptr)->Open());
  }
}

}  // namespace tdsim::bynet
