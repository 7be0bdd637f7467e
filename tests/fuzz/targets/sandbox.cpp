#include "tests/fuzz/targets/sandbox.h"

#include "tests/support/settings.h"
#include "tools/cli/statement_splitter.h"
#include "tools/client/forwarding_session.h"

namespace tdsim::test::fuzz {

using Clock = std::chrono::steady_clock;

class Sandbox::WatchedSession final : public client::ForwardingSession {
 public:
  WatchedSession(Sandbox& sandbox, std::unique_ptr<client::Session> session)
      : ForwardingSession(std::move(session)), sandbox_(sandbox) {}

  using Session::Execute;
  std::unique_ptr<client::Response> Execute(std::string_view sql, const Parameters& parameters) override {
    if (Clock::now() > sandbox_.deadline_.load()) throw RequestError(ErrorCode::kConnectionLost, "its time is up");
    auto response = ForwardingSession::Execute(sql, parameters);
    for (const client::StatementResult& result : response->results()) {
      if (result.kind != "SELECT") sandbox_.may_have_changed_ = true;
    }
    return response;
  }

 private:
  Sandbox& sandbox_;
};

Sandbox::Sandbox(const std::string& setup_script)
    : system_(ConfigWith("amps=2 threads=1 wait_scale=0 query_log_size=100000")),
      watchdog_([this](const std::stop_token& stop) { Watch(stop); }) {
  administrator_->Execute("CREATE USER fuzzer AS PASSWORD = fuzzer, PERM = 2e7, SPOOL = 2e7, TEMPORARY = 2e7");
  const auto owner = Connect(SessionMode::kTera);
  for (const cli::Statement& statement : cli::SplitScript(setup_script)) {
    try {
      owner->Execute(statement.text);
    } catch (const RequestError&) {  // NOLINT(bugprone-empty-catch): the script is gathered from many tests
    }
  }
  administrator_->Execute("ALTER SYSTEM SAVE SNAPSHOT clean");
}

std::unique_ptr<client::Session> Sandbox::Connect(SessionMode mode) {
  if (Clock::now() > deadline_.load()) throw RequestError(ErrorCode::kBadLogon);
  return std::make_unique<WatchedSession>(*this, sessions_.Add(system_.Admit({.mode = mode, .user = "fuzzer"})));
}

void Sandbox::Run(const std::function<void()>& work) {
  deadline_ = Clock::now() + std::chrono::seconds(2);
  work();
  if (may_have_changed_.exchange(false)) administrator_->Execute("ALTER SYSTEM RESTORE SNAPSHOT clean");
}

void Sandbox::Watch(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (Clock::now() >= deadline_.load()) sessions_.AbortAll();
  }
}

}  // namespace tdsim::test::fuzz
