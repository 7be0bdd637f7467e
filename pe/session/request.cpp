#include "pe/session/request.h"

#include "engine/base/error.h"
#include "engine/schema/request_limits.h"
#include "pe/admin/administer.h"
#include "pe/explain/explain.h"
#include "pe/load/utility_request.h"
#include "pe/log/controls.h"
#include "pe/parser/parser.h"
#include "pe/session/statement_runner.h"
#include "pe/statistics/collection.h"

namespace tdsim::pe {
namespace {

bool IsControl(const BoundStatement& statement) { return statement.syntax->As<ast::Control>() != nullptr; }

// Even in ANSI mode.
bool EndsTransaction(ErrorCode code) {
  using enum ErrorCode;
  constexpr std::array kCodes{kAborted,         kStorageFailure, kUserAbort,      kUserAbortWithText,   kDeadlock,
                              kLockedAndNoWait, kSessionAborted, kConnectionLost, kRolledBackInRecovery};
  return std::ranges::count(kCodes, code) > 0;
}

bool IsPlainRollback(const BoundStatement& statement) {
  const auto* abort = statement.syntax->As<ast::Abort>();
  return abort != nullptr && abort->from.empty() && !abort->where;
}

std::vector<resolved::Statement> Only(resolved::Statement statement) {
  std::vector<resolved::Statement> statements;
  statements.push_back(std::move(statement));
  return statements;
}

// The leading statements that are planned together and take their locks together. DDL ends them, since it changes
// what later ones mean.
size_t CountPlannable(std::span<const BoundStatement> statements) {
  size_t count = 0;
  while (count < statements.size() && !IsControl(statements[count])) {
    if (statements[count++].syntax->is_definition()) break;
  }
  return count;
}

}  // namespace

Request::Request(SessionState& session)
    : session_(session),
      recorder_(session),
      dispatcher_(std::in_place, session.services.bynet, session.NewHeader(), session.services.config, &recorder_),
      optimizer_(session.services.config, session.environment,
                 [this](const auto&... what) { return dispatcher_->CountRows(what...); }),
      response_{session.aborted} {}

void Request::Execute(std::string_view sql, const Parameters& parameters, RequestCache& cache) {
  recorder_.NoteText(sql);
  dispatcher_->ChargeParse(sql.size());
  const std::shared_ptr<ParsedRequest> parsed = cache.Parse(sql, session_.services.config);
  const ast::Request& request = parsed->syntax();
  recorder_.NoteParsed(request);
  CheckRequestLimits(sql, parameters, session_.services.config);
  const std::shared_ptr<const Catalog> catalog = session_.services.dictionary.Current();
  const std::vector<BoundStatement> statements =
      BindStatements(request, parameters, session_.SurroundingsIn(*catalog),
                     /*will_run=*/!request.explain || request.explain->analyze);
  recorder_.NoteStatements(statements);
  CheckPlaceOfQueryBands(request, statements);
  ChargeParameters(parameters);
  statement_count_ = statements.size();
  if (request.explain) {
    RunExplain(*parsed, statements);
    return;
  }
  for (Statements left = statements; !left.empty();) {
    const Statements planned = left.first(CountPlannable(left));
    if (planned.empty()) {
      RunControl(left.front());
    } else {
      if (!IsPlainRollback(planned.front())) CheckNotAfterDefinition();
      defines_ |= planned.back().syntax->is_definition();
      RunPlan([&](const Surroundings& surroundings) {
        if (statements.size() == 1) return parsed->PlanAlone(planned.front(), surroundings, optimizer_);
        return std::make_shared<Plan>(optimizer_.Optimize(parsed->Resolve(planned, surroundings)));
      });
    }
    left = left.subspan(std::max<size_t>(planned.size(), 1));
  }
  for (size_t i = 0; i < statements.size(); ++i) {
    // An upsert that has inserted its row is an INSERT.
    std::string& kind = response_.results.at(i).kind;
    if (kind.empty() || statements[i].syntax->As<ast::Update>() == nullptr) kind = statements[i].syntax->kind;
  }
}

void Request::Load(std::string_view table, std::span<const uint32_t> columns, RowSource& records) {
  recorder_.NoteLoad(table);
  CheckNotAfterDefinition();
  dispatcher_->ChargeParse(table.size());
  const ast::TableName name = ParseTableNameText(table);
  RunPlanned([&](const Surroundings& surroundings) { return Only(ResolveLoad(name, columns, surroundings)); },
             &records);
  response_.results.back().kind = "INSERT";
}

void Request::SendRecords(const RecordBlock& block) {
  recorder_.NoteRecords();
  UtilityRequest(*this).SendRecords(block);
}

void Request::Bootstrap() {
  RunPlanned([](const Surroundings&) { return Only({resolved::Bootstrap{}}); });
}

void Request::ChargeParameters(const Parameters& parameters) {
  if (parameters.types.empty()) return;
  ClientTraffic traffic(parameters.types, session_.services.config);
  traffic.Count(Batch::FromValues(parameters.types, parameters.rows));
  response_.trace.push_back({"PARAMETERS", traffic.counters()});
}

void Request::CheckNotAfterDefinition() const {
  if (!session_.follows_definition) return;
  throw RequestError(session_.is_ansi() ? ErrorCode::kOnlyCommitAfterDdl : ErrorCode::kOnlyEndAfterDdl);
}

void Request::RunControl(const BoundStatement& statement) {
  using Action = ast::Control::Action;
  const ast::Control& control = *statement.syntax->As<ast::Control>();
  if (session_.is_ansi() && (control.action == Action::kBegin || control.action == Action::kEnd)) {
    throw RequestError(ErrorCode::kSyntax, "BT and ET are not allowed in an ANSI session");
  }
  if (control.action != Action::kEnd && control.action != Action::kCommit) CheckNotAfterDefinition();
  switch (control.action) {
    case Action::kBegin:
      ++session_.open_begins;
      break;
    case Action::kEnd:
      if (session_.open_begins == 0) throw RequestError(ErrorCode::kTooManyEnds);
      if (--session_.open_begins == 0) EndTransaction(/*commits=*/true);
      break;
    case Action::kCommit:
      if (!session_.is_ansi()) throw RequestError(ErrorCode::kSyntax, "COMMIT WORK not allowed for a DBC/SQL session");
      EndTransaction(/*commits=*/true);
      break;
    case Action::kSetDatabase:
      session_.default_database = session_.services.dictionary.Current()->DatabaseNamed(control.name).name;
      break;
    case Action::kSetRole:
      session_.role = RoleToSet(control.name, session_.user, *session_.services.dictionary.Current());
      break;
    case Action::kAdminister:
      Administer(*control.administration, session_);
      break;
    case Action::kUtility:
      return UtilityRequest(*this).Execute(statement);
    case Action::kQueryLogging:
      ChangeQueryLogging(*control.logging, session_);
      break;
    case Action::kSetStoredBand:
    case Action::kSetVolatileBand:
      SetQueryBand(statement, session_);
      recorder_.NoteNewBand();
      break;
    case Action::kSetAccount:
    case Action::kSetNextAccount:
      SetAccount(control, session_);
      break;
    case Action::kPassUnicode:  // a UNICODE column takes every character anyway
      break;
    case Action::kSetDateForm:
      session_.environment.settings.ansi_dates = control.settings.ansi_dates;
      break;
    case Action::kSetTimeZone:
      session_.environment.settings.zone_minutes = control.settings.zone_minutes;
      break;
  }
  session_.follows_definition |= control.changes_session();
  response_.results.emplace_back();
}

void Request::RunExplain(ParsedRequest& request, Statements statements) {
  const ast::Explain& options = *request.syntax().explain;
  CheckNotAfterDefinition();
  const auto controls = static_cast<size_t>(std::ranges::count_if(statements, IsControl));
  if (controls > 0 && (controls < statements.size() || options.analyze))
    throw NotSupported("A transaction or session statement in EXPLAIN ANALYZE, or explained with another kind");
  statements = statements.subspan(controls);
  if (CountPlannable(statements) < statements.size()) throw RequestError(ErrorCode::kOnlyEndAfterDdl);
  const Resolver resolve = [&](const Surroundings& surroundings) { return request.Resolve(statements, surroundings); };
  const std::shared_ptr<const Catalog> catalog = session_.services.dictionary.Current();
  const auto actuals = std::make_shared<Actuals>();
  if (options.analyze) {
    defines_ = !statements.empty() && statements.back().syntax->is_definition();
    dispatcher_->RecordInto(actuals);
  }
  Plan plan = options.analyze ? RunPlanned(resolve) : optimizer_.Optimize(resolve(session_.SurroundingsIn(*catalog)));
  plan.statements.resize(plan.statements.size() + controls);  // they have no steps
  response_.results.clear();

  Transaction imagined = session_.transaction;
  for (const step::Step& lock : plan.locks) imagined.NoteLock(lock);
  const std::optional<step::Step> end =
      session_.commits_each_request() ? imagined.EndStep(step::EndStep::COMMIT) : std::nullopt;
  const Listing listing = ListPlan(plan, end, *actuals, session_.services.config);
  std::vector<Row> lines;
  for (std::string& line :
       options.in_json ? std::vector{ExplainAsJson(listing, options.why)} : ExplainAsText(listing, options.why)) {
    lines.push_back({std::move(line)});
  }
  const Column column = ExplanationColumn(options.in_json);
  response_.results.push_back(
      {{column}, lines.size(), std::make_shared<BatchSource>(Batch::FromValues({&column.type, 1}, lines)), "EXPLAIN"});
}

// A plan holds only if no DDL has committed by the time that it has its locks.
std::shared_ptr<Plan> Request::PlanAndLock(const Planner& make_plan) {
  const Dictionary& dictionary = session_.services.dictionary;
  std::vector<std::shared_ptr<Plan>> attempts;  // an outdated one keeps the ids that it reserved and locked
  for (std::shared_ptr<const Catalog> catalog; catalog != dictionary.Current();) {
    catalog = dictionary.Current();
    Surroundings surroundings = session_.SurroundingsIn(*catalog);
    surroundings.identities = &session_.services.identities;
    attempts.push_back(make_plan(surroundings));
    for (const step::Step& lock : attempts.back()->locks) {
      session_.transaction.NoteLock(lock);
      dispatcher_->Send(lock);
    }
  }
  return std::move(attempts.back());
}

std::shared_ptr<Plan> Request::Prepare(const Planner& make_plan) {
  std::shared_ptr<Plan> plan = PlanAndLock(make_plan);
  session_.transaction.NoteWrites(plan->temporary_writes);
  for (const auto& [id, write] : plan->temporary_writes) {
    if (write.inserts && write.table.instance_of) session_.tables.Materialize(write.table);
  }
  return plan;
}

StatementPlan Request::PrepareOne(const std::function<resolved::Statement(const Surroundings&)>& resolve) {
  const Resolver only = [&](const Surroundings& surroundings) { return Only(resolve(surroundings)); };
  return std::move(Prepare(Afresh(only))->statements.front());
}

Request::Planner Request::Afresh(const Resolver& resolve) {
  return [&](const Surroundings& session) { return std::make_shared<Plan>(optimizer_.Optimize(resolve(session))); };
}

std::shared_ptr<Plan> Request::RunPlan(const Planner& make_plan, RowSource* records) {
  std::shared_ptr<Plan> plan = Prepare(make_plan);
  for (StatementPlan& statement : plan->statements) RunStatement(statement, records);
  return plan;
}

Plan Request::RunPlanned(const Resolver& resolve, RowSource* records) {
  return std::move(*RunPlan(Afresh(resolve), records));
}

void Request::RunStatement(StatementPlan& statement, RowSource* records) {
  const size_t steps_done = statement.collection != nullptr ? RunCollection(statement, *dispatcher_) : 0;
  // The transaction keeps a new table's id from here on, since even a failure leaves rows to be undone under it.
  if (statement.change) {
    session_.transaction.NoteChange(*statement.change);
    recorder_.NoteChange(*statement.change);
  }
  StatementRunner runner(session_, *dispatcher_, [&](const auto& resolve) { return PrepareOne(resolve); });
  const uint64_t activity_count = runner.Run(statement, records, steps_done);
  if (statement.AbortsAfter(activity_count)) Abort(statement.abort_message);
  session_.follows_definition |= statement.change.has_value();
  StatementResult result{statement.columns, statement.counts_rows ? activity_count / statement.repeats : 0};
  if (runner.has_inserted()) result.kind = "INSERT";
  if (statement.respond) {
    result.rows = response_.answers.emplace_back(std::make_shared<OutgoingRows>(
        dispatcher_->Fetch(*statement.respond), TypesOf(result.columns), session_.services.config));
  }
  response_.results.insert(response_.results.end(), statement.repeats - 1, result);
  response_.results.push_back(std::move(result));
}

// TERA mode reports a rollback as a failure. So does ANSI mode, if it leaves statements of the request undone.
void Request::Abort(const std::optional<std::string>& message) {
  if (session_.is_ansi() && response_.results.size() + 1 == statement_count_) return EndTransaction(/*commits=*/false);
  throw UserAbort(message);
}

// Statements that follow belong to the next transaction, and so need a channel of their own.
void Request::EndTransaction(bool commits) {
  Settle(commits);
  TakeTrace();
  dispatcher_.emplace(session_.services.bynet, session_.NewHeader(), session_.services.config, &recorder_);
}

void Request::Settle(bool commits) {
  if (commits) {
    session_.Commit(*dispatcher_);
  } else {
    session_.RollBack(*dispatcher_);
  }
  defines_ = false;
  session_.log.transaction_band = {};
}

void Request::TakeTrace() {
  Trace steps = dispatcher_->TakeTrace();
  response_.trace.insert(response_.trace.end(), std::move_iterator(steps.begin()), std::move_iterator(steps.end()));
}

Response Request::Succeed() {
  if (session_.commits_each_request()) Settle(/*commits=*/true);
  TakeTrace();
  recorder_.LogSuccess(response_);
  return std::move(response_);
}

void Request::Fail(const RequestError* error) {
  const bool ends_transaction = error != nullptr && EndsTransaction(error->code());
  if (session_.is_ansi() && !ends_transaction && !defines_) {
    session_.transaction.UndoRequest(*dispatcher_);
  } else {
    EndTransaction(/*commits=*/false);
  }
  TakeTrace();
  recorder_.LogFailure(response_.trace, error != nullptr ? *error : RequestError(ErrorCode::kAborted));
}

}  // namespace tdsim::pe
