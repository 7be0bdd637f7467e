#include "amp/rows/mail.h"

namespace tdsim::amp {
namespace {

class SpooledParcel final : public bynet::Parcel {
 public:
  SpooledParcel(spool::BlockStore& store, const Batch& rows) : block_(store, rows) {}
  Batch Open() const override { return block_.Load()->Decode(); }

 private:
  spool::SpoolBlock block_;
};

}  // namespace

bynet::Exchange OpenExchange(const StepContext& context, RowFormat format) {
  return {context.delivery(), std::move(format),
          [&store = context.blocks()](const Batch& rows) { return std::make_unique<SpooledParcel>(store, rows); }};
}

void ChargeMessage(const StepContext& context, AmpId sender, AmpId receiver, uint64_t bytes) {
  if (sender == receiver) return;
  context.delivery().Charge(AmpGroup::Of({sender, receiver}), [&](AmpId amp, Counters& counters) {
    counters.bynet_messages += DivideRoundingUp(bytes, context.config().bynet_message_size);
    (amp == sender ? counters.bynet_bytes_sent : counters.bynet_bytes) += bytes;
  });
}

bool MixesSenders(const StepContext& context, const AmpGroup& senders) {
  return senders.size() > 1 && !bynet::Exchange::KeepsSendersApart(context.config());
}

Vector SenderKey(const Task& task, size_t rows) {
  return Vector::Repeat(Int128{Raw(task.amp.id)}, Physical::kInt128, rows);
}

std::vector<AmpId> OwnersOf(std::span<const RowHash> hashes, const HashMap& hash_map) {
  std::vector<AmpId> owners(hashes.size());
  std::ranges::transform(hashes, owners.begin(), [&](RowHash hash) { return hash_map.Owner(hash); });
  return owners;
}

}  // namespace tdsim::amp
