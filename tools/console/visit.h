#pragma once

#include <atomic>
#include <mutex>

#include "tools/client/live_sessions.h"
#include "tools/lessons/classroom.h"

namespace tdsim::console {

// One logon from a browser. It is a client like any other, with the rights of its user. Any thread may use it.
class Visit final : public client::Connector {
 public:
  // Throws RequestError.
  Visit(client::Connector& system, Logon logon, std::string password);

  // More sessions of the same user.
  std::unique_ptr<client::Session> Connect(SessionMode mode) override;
  std::unique_ptr<client::Session> LogOn(const Logon& logon, std::string_view password) override;

  // The right to use the editor's session and the classroom. Throws UsageError while another call has it.
  [[nodiscard]] std::unique_lock<std::mutex> TakeTurn();
  client::Session& editor() { return *editor_; }
  lessons::Classroom& classroom();  // throws UsageError if none has been opened
  void OpenClassroom();

  // The console's own questions have a session of their own, so they neither wait for the editor nor join its
  // transaction.
  void Look(const std::function<void(client::Session&)>& work);

  // Ends whatever is running. For work between requests, CheckNotAborted then throws until the next turn.
  void Abort();
  void CheckNotAborted() const;

 private:
  void OpenLookout();

  client::Connector& system_;
  const Logon logon_;
  const std::string password_;
  std::mutex turn_;
  std::mutex looking_;
  std::mutex aborting_;  // keeps the classroom from being replaced while Abort reaches it
  client::LiveSessions sessions_;
  std::atomic<bool> is_aborted_ = false;
  const std::unique_ptr<client::Session> editor_;
  std::unique_ptr<client::Session> lookout_;
  std::unique_ptr<lessons::Classroom> classroom_;
};

}  // namespace tdsim::console
