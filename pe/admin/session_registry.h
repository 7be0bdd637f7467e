#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "engine/base/error.h"
#include "engine/config/logon.h"

namespace tdsim::pe {

class SessionEntry;
struct Services;
struct SessionFacts;
struct SessionState;

// The sessions that are logged on. Safe to use from any thread.
class SessionRegistry {
 public:
  using Entries = std::vector<std::shared_ptr<SessionEntry>>;

  // On the Parsing Engine that has the fewest. Throws RequestError if all are full, or if the logon is refused.
  std::shared_ptr<SessionEntry> Open(Services& services, const Logon& logon);
  void Forget(int64_t number);

  // In order of number.
  Entries All() const;
  bool IsLoggedOn(std::string_view user) const;

  // While it lives, the chosen sessions run nothing, and nobody logs on.
  class Seizure {
   public:
    using Choice = std::function<bool(const SessionFacts&)>;

    // Their running requests fail with `cause`. It never takes the session of the administrator, whose request may be
    // aborted while it waits.
    Seizure(const SessionState& administrator, const RequestError& cause, const Choice& is_chosen = nullptr);

    size_t size() const { return seized_.size(); }

    // Each session hears of the cause with its next request, if that has cost it anything.
    void RollBack() const;
    void LogOff() const;

   private:
    RequestError cause_;
    std::unique_lock<std::timed_mutex> turn_;
    Entries seized_;  // each is released when its pointer goes
  };

 private:
  std::timed_mutex seizures_;  // and logons: one at a time
  mutable std::mutex mutex_;
  std::map<int64_t, std::shared_ptr<SessionEntry>> entries_;  // by number
};

}  // namespace tdsim::pe
