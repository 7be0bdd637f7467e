#pragma once

#include "amp/task.h"
#include "bynet/exchange.h"

// What the steps that move rows have in common.
namespace tdsim::amp {

// An exchange whose rows wait in spool.
bynet::Exchange OpenExchange(const StepContext& context, RowFormat format);

// For a message that one AMP sends another between tasks. To itself, it is free.
void ChargeMessage(const StepContext& context, AmpId sender, AmpId receiver, uint64_t bytes);

// Whether the order in which an exchange hands over their rows depends on the timing of threads.
bool MixesSenders(const StepContext& context, const AmpGroup& senders);

// A key that sorts such rows by sender.
Vector SenderKey(const Task& task, size_t rows);

std::vector<AmpId> OwnersOf(std::span<const RowHash> hashes, const HashMap& hash_map);

}  // namespace tdsim::amp
