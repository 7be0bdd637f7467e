#include "tools/console/visit.h"

#include "engine/base/error.h"

namespace tdsim::console {

Visit::Visit(client::Connector& system, Logon logon, std::string password)
    : system_(system), logon_(std::move(logon)), password_(std::move(password)), editor_(LogOn(logon_, password_)) {
  OpenLookout();
}

std::unique_ptr<client::Session> Visit::LogOn(const Logon& logon, std::string_view password) {
  return sessions_.Add(system_.LogOn(logon, password));
}

std::unique_ptr<client::Session> Visit::Connect(SessionMode mode) try {
  Logon logon = logon_;
  logon.mode = mode;
  return LogOn(logon, password_);
} catch (const RequestError& error) {
  if (error.code() != ErrorCode::kBadLogon) throw;
  throw UsageError("This needs another session, and your password or your rights have changed. Log on again.");
}

void Visit::OpenLookout() {
  Logon logon = logon_;
  logon.mode = SessionMode::kTera;
  logon.application += " (views)";
  lookout_ = LogOn(logon, password_);
  lookout_->Execute("SET QUERY_BAND = 'faults=exempt;' FOR SESSION");
}

void Visit::Look(const std::function<void(client::Session&)>& work) {
  const std::lock_guard lock(looking_);
  try {
    work(*lookout_);
  } catch (const RequestError& error) {
    if (error.code() != ErrorCode::kConnectionLost) throw;
    OpenLookout();  // as after a restart of the system
    work(*lookout_);
  }
}

std::unique_lock<std::mutex> Visit::TakeTurn() {
  std::unique_lock turn(turn_, std::try_to_lock);
  if (!turn) throw UsageError("Something is still running in this session. Wait for it, or stop it.");
  is_aborted_ = false;
  return turn;
}

lessons::Classroom& Visit::classroom() {
  if (classroom_ == nullptr) throw UsageError("No lesson has been started.");
  return *classroom_;
}

void Visit::OpenClassroom() {
  auto classroom = std::make_unique<lessons::Classroom>();
  const std::lock_guard lock(aborting_);
  classroom_.swap(classroom);
}

void Visit::Abort() {
  is_aborted_ = true;
  sessions_.AbortAll();
  const std::lock_guard lock(aborting_);
  if (classroom_ != nullptr) classroom_->session().Abort();
}

void Visit::CheckNotAborted() const {
  if (is_aborted_) throw RequestError(ErrorCode::kAborted);
}

}  // namespace tdsim::console
