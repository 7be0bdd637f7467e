#pragma once

#include <atomic>
#include <thread>

#include "tools/client/live_sessions.h"
#include "tools/system/system.h"

namespace tdsim::test::fuzz {

// A small system on which any input may do its worst, as a user who is no administrator and has little space.
class Sandbox final : public client::Connector {
 public:
  // Statements of the script that fail are passed over.
  explicit Sandbox(const std::string& setup_script);

  System& system() { return system_; }

  // Whatever the name and the password.
  std::unique_ptr<client::Session> Connect(SessionMode mode) override;
  std::unique_ptr<client::Session> LogOn(const Logon& logon, std::string_view) override { return Connect(logon.mode); }

  // An input may ask for any amount of work, so its sessions are ended after a few seconds. One that goes on even then
  // has hung. Afterwards the system is as it was.
  void Run(const std::function<void()>& work);

 private:
  class WatchedSession;

  void Watch(const std::stop_token& stop);

  System system_;
  std::unique_ptr<client::Session> administrator_ = system_.Connect(SessionMode::kTera);
  client::LiveSessions sessions_;
  std::atomic<std::chrono::steady_clock::time_point> deadline_ = std::chrono::steady_clock::time_point::max();
  std::atomic<bool> may_have_changed_ = false;
  std::jthread watchdog_;
};

}  // namespace tdsim::test::fuzz
