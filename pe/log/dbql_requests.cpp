// DBC.DBQLogTbl and QryLogV: a row for each request.
#include <cmath>

#include "engine/base/error.h"
#include "engine/cost/pricing.h"
#include "engine/types/text.h"
#include "pe/log/dbql.h"
#include "pe/log/priorities.h"
#include "pe/log/session_log.h"

namespace tdsim::pe {
namespace {

// CREATE TABLE becomes Create Table.
std::string StatementTypeOf(const ReadRequest& request) {
  const std::string& kind = request.logged().kind;
  if (kind.empty()) return "Unrecognized type";
  if (kind == "MERGE") return "Merge Into";
  if (kind == "ROLLBACK") return "Abort";
  if (kind == "COMMIT") return "Commit Work";
  if (kind == "SET QUERY_BAND") return "Set Query_Band";
  std::string type = ToLower(kind);
  for (size_t i = 0; i < type.size(); ++i) {
    if (i == 0 || type[i - 1] == ' ') type[i] = AsciiUpper(type[i]);
  }
  return type;
}

double SecondsToFirstStep(const ReadRequest& request) {
  const Trace& trace = request.trace();
  const auto first = std::ranges::find_if(trace, [](const StepCost& step) { return !step.amps.empty(); });
  return first == trace.end() ? request.usage().cost.elapsed_seconds : request.starts()[first - trace.begin()];
}

// Until the client starts to fetch.
double SecondsToFirstResponse(const ReadRequest& request) {
  size_t first_fetch = request.trace().size();
  while (first_fetch > 0 && request.trace()[first_fetch - 1].name == "RESPOND") --first_fetch;
  return first_fetch == request.trace().size() ? request.usage().cost.elapsed_seconds : request.starts()[first_fetch];
}

// The sum or the largest of the estimates of its steps, or the last one.
template <typename Combine>
auto OverEstimates(double StepEstimate::* part, Combine combine) {
  return [=](const ReadRequest& request) {
    double result = 0;
    for (const StepCost& step : request.trace()) {
      if (step.estimate) result = combine(result, (*step.estimate).*part);
    }
    return result;
  };
}

template <typename Measure>
auto OverSteps(Measure measure) {
  return [=](const ReadRequest& request) {
    constexpr int64_t kLargestSmallInt = std::numeric_limits<int16_t>::max();
    return std::min<int64_t>(measure(DbqlStepsOf(request.trace())), kLargestSmallInt);
  };
}

ViewFields<Requester> DbqlSessionFields() {
  using namespace dbc_type;
  const auto account = [](const Requester& who) { return who.subject.account; };
  return {
      {"UserName", Name(), [](const Requester& who) { return who.subject.user; }},
      {"DefaultDatabase", Name(), &Requester::default_database},
      {"AcctString", Name(), account},
      {"ExpandAcctString", Name(), account},
      {"SessionID", Integer(), &Requester::session},
      {"LogicalHostID", SmallInt(), Always(kLogicalHost)},
      {"LogonDateTime", Timestamp(6), &Requester::logged_on_at},
      {"LogonSource", Type::Char(128, CharacterSet::kUnicode),
       [](const Requester& who) { return NullIfEmpty(who.source); }},
      {"AppID", Type::Char(30, CharacterSet::kUnicode),
       [](const Requester& who) { return NullIfEmpty(who.subject.application); }},
      {"QueryBand", Text(kQueryBandTextLength), [](const Requester& who) { return NullIfEmpty(who.band_text); }},
      {"TxnMode", Code(10), [](const Requester& who) { return who.mode == SessionMode::kAnsi ? "ANSI" : "BTET"; }},
      {"WDName", Name(), [](const Requester& who) { return NameOfPriority(who.priority); }},
  };
}

ViewFields<ReadRequest> DbqlOutcomeFields() {
  using namespace dbc_type;
  using R = const ReadRequest&;
  const auto was_aborted = [](R r) {
    const auto code = static_cast<ErrorCode>(r.logged().error_code);
    return code == ErrorCode::kAborted || code == ErrorCode::kSessionAborted ? "T" : " ";
  };
  return {
      {"RequestNum", Integer(), [](R r) { return r.logged().number; }},
      {"InternalRequestNum", Integer(), [](R r) { return r.logged().number; }},
      {"RequestMode", Code(5), Always("Exec")},
      {"StatementType", Code(20), StatementTypeOf},
      {"Statements", Integer(), [](R r) { return r.logged().statements; }},
      {"QueryText", Text(10'000),
       [](R r) { return FirstCharacters(r.logged().text, r.requester().detail.text_characters); }},
      {"ErrorCode", Integer(), [](R r) { return r.logged().error_code; }},
      {"ErrorText", Text(1024), [](R r) { return NullIfEmpty(r.logged().error_text); }},
      {"AbortFlag", Code(1), was_aborted},
      {"CacheFlag", Code(1), Always(" ")},
      {"WarningOnly", Code(1), Always(" ")},
      {"StartTime", Timestamp(6), [](R r) { return r.logged().started_at; }},
      {"FirstStepTime", Timestamp(6), [](R r) { return r.TimeAfter(SecondsToFirstStep(r)); }},
      {"FirstRespTime", Timestamp(6), [](R r) { return r.TimeAfter(SecondsToFirstResponse(r)); }},
      {"LastRespTime", Timestamp(6), [](R r) { return r.TimeAfter(r.usage().cost.elapsed_seconds); }},
      {"TotalFirstRespTime", Float(), SecondsToFirstResponse},
      {"NumSteps", SmallInt(), OverSteps([](const auto& steps) { return steps.empty() ? 0 : steps.back().level1; })},
      {"NumStepswPar", SmallInt(),
       OverSteps([](const auto& steps) { return std::ranges::count(steps, 1, &DbqlStep::level2); })},
      {"MaxStepsInPar", SmallInt(), OverSteps([](const auto& steps) {
         return steps.empty() ? 0 : std::ranges::max(steps, {}, &DbqlStep::level2).level2;
       })},
      {"NumResultRows", Float(), [](R r) { return r.logged().rows_returned; }},
      {"UtilityRowCount", Float(), [](R r) { return r.logged().utility_rows; }},
      {"EstResultRows", Float(), OverEstimates(&StepEstimate::rows, [](double, double last) { return last; })},
      {"EstMaxRowCount", Float(), OverEstimates(&StepEstimate::rows, std::ranges::max)},
      {"EstProcTime", Float(), OverEstimates(&StepEstimate::seconds, std::plus())},
      {"EstMaxStepTime", Float(), OverEstimates(&StepEstimate::seconds, std::ranges::max)},
      {"MaxNumMapAMPs", Integer(), [](R r) { return r.config().amps; }},
      {"MinNumMapAMPs", Integer(), [](R r) { return r.config().amps; }},
      {"SysDefNumMapAMPs", Integer(), [](R r) { return r.config().amps; }},
      {"ImpactSpool", BigInt(), [](R r) { return std::llround(r.usage().spool_bytes.most) * r.config().amps; }},
  };
}

// All AMPs are alike, so normalised times are the plain ones. No cache is modelled, so every I/O is physical.
ViewFields<Usage> DbqlUsageFields() {
  using namespace dbc_type;
  using U = const Usage&;
  const auto io_count = [](U u) { return u.cost.totals.io_count(); };
  const auto io_kilobytes = [](U u) {
    return static_cast<double>(u.cost.totals.bytes_read + u.cost.totals.bytes_written) / 1024;
  };
  ViewFields<Usage> fields;
  for (const std::string suffix : {"", "Norm"}) {
    fields.emplace_back("AMPCPUTime" + suffix, Float(), [](U u) { return u.cost.cpu_seconds; });
    fields.emplace_back("MaxAMPCPUTime" + suffix, Float(), [](U u) { return u.cpu_seconds.most; });
    fields.emplace_back("MaxCPUAmpNumber" + suffix, Integer(), [](U u) { return u.cpu_seconds.busiest; });
    fields.emplace_back("MinAmpCPUTime" + suffix, Float(), [](U u) { return u.cpu_seconds.least; });
    fields.emplace_back("ParserCPUTime" + suffix, Float(), [](U u) { return u.cost.pe_cpu_seconds; });
  }
  fields.insert(fields.end(),
                {
                    {"NumOfActiveAMPs", Integer(), [](U u) { return u.cost.active_amps; }},
                    {"TotalIOCount", Float(), io_count},
                    {"MaxAmpIO", Float(), [](U u) { return u.io_count.most; }},
                    {"MaxIOAmpNumber", Integer(), [](U u) { return u.io_count.busiest; }},
                    {"MinAmpIO", Float(), [](U u) { return u.io_count.least; }},
                    {"ReqIOKB", Float(), io_kilobytes},
                    {"ReqPhysIO", Float(), io_count},
                    {"ReqPhysIOKB", Float(), io_kilobytes},
                    {"SpoolUsage", BigInt(),
                     [](U u) { return u.cost.totals.spool_bytes > 0 ? AsValue(u.cost.totals.spool_bytes) : Value(); }},
                    {"TotalServerByteCount", BigInt(), [](U u) { return u.cost.totals.client_bytes; }},
                });
  return fields;
}

// Columns that tools select, for features that tdsim lacks. They are NULL.
void AppendUnusedDbqlFields(ViewFields<ReadRequest>& fields) {
  using namespace dbc_type;
  const auto add = [&](const Type& type, std::initializer_list<const char*> names) {
    for (const char* name : names) fields.emplace_back(name, type);
  };
  add(Float(), {"AcctStringTime", "CheckpointNum", "DelayTime", "DisCPUTime", "DisCPUTimeNorm", "LockDelay",
                "MaxStepMemory", "MinRespHoldTime", "NumResultOneMBRows", "ParserExpReq", "SeqRespTime",
                "TDWMEstMemUsage", "UnityTime", "UsedIota", "VHLogicalIO", "VHLogicalIOKB", "VHPhysIO", "VHPhysIOKB"});
  add(Integer(), {"DBQLStatus", "FinalWDID", "IterationCount", "LSN", "MaxOneMBRowSize", "NumFragments", "SessionWDID",
                  "TacticalCPUException", "TacticalIOException", "WDID"});
  add(ByteInt(), {"CallNestingLevel", "DataCollectAlg", "NumRequestCtx"});
  add(SmallInt(), {"AcctStringHour", "CPUDecayLevel", "IODecayLevel"});
  add(BigInt(), {"PersistentSpool", "UtilityByteCount"});
  add(Code(1), {"FlexThrottle", "KeepFlag", "ParamQuery", "QueryRedriven", "RemoteQuery", "ThrottleBypassed",
                "UnitySQL", "UtilityInfoAvailable"});
  add(Name(), {"CalendarName", "ProfileName", "ProxyRole", "ProxyUser", "StatementGroup"});
  add(Type::Byte(4), {"ProfileID", "ProxyUserID", "TxnUniq", "UserID"});
  fields.insert(fields.end(), {{"AcctStringDate", Date()},
                               {"ClientAddr", Code(45)},
                               {"ClientID", Code(30)},
                               {"LockLevel", LatinText(10)},
                               {"ReDriveKind", Code(10)},
                               {"SessionTemporalQualifier", LatinText(1024)},
                               {"TTGranularity", LatinText(30)}});
}

}  // namespace

ViewFields<ReadRequest> DbqlKeyFields() {
  using R = const ReadRequest&;
  return {
      {"ProcID", Type::Decimal(5, 0), [](R r) { return kFirstParsingEngineVproc - r.requester().parsing_engine; }},
      {"CollectTimeStamp", dbc_type::Timestamp(6), [](R r) { return r.TimeAfter(r.logged().wall_seconds); }},
      {"QueryID", Type::Decimal(18, 0), &ReadRequest::id},
  };
}

Type DbqlElapsedType() { return Type::Interval(DateTimeField::kHour, DateTimeField::kSecond, 4, 6); }

int64_t DbqlElapsed(double seconds) {
  constexpr double kLongest = 10'000.0 * 60 * 60 - 1;
  return std::llround(std::min(seconds, kLongest) / kSecondsPerMicro);
}

std::vector<SystemView> DbqlRequestViews() {
  ViewOf<ReadRequest> log{
      std::string(kSystemDatabase), "DBQLogTbl", DbqlKeyFields(),
      [](const Viewer& viewer, const auto& emit) { ReadLoggedRequests(viewer, &LogDetail::request, emit); }};
  AppendFields(log.fields, DbqlSessionFields(), &ReadRequest::requester);
  std::ranges::move(DbqlOutcomeFields(), std::back_inserter(log.fields));
  AppendFields(log.fields, DbqlUsageFields(), &ReadRequest::usage);
  AppendUnusedDbqlFields(log.fields);
  const SystemView table = log.Private();
  log.fields.emplace_back("ElapsedTime", DbqlElapsedType(),
                          [](const ReadRequest& r) { return DbqlElapsed(SecondsToFirstResponse(r)); });
  return {table, Renamed(log.Private(), "QryLogV"), WithShortNames(log.Private(), "QryLog")};
}

}  // namespace tdsim::pe
