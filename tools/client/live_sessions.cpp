#include "tools/client/live_sessions.h"

#include "tools/client/forwarding_session.h"

namespace tdsim::client {

class LiveSessions::Member final : public ForwardingSession {
 public:
  Member(LiveSessions& live, std::unique_ptr<Session> session) : ForwardingSession(std::move(session)), live_(live) {
    const std::lock_guard lock(live_.mutex_);
    live_.sessions_.insert(this);
  }
  ~Member() override {
    const std::lock_guard lock(live_.mutex_);
    live_.sessions_.erase(this);
  }

 private:
  LiveSessions& live_;
};

std::unique_ptr<Session> LiveSessions::Add(std::unique_ptr<Session> session) {
  return std::make_unique<Member>(*this, std::move(session));
}

void LiveSessions::AbortAll() {
  const std::lock_guard lock(mutex_);
  for (Session* session : sessions_) session->Abort();
}

}  // namespace tdsim::client
