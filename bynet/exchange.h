#pragma once

#include <absl/container/flat_hash_map.h>

#include "bynet/delivery.h"
#include "engine/runtime/monitor.h"
#include "engine/schema/row_format.h"

namespace tdsim::bynet {

// Rows that wait for their receiver, in a place of the AMPs' choosing.
class Parcel {
 public:
  virtual ~Parcel() = default;
  virtual Batch Open() const = 0;
};

// Moves rows between AMPs within one step: all send, the exchange is closed, and then all receive.
//
// With thousands of AMPs, a message for each pair of them would hold one row. So rows are staged for each OS thread and
// partitioned in bulk, and messages are charged from each AMP's bytes. A row that stays on its AMP is free. With few
// AMPs they are staged for each sender, which spares a receiver sorting them by sender.
class Exchange {
 public:
  // May suspend.
  using Pack = std::function<std::unique_ptr<Parcel>(const Batch&)>;

  // Where broadcast rows wait. They arrive once, and are charged to every AMP.
  static constexpr AmpId kEveryAmp{0};

  static bool KeepsSendersApart(const Config& config);

  Exchange(Delivery& delivery, RowFormat format, Pack pack);

  // In a task of `sender`. They may suspend.
  void Send(AmpId sender, const Batch& rows, std::span<const AmpId> receivers);
  void Broadcast(AmpId sender, const Batch& rows);

  // Of all rows so far, with every copy of those that were broadcast.
  uint64_t bytes_to_receive() const { return bytes_to_receive_; }

  // After the last sender is done. Charges the traffic, and returns the AMPs that have rows waiting.
  AmpGroup Close();

  // Hands over an AMP's rows. Each sender's come in the order sent. Unless it keeps senders apart, and so in order,
  // they are interleaved in no fixed way.
  void Receive(AmpId receiver, const RowSink& sink);

 private:
  // What one AMP has sent, or the AMPs of one OS thread.
  struct Lane {
    AmpId last_sender{};
    BatchBuilder staged;
    std::vector<AmpId> receivers;  // of the staged rows
    bool is_dispatching = false;
    Monitor dispatch_ended;
    absl::flat_hash_map<AmpId, std::vector<std::unique_ptr<Parcel>>> parcels;
    absl::flat_hash_map<AmpId, uint64_t> bytes_sent;
    std::vector<uint64_t> bytes_received;  // by AMP
    uint64_t bytes_broadcast = 0;
  };

  Lane& LaneOf(AmpId sender);
  void Stage(AmpId sender, const Batch& rows);
  void Dispatch(Lane& lane);
  void ChargeTraffic(const AmpGroup& receivers);

  Delivery& delivery_;
  size_t amps_;
  RowFormat format_;
  Pack pack_;
  std::vector<Lane> lanes_;
  std::atomic<uint64_t> bytes_to_receive_ = 0;
};

}  // namespace tdsim::bynet
