#include "tools/utilities/fastload/interpreter.h"

#include "engine/types/text.h"
#include "tools/utilities/common/programs.h"

namespace tdsim::utilities {

int RunFastLoad(Surroundings& run) {
  const Flags flags(run.arguments(), "bc:e:i:M:N:r:s:t:vyV");
  if (!flags.others().empty()) throw UsageError("the script must come on standard input: fastload < FILE");
  if (!flags.Has('V')) return fastload::Interpreter(run, flags).Run();
  Log log(run.out());
  fastload::ReportVersion(log);
  return 0;
}

namespace fastload {

Interpreter::Interpreter(Surroundings& run, const Flags& flags)
    : run_(run),
      flags_(flags),
      log_(run.out()),
      script_(run),
      rows_between_messages_(std::max<int64_t>(1, flags.Number('r').value_or(100'000))) {
  for (const char letter : {'M', 'N', 's', 't'}) flags.Number(letter);  // so that a bad one stops the job now
  if (flags.Has('c')) input_.style.charset = Charset::Named(*flags.Text('c'));
  if (flags.Has('e')) log_.CopyErrorsTo(run.LocalPath(*flags.Text('e')));
}

int Interpreter::Run() {
  const std::string start_time = ClockText();
  ReportBanner(log_);
  log_.Message("Processing starting at: " + start_time);
  try {
    while (const std::optional<Command> command = has_quit_ ? std::nullopt : ReadCommand(script_)) Execute(*command);
    if (load_ != nullptr) {
      if (has_inserted_) load_->Pause();
      return_code_.Raise(kWarning);
    }
  } catch (const std::exception& error) {
    log_.Error(DescribeFailure(error));
    return_code_.Raise(ReturnCodeOf(error));
  }
  log_.Line();
  log_.Box({"Logoff/Disconnect"});
  log_.Line();
  log_.Message("Logging off all sessions");
  const bool is_paused = std::exchange(load_, nullptr) != nullptr;
  abort_on_signal_.reset();
  control_.reset();
  ReportEnd(log_, start_time, return_code_.highest(), is_paused);
  return return_code_.highest();
}

void Interpreter::Execute(const Command& command) {
  log_.Line();
  log_.Echo(command.text);
  log_.Line();
  Scanner in(command.text, command.place);
  in.Accept(".");
  try {
    if (in.Accept("BEGIN LOADING")) return BeginLoading(in);
    if (in.AcceptAny("INSERT INS")) return Insert(in);
    if (in.Accept("END LOADING")) return EndLoading(in);
    if (AcceptSetting(in) || AcceptInputCommand(in) || AcceptOtherCommand(in) || AcceptSql(in)) return;
    throw in.Expected("a FastLoad command, or CREATE TABLE, DATABASE, DELETE, DROP TABLE, INSERT or SET QUERY_BAND");
  } catch (const ScriptError&) {
    throw;
  } catch (const std::exception& error) {
    if (ReturnCodeOf(error) != kUserError) throw;
    throw ScriptError(command.place, input_.style.charset.ToLog(DescribeFailure(error)));
  }
}

bool Interpreter::AcceptSetting(Scanner& in) {
  if (in.Accept("SESSIONS")) {
    ParseSessions(in);
    log_.Message("FDL4866 SESSIONS command accepted");
  } else if (in.Accept("ERRLIMIT")) {
    options_.error_limit = in.ExpectInteger();
    log_.Message(fmt::format("Error limit set to: {}", options_.error_limit));
  } else if (in.At("CHECKPOINT")) {
    ParseLoadingOptions(in);
    log_.Message(fmt::format("Checkpoint interval set to: {}", options_.checkpoint_records));
  } else if (in.Accept("SLEEP")) {
    options_.patience.sleep_minutes = in.ExpectInteger(1);
    log_.Message(fmt::format("Sleep Minutes Set: {} minute(s)", options_.patience.sleep_minutes));
  } else if (in.Accept("TENACITY")) {
    options_.patience.tenacity_hours = in.ExpectInteger();
    log_.Message(fmt::format("Tenacity Enabled: {} hour(s)", options_.patience.tenacity_hours));
  } else if (in.Accept("DATEFORM")) {
    if (control_ != nullptr) throw in.Error("DATEFORM must come before LOGON");
    input_.style.ansi_dates = in.Accept("ANSIDATE");
    if (!input_.style.ansi_dates && !in.Accept("INTEGERDATE")) throw in.Expected("ANSIDATE or INTEGERDATE");
    log_.Message(fmt::format("Date type set to {}", input_.style.ansi_dates ? "ANSIDATE" : "INTEGERDATE"));
  } else if (in.Accept("SET SESSION CHARSET")) {
    if (control_ != nullptr) throw in.Error("SET SESSION CHARSET must come before LOGON");
    const Charset charset = Charset::Named(in.ExpectRaw());
    if (!flags_.Has('c')) input_.style.charset = charset;
    log_.Message(fmt::format("Character set has been set to {}", input_.style.charset.name()));
  } else {
    return false;
  }
  in.ExpectEnd();
  return true;
}

// A star or a zero is as many as possible.
void Interpreter::ParseSessions(Scanner& in) {
  const int64_t most = in.Accept("*") ? 0 : in.ExpectInteger();
  options_.sessions.most = most > 0 ? most : INT64_MAX;
  options_.sessions.least = in.Accept("*") ? 1 : in.AcceptInteger().value_or(1);
  if (options_.sessions.least > options_.sessions.most)
    throw in.Error("the least number of sessions is above the most");
}

bool Interpreter::AcceptInputCommand(Scanner& in) {
  if (in.Accept("SET RECORD")) {
    input_.ParseSetRecord(in);
    ReportFormat(log_, input_.format);
  } else if (in.AcceptAny("DEFINE DEF")) {
    input_.ParseDefine(in);
    log_.Message("FDL4803 DEFINE statement processed");
  } else if (in.Accept("RECORD")) {
    input_.ParseRange(in);
    log_.Message(fmt::format("Starting record number set to  : {}", input_.first_record));
    if (input_.last_record < INT64_MAX)
      log_.Message(fmt::format("Ending record number set to    : {}", input_.last_record));
  } else if (in.Accept("CLEAR")) {
    input_.Clear();
    log_.Message("All previous column definitions are cleared");
  } else if (in.Accept("HELP TABLE")) {
    input_.DefineAs(SessionFor(in).DescribeTable(input_.style.charset.FromScript(in.ExpectTable())).columns);
    ReportDefinitions(log_, input_);
  } else if (in.Accept("SHOW VERSION") || in.Accept("SHOW VERSIONS")) {
    ReportVersion(log_);
  } else if (in.Accept("SHOW")) {
    ReportDefinitions(log_, input_);
  } else if (in.Accept("AXSMOD")) {
    const std::string module = in.ExpectRaw();
    if (!IsNamedPipeModule(module)) throw in.Unsupported("The access module " + module);
    in.TakeRest();
  } else {
    return false;
  }
  in.ExpectEnd();
  return true;
}

bool Interpreter::AcceptOtherCommand(Scanner& in) {
  if (in.Accept("LOGON")) {
    LogOn(in);
  } else if (in.AcceptAny("LOGOFF QUIT EXIT")) {
    in.ExpectEnd();
    has_quit_ = true;
  } else if (in.AcceptAny("LOGMECH LOGDATA")) {
    log_.Message("Command completed successfully");
  } else if (in.Accept("NOTIFY")) {
    log_.Message("NOTIFY is accepted, and notifies nobody");
  } else if (in.Accept("OS")) {
    if (const int status = run_.RunShell(in.TakeRest()))
      log_.Message(fmt::format("The command ended with status {}", status));
  } else if (in.Accept("RUN")) {
    // The keyword is optional, and a name may begin with it.
    const size_t start = in.offset();
    if (!in.Accept("FILE =") && !SameName(Charset().FromScript(in.ExpectRaw()), "FILE")) in.Seek(start);
    const std::string name = ExpectFileName(in);
    in.ExpectEnd();
    script_.Run(name);
  } else if (in.Accept("HELP")) {
    in.ExpectEnd();
    ReportCommands(log_);
  } else {
    return false;
  }
  return true;
}

void Interpreter::LogOn(Scanner& in) {
  if (control_ != nullptr) throw in.Error("the job is already logged on");
  log_on_ = SessionsOf(run_, ParseLogonString(in.text().substr(in.offset())), "FASTLOAD");
  log_.Box({"Logon/Connection"});
  log_.Line();
  control_ = log_on_();
  abort_on_signal_.emplace(*control_);
  if (input_.style.ansi_dates) control_->Execute("SET SESSION DATEFORM = ANSIDATE")->Finish();
  log_.Message("FDL4808 LOGON successful");
}

client::Session& Interpreter::SessionFor(Scanner& in) {
  if (control_ == nullptr) throw in.Error("this command must come after LOGON");
  return *control_;
}

bool Interpreter::AcceptSql(Scanner& in) {
  const size_t start = in.offset();
  const bool creates = in.Accept("CREATE");
  while (creates && in.AcceptAny("SET MULTISET GLOBAL TEMPORARY VOLATILE")) {
  }
  const bool drops = !creates && in.Accept("DROP TABLE");
  const bool is_allowed =
      creates ? in.Accept("TABLE") : drops || in.AcceptAny("CT DATABASE DELETE DEL") || in.Accept("SET QUERY_BAND");
  in.Seek(start);
  if (!is_allowed) return false;
  try {
    SessionFor(in).Execute(input_.style.charset.FromScript(in.text().substr(start)))->Finish();
    log_.Message("Command completed successfully");
  } catch (const RequestError& error) {
    if (!drops || ReturnCodeOf(error) == kUserError || error.code() == ErrorCode::kConnectionLost) throw;
    log_.Message(input_.style.charset.ToLog(DescribeFailure(error)));
  }
  return true;
}

}  // namespace fastload
}  // namespace tdsim::utilities
