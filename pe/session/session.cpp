#include "pe/session/session.h"

#include "engine/base/error.h"
#include "engine/expr/type_hints.h"
#include "pe/explain/explain.h"
#include "pe/parser/parser.h"
#include "pe/resolver/context.h"
#include "pe/security/access.h"
#include "pe/session/request.h"
#include "pe/session/watched_rows.h"

namespace tdsim::pe {

using Turn = SessionEntry::Turn;

Session::Session(Services& services, const Logon& logon)
    : services_(services), entry_(services.sessions.Open(services, logon)), cache_(std::make_unique<RequestCache>()) {}

Session::~Session() {
  const Turn turn(*entry_, Turn::Purpose::kLogOff);
  entry_->End(std::nullopt);
}

void Session::Abort() { entry_->Abort(); }

SessionStatus Session::status() const { return entry_->facts().status; }

Response Session::Execute(std::string_view sql, const Parameters& parameters) {
  return Submit(sql, [&](Request& request) { request.Execute(sql, parameters, *cache_); });
}

Response Session::Load(std::string_view table, std::span<const uint32_t> columns, RowSource& records) {
  return Submit(fmt::format("INSERT INTO {}", table), [&](Request& request) { request.Load(table, columns, records); });
}

Response Session::SendRecords(const RecordBlock& block) {
  return Submit(RecordBlock::kRequestText, [&](Request& request) { request.SendRecords(block); });
}

RequestDescription Session::Describe(std::string_view sql, std::span<const Type> parameter_types) {
  const Turn turn(*entry_, Turn::Purpose::kLook);
  if (!turn.is_nested()) CheckUserExists();
  const ast::Request request = ParseWithinLimit(sql, config());
  const std::shared_ptr<const Catalog> catalog = services_.dictionary.Current();
  const Surroundings surroundings = entry_->state().SurroundingsIn(*catalog);
  RequestDescription description{DescribeParameters(request, surroundings)};
  Parameters nulls{{parameter_types.begin(), parameter_types.end()}};
  if (nulls.types.empty()) nulls.types.resize(description.parameters.size());
  if (!nulls.types.empty()) nulls.rows.emplace_back(nulls.types.size());
  TypeHints hints(entry_->state().environment);
  for (const BoundStatement& statement : BindStatements(request, nulls, surroundings, /*will_run=*/false)) {
    RequestDescription::Result& result = description.results.emplace_back();
    result.kind = statement.syntax->kind;
    if (statement.syntax->As<ast::Control>() != nullptr || statement.syntax->is_definition()) continue;
    resolved::Statement resolved = statement.ResolveIn(surroundings);
    if (auto* select = std::get_if<resolved::Select>(&resolved.action)) result.columns = std::move(select->columns);
    for (size_t i = 0; statement.frame->macro == nullptr && i < request.question_marks.size(); ++i) {
      description.parameters[i].likely_type = hints.Of(statement.frame->arguments[i].value);
    }
  }
  if (request.explain) description.results = {{{ExplanationColumn(request.explain->in_json)}, "EXPLAIN"}};
  return description;
}

TablePtr Session::DescribeTable(std::string_view table) {
  const Turn turn(*entry_, Turn::Purpose::kLook);
  if (!turn.is_nested()) CheckUserExists();
  const std::shared_ptr<const Catalog> catalog = services_.dictionary.Current();
  const Surroundings surroundings = entry_->state().SurroundingsIn(*catalog);
  const ast::TableName name = ParseTableNameText(table);
  RequireAnyRight(*surroundings.ObjectNamed(name, ObjectKind::kTable), surroundings);
  return surroundings.TableNamed(name);
}

std::optional<DatabaseId> Session::FindUser() const {
  const std::shared_ptr<const Catalog> catalog = services_.dictionary.Current();
  const Database* user = catalog->FindDatabase(user_name_);
  return user != nullptr ? std::optional(user->id) : std::nullopt;
}

void Session::CheckUserExists() {
  if (user_ && user_ == FindUser()) return;
  entry_->End(RequestError(ErrorCode::kConnectionLost, "its user no longer exists"));
  entry_->CheckNotDropped();
}

Response Session::Submit(std::string_view sql, const std::function<void(Request&)>& run) {
  const Turn turn(*entry_, Turn::Purpose::kRequest);
  CheckUserExists();
  const uint64_t commits = entry_->state().commits;
  const auto drop_if_committed = [&] {
    if (drops_after_commit_ && entry_->state().commits > commits)
      entry_->End(ConnectionDroppedBy(*drops_after_commit_));
    entry_->CheckNotDropped();
  };
  Response response;
  try {
    response = Attempt(sql, run);
  } catch (const RequestError& error) {
    if (error.code() == ErrorCode::kConnectionLost) entry_->End(error);
    entry_->CheckNotDropped();
    drop_if_committed();
    throw;
  }
  drop_if_committed();
  return response;
}

Response Session::Attempt(std::string_view sql, const std::function<void(Request&)>& run) {
  SessionState& state = entry_->state();
  Request request(state);
  bool has_started = false;
  try {
    const LateFaults late = Suffer(services_.faults.Strike(sql, state), *state.aborted);
    if (late.after_commit) drops_after_commit_ = late.after_commit;
    has_started = true;
    run(request);
    Response response = request.Succeed();
    WatchRows(response, entry_, late.after_rows);
    return response;
  } catch (const RequestError& error) {
    if (!has_started) state.log.recorder->NoteText(sql);
    const RequestError explained = entry_->Explain(error);
    request.Fail(&explained);
    throw RequestError(explained);
  } catch (...) {
    request.Fail(nullptr);
    throw;
  }
}

}  // namespace tdsim::pe
