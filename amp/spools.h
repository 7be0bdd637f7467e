#pragma once

#include <map>

#include "engine/runtime/amp_group.h"
#include "engine/schema/row_format.h"
#include "spool/spool_file.h"

namespace tdsim::amp {

// The rows that some steps built, on all AMPs. It changes only between steps.
struct Spool {
  struct Share {
    std::vector<std::shared_ptr<const spool::SpoolFile>> files;  // one from each step that gave the AMP any rows
    uint64_t bytes = 0;
  };

  RowFormat format;
  bool is_direct = false;
  bool is_duplicated = false;
  std::vector<Share> shares;  // by AMP; a duplicated spool has one, which all read

  const Share& ShareOf(AmpId amp) const { return shares[is_duplicated ? 0 : Raw(amp)]; }

  AmpGroup HoldersAmong(const AmpGroup& amps) const {
    std::vector<AmpId> holders;
    for (size_t i = 0; i < amps.size(); ++i) {
      if (!ShareOf(amps[i]).files.empty()) holders.push_back(amps[i]);
    }
    return holders.size() == amps.size() ? amps : AmpGroup::Of(std::move(holders));
  }
};

// The spools of one request, by number.
class Spools {
 public:
  // Each round of a recursive query replaces the spools of the last.
  void Put(uint32_t number, Spool spool) { by_number_[number] = std::make_shared<Spool>(std::move(spool)); }

  void Append(uint32_t number, Spool more) {
    const auto found = by_number_.find(number);
    if (found == by_number_.end()) return Put(number, std::move(more));
    for (size_t amp = 0; amp < more.shares.size(); ++amp) {
      Spool::Share& share = found->second->shares[amp];
      std::ranges::move(more.shares[amp].files, std::back_inserter(share.files));
      share.bytes += more.shares[amp].bytes;
    }
  }

  std::shared_ptr<const Spool> Use(uint32_t number, bool last_use) {
    const auto found = by_number_.find(number);
    Require(found != by_number_.end(), "a step reads a spool that does not exist");
    if (last_use) expired_.push_back(number);
    return found->second;
  }

  void DropExpired() {
    for (const uint32_t number : std::exchange(expired_, {})) by_number_.erase(number);
  }

 private:
  std::map<uint32_t, std::shared_ptr<Spool>> by_number_;
  std::vector<uint32_t> expired_;
};

}  // namespace tdsim::amp
