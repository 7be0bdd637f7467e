#include "pe/admin/session_registry.h"

#include "engine/types/text.h"
#include "pe/admin/session_entry.h"

namespace tdsim::pe {

std::shared_ptr<SessionEntry> SessionRegistry::Open(Services& services, const Logon& logon) {
  const std::scoped_lock lock(seizures_, mutex_);
  std::vector<int64_t> loads(services.config.parsing_engines);
  for (const auto& [number, entry] : entries_) ++loads[entry->parsing_engine()];
  const auto least = std::ranges::min_element(loads);
  if (*least >= services.config.sessions_per_pe) throw RequestError(ErrorCode::kNoFreeSession);
  const auto entry = std::make_shared<SessionEntry>(services, logon, static_cast<int>(least - loads.begin()));
  entries_[entry->state().number] = entry;
  return entry;
}

void SessionRegistry::Forget(int64_t number) {
  const std::scoped_lock lock(mutex_);
  entries_.erase(number);
}

SessionRegistry::Entries SessionRegistry::All() const {
  const std::scoped_lock lock(mutex_);
  Entries all;
  all.reserve(entries_.size());
  for (const auto& [number, entry] : entries_) all.push_back(entry);
  return all;
}

bool SessionRegistry::IsLoggedOn(std::string_view user) const {
  return std::ranges::any_of(All(), [&](const auto& entry) { return SameName(entry->facts().status.user, user); });
}

SessionRegistry::Seizure::Seizure(const SessionState& administrator, const RequestError& cause, const Choice& is_chosen)
    : cause_(cause), turn_(administrator.services.sessions.seizures_, std::defer_lock) {
  // Another administrator may be waiting to seize this one.
  const auto check_abort = [&] {
    if (*administrator.aborted) throw RequestError(ErrorCode::kAborted);
  };
  constexpr auto kMoment = std::chrono::milliseconds(10);
  while (!turn_.try_lock_for(kMoment)) check_abort();
  for (const std::shared_ptr<SessionEntry>& entry : administrator.services.sessions.All()) {
    const SessionFacts facts = entry->facts();
    if (facts.status.number == administrator.number || (is_chosen && !is_chosen(facts))) continue;
    seized_.emplace_back(entry.get(), [entry](SessionEntry*) { entry->Release(); });
    entry->Seize(cause);
  }
  for (const std::shared_ptr<SessionEntry>& entry : seized_) {
    while (!entry->IsIdle()) check_abort();
  }
}

void SessionRegistry::Seizure::RollBack() const {
  for (const std::shared_ptr<SessionEntry>& entry : seized_) entry->RollBack(cause_);
}

void SessionRegistry::Seizure::LogOff() const {
  for (const std::shared_ptr<SessionEntry>& entry : seized_) entry->End(cause_);
}

}  // namespace tdsim::pe
