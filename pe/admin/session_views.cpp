// DBC.SessionInfoV and tdsim.locks.
#include "engine/types/datetime.h"
#include "engine/types/text.h"
#include "pe/admin/administration_views.h"
#include "pe/admin/session_entry.h"

namespace tdsim::pe {
namespace {

ViewOf<SessionFacts> SessionInfoView() {
  using Facts = SessionFacts;
  using std::chrono::days;
  const auto logon_moment = [](const Facts& facts) { return std::chrono::microseconds(facts.logon_time); };
  const auto logon_date = [=](const Facts& facts) {
    return DateFromDays(std::chrono::floor<days>(logon_moment(facts)).count());
  };
  const auto logon_time = [=](const Facts& facts) {
    const std::chrono::hh_mm_ss time(logon_moment(facts) % days(1));
    return (time.hours().count() * 100 + time.minutes().count()) * 100 + time.seconds().count();
  };
  const auto source = [](const Facts& facts) {
    return fmt::format("{} {}", facts.logon.source.empty() ? "(in process)" : "(TCP/IP) " + facts.logon.source,
                       facts.logon.application);
  };
  return {std::string(kSystemDatabase),
          "SessionInfoV",
          {{"UserName", dbc_type::Name(), [](const Facts& facts) { return facts.status.user; }},
           {"AccountName", dbc_type::Name(), &Facts::account},
           {"SessionNo", dbc_type::Integer(), [](const Facts& facts) { return facts.status.number; }},
           {"DefaultDataBase", dbc_type::Name(), [](const Facts& facts) { return facts.status.default_database; }},
           {"IFPNo", dbc_type::SmallInt(),
            [](const Facts& facts) { return kFirstParsingEngineVproc - facts.parsing_engine; }},
           {"Partition", dbc_type::LatinText(7), Always("DBC/SQL")},
           {"LogicalHostId", dbc_type::SmallInt(), Always(kLogicalHost)},
           {"HostNo", dbc_type::SmallInt(), Always(kLogicalHost)},
           {"CurrentCollation", dbc_type::LatinText(13), Always("ASCII")},
           {"LogonDate", dbc_type::Date(), logon_date},
           {"LogonTime", {.id = TypeId::kFloat, .format = "99:99:99.99"}, logon_time},
           {"LogonSequenceNo", {.id = TypeId::kByte, .length = 4}},
           {"LogonSource", dbc_type::LatinText(128), source},
           {"ExpiredPassword", dbc_type::Code(1)},
           {"TwoPCMode", dbc_type::Code(1), Always("N")},
           {"Transaction_Mode", dbc_type::Code(1),
            [](const Facts& facts) { return facts.status.mode == SessionMode::kAnsi ? 'A' : 'T'; }},
           {"CurrentRole", dbc_type::Name(), [](const Facts& facts) { return NullIfEmpty(facts.role); }},
           {"ProfileName", dbc_type::Name()},
           {"LogonAcct", dbc_type::Name(),
            [](const Facts& facts) { return facts.logon.account.empty() ? facts.account : facts.logon.account; }},
           {"LDAP", dbc_type::Code(1), Always("N")},
           {"AuditTrailId", dbc_type::Name(), [](const Facts& facts) { return facts.status.user; }},
           {"CurIsolationLevel", dbc_type::Code(2), Always("SR")},
           {"QueryBand", dbc_type::Text(QueryBand::kMaxCharacters),
            [](const Facts& facts) { return NullIfEmpty(facts.query_band.text()); }},
           {"ClientProgramName", dbc_type::Text(1024),
            [](const Facts& facts) { return NullIfEmpty(facts.logon.application); }}},
          [](const Viewer& viewer, const Emit<Facts>& emit) {
            for (const auto& entry : viewer.session.services.sessions.All()) emit(entry->facts());
          }};
}

struct LockRecord {
  const bynet::Supervisor::LockEntry& entry;
  std::optional<int64_t> session;
  std::optional<int64_t> blocker;
  std::optional<std::string> database;
  std::optional<std::string> table;
};

void EmitLocks(const Viewer& viewer, const Emit<LockRecord>& emit) {
  const Services& services = viewer.session.services;
  std::map<std::optional<TransactionId>, std::optional<int64_t>> sessions;
  for (const auto& entry : services.sessions.All()) sessions[entry->transaction()] = entry->facts().status.number;
  std::map<uint32_t, std::pair<std::optional<std::string>, std::optional<std::string>>> names;
  for (const Database* database : viewer.catalog.Databases()) {
    if (database->id != kSystemDatabaseId) names[Raw(database->id)].first = database->name;
    for (const ObjectPtr& object : viewer.catalog.ObjectsIn(*database))
      names[IdOf(*object)] = {database->name, ObjectName(*object)};
  }
  for (const bynet::Supervisor::LockEntry& entry : services.bynet.supervisor().Locks()) {
    const auto& [database, table] = names[Raw(entry.lock.table)];
    emit({entry, sessions[entry.transaction], sessions[entry.waits_for], database, table});
  }
}

std::string_view LevelOfLock(const LockRecord& record) {
  using Level = bynet::Supervisor::LockEntry::Level;
  const Lock& lock = record.entry.lock;
  if (record.entry.level == Level::kIndexValue) return "INDEX VALUE";
  if (record.entry.level == Level::kGuard) return record.database && !record.table ? "DATABASE" : "GUARD";
  if (lock.single_writer) return "WRITERS";
  if (lock.row_hash) return lock.partition ? "ROW KEY" : "ROW HASH";
  return lock.partition ? "PARTITION" : "TABLE";
}

SystemView LocksView() {
  static constexpr auto kSeverities = std::to_array<std::string_view>({"ACCESS", "READ", "WRITE", "EXCLUSIVE"});
  return ViewOf<LockRecord>{
      std::string(kOwnDatabase),
      "locks",
      {{"session_id", dbc_type::Integer(), &LockRecord::session},
       {"amp_number", dbc_type::SmallInt(), [](const LockRecord& record) { return record.entry.amp; }},
       {"database_name", dbc_type::Name(), &LockRecord::database},
       {"table_name", dbc_type::Name(), &LockRecord::table},
       {"lock_level", dbc_type::LatinText(11), LevelOfLock},
       {"severity", dbc_type::LatinText(9),
        [](const LockRecord& record) { return kSeverities[Raw(record.entry.lock.severity)]; }},
       {"row_hash", dbc_type::BigInt(), [](const LockRecord& record) { return record.entry.lock.row_hash; }},
       {"partition_number", dbc_type::BigInt(), [](const LockRecord& record) { return record.entry.lock.partition; }},
       {"is_granted", dbc_type::Code(1), [](const LockRecord& record) { return !record.entry.waits_for; }},
       {"blocked_by", dbc_type::Integer(), &LockRecord::blocker}},
      EmitLocks}
      .Private();
}

}  // namespace

std::vector<SystemView> SessionViews() {
  const ViewOf<SessionFacts> sessions = SessionInfoView();
  const SystemView own = sessions.Restricted([](const SessionFacts& facts, const Surroundings& surroundings) {
    return SameName(facts.status.user, surroundings.user);
  });
  return {sessions.Public(), own, WithShortNames(sessions.Public(), "SessionInfo"), WithShortNames(own, "SessionInfoX"),
          LocksView()};
}

}  // namespace tdsim::pe
