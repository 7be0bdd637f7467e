#pragma once

#include <deque>

#include "spool/amp_store.h"
#include "spool/data_folder.h"

namespace tdsim::spool {

// Everything that a system keeps. It must outlive every snapshot and spool file taken from it.
class Store {
 public:
  // Opens a data folder, and drops what a killed process left half done; or, without one, starts empty in memory.
  // Throws UsageError if the folder cannot be used.
  Store(const Config& config, const std::optional<std::filesystem::path>& folder, Runtime& runtime,
        const FaultHook& fault_hook = {});

  // The profile, with the settings that the folder fixes.
  const Config& config() const { return config_; }

  // Whether nothing had been committed when it was opened.
  bool is_new() const { return is_new_; }

  // The AMPs that were marked as down then.
  const std::vector<AmpId>& left_down() const { return left_down_; }

  BlockStore& blocks() { return *blocks_; }
  AmpStore& amp(AmpId amp) { return amps_[Raw(amp)]; }

 private:
  void CheckPlacement();
  uint64_t CountStart();
  void Recover();

  Config config_;
  std::optional<DataFolder> folder_;
  std::optional<Database> database_;
  std::optional<BlockStore> blocks_;
  std::deque<AmpStore> amps_;
  bool is_new_ = true;
  std::vector<AmpId> left_down_;
};

// Sets or clears that mark.
Write MarkOfDownAmp(AmpId amp, bool is_down);

}  // namespace tdsim::spool
