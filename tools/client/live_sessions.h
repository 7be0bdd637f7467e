#pragma once

#include <mutex>
#include <set>

#include "tools/client/session.h"

namespace tdsim::client {

// Sessions that can be aborted together. Any thread may use it, and it must outlive them.
class LiveSessions {
 public:
  // Gives the session back. It is one of these until it is destroyed.
  std::unique_ptr<Session> Add(std::unique_ptr<Session> session);
  void AbortAll();

 private:
  class Member;

  std::mutex mutex_;
  std::set<Session*> sessions_;
};

}  // namespace tdsim::client
