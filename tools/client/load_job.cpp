#include "tools/client/load_job.h"

#include <fmt/format.h>

#include "engine/schema/row_format.h"
#include "tools/client/job_statements.h"

namespace tdsim::client {
namespace {

std::string MultiLoadStatement(std::string_view verb, std::span<const MultiLoadTarget> targets, LoadJob::Task task) {
  std::vector<std::string> clauses;
  for (const MultiLoadTarget& target : targets) {
    clauses.push_back(fmt::format("{} WITH {} ERRORTABLES {} {}", target.table, target.work_table,
                                  target.acquisition_errors, target.application_errors));
  }
  return fmt::format("{} {}MLOAD {}", verb, task == LoadJob::Task::kDelete ? "DELETE " : "", fmt::join(clauses, ", "));
}

std::string OptionsOf(const LoadDml& dml) {
  std::string options;
  for (const auto& [applies, phrase] : {std::pair(dml.has_indicators, "INDICATORS "),
                                        {dml.is_upsert, "DO INSERT FOR MISSING UPDATE ROWS "},
                                        {!dml.marks_duplicate_inserts, "IGNORE DUPLICATE INSERT ROWS "},
                                        {!dml.marks_duplicate_updates, "IGNORE DUPLICATE UPDATE ROWS "},
                                        {!dml.marks_missing_updates, "IGNORE MISSING UPDATE ROWS "},
                                        {!dml.marks_missing_deletes, "IGNORE MISSING DELETE ROWS "}}) {
    if (applies) options += phrase;
  }
  return options;
}

}  // namespace

// A session, and the blocks that were dealt to it. They travel several at a time, which costs the same.
class LoadJob::Carrier {
 public:
  explicit Carrier(std::unique_ptr<Session> session) : session_(std::move(session)) {}

  bool is_full() const { return bytes_ >= kBytesInMessage; }

  void Add(const RecordBlock& like, Batch records, uint64_t bytes) {
    auto alike = std::ranges::find_if(waiting_, [&](const Waiting& waiting) {
      return waiting.block.import == like.import && waiting.block.types == like.types;
    });
    if (alike == waiting_.end())
      alike = waiting_.insert(alike, Waiting{.block = {.types = like.types, .import = like.import}});
    alike->parts.push_back(std::move(records));
    bytes_ += bytes;
  }

  std::vector<RecordBlock> TakeBlocks() {
    std::vector<RecordBlock> blocks;
    bytes_ = 0;
    for (auto& [block, parts] : std::exchange(waiting_, {})) {
      block.records = Batch::Concatenate(parts);
      blocks.push_back(std::move(block));
    }
    return blocks;
  }

  Session& session() { return *session_; }

 private:
  static constexpr uint64_t kBytesInMessage = 1 << 20;

  struct Waiting {
    RecordBlock block;
    std::vector<Batch> parts;
  };

  std::unique_ptr<Session> session_;
  std::vector<Waiting> waiting_;
  uint64_t bytes_ = 0;
};

std::unique_ptr<LoadJob> LoadJob::BeginFastLoad(Session& control, const std::string& table,
                                                const std::string& first_errors, const std::string& second_errors) {
  const std::string begin = fmt::format("BEGIN LOADING {} ERRORFILES {}, {}", table, first_errors, second_errors);
  return std::unique_ptr<LoadJob>(new LoadJob(control, "LOADING", begin));
}

std::unique_ptr<LoadJob> LoadJob::BeginMultiLoad(Session& control, std::span<const MultiLoadTarget> targets,
                                                 Task task) {
  return std::unique_ptr<LoadJob>(new LoadJob(control, "MLOAD", MultiLoadStatement("BEGIN", targets, task)));
}

std::unique_ptr<LoadJob> LoadJob::ResumeMultiLoad(Session& control, std::span<const MultiLoadTarget> targets,
                                                  Task task) {
  try {
    return std::unique_ptr<LoadJob>(new LoadJob(control, "MLOAD", MultiLoadStatement("RESUME", targets, task)));
  } catch (const RequestError& error) {
    if (error.code() != ErrorCode::kNoMultiLoad) throw;
    return nullptr;
  }
}

LoadJob::LoadJob(Session& control, std::string_view noun, const std::string& begin) : control_(control), noun_(noun) {
  Ask(begin);
}

LoadJob::~LoadJob() {
  if (sending_.valid()) sending_.wait();
  if (progress_.phase != LoadProgress::Phase::kEnded) SendLastStatement(control_, "PAUSE LOADING");
}

// Each row of the answer is a target: its phase, whether the job was restarted, its position, and its counts.
void LoadJob::Ask(const std::string& sql, const Parameters& parameters) {
  AwaitSending();
  const std::unique_ptr<Response> response = control_.Execute(sql, parameters);
  const Batch rows = response->results().front().rows->Next().value();
  const auto text = [&](size_t column) { return std::get<std::string>(rows.columns[column].Get(0)); };
  using enum LoadProgress::Phase;
  progress_ = {text(0) == "acquisition" ? kAcquisition : text(0) == "application" ? kApplication : kEnded, text(2)};
  is_restart_ = text(1) == "Y";
  for (size_t row = 0; row < rows.rows; ++row) {
    LoadCounts& counts = progress_.targets.emplace_back();
    for (auto column = rows.columns.begin() + 3; const auto& [name, field] : kLoadCountFields)
      counts.*field = column++->values<int64_t>()[row];
  }
  response->Finish();
}

void LoadJob::Attach(std::unique_ptr<Session> session) {
  AttachToJob(*session, control_);
  carriers_.emplace_back(std::move(session));
}

uint32_t LoadJob::Define(const LoadDml& dml) {
  AwaitSending();
  // A statement may end in a comment.
  const std::string fields = dml.fields.empty() ? "" : fmt::format("({}) ", dml.fields);
  return ActivityCountOf(control_.Execute(
      fmt::format("DEFINE LOADING {}{}AS ({}\n)", fields, OptionsOf(dml), fmt::join(dml.statements, "\n;"))));
}

void LoadJob::Send(const RecordBlock& block) {
  Require(!carriers_.empty(), "a load has no session to carry its records");
  const auto block_size = static_cast<uint64_t>(control_.config().load_block_size);
  const std::vector<uint32_t> row_bytes = RowFormat::OfRecord(block.types).RowBytes(block.records);
  for (size_t begin = 0, end = 0; begin < row_bytes.size(); begin = end) {
    const uint64_t before = bytes_in_block_;
    while (end < row_bytes.size() && (bytes_in_block_ == 0 || bytes_in_block_ + row_bytes[end] <= block_size))
      bytes_in_block_ += row_bytes[end++];
    Carrier& carrier = carriers_[turn_ % carriers_.size()];
    if (end > begin) carrier.Add(block, block.records.Slice(begin, end - begin), bytes_in_block_ - before);
    if (end == row_bytes.size()) return;
    if (carrier.is_full()) Flush(carrier);
    ++turn_;
    bytes_in_block_ = 0;
  }
}

// The caller reads on while the AMPs work. Only one message is under way, so they meet the records in a fixed order.
void LoadJob::Flush(Carrier& carrier) {
  std::vector<RecordBlock> blocks = carrier.TakeBlocks();
  AwaitSending();
  if (blocks.empty()) return;
  const auto send =
      std::make_shared<std::packaged_task<uint64_t()>>([&session = carrier.session(), blocks = std::move(blocks)] {
        uint64_t rejected = 0;
        for (const RecordBlock& block : blocks) rejected += ActivityCountOf(session.SendRecords(block));
        return rejected;
      });
  sending_ = send->get_future();
  sender_.Start([send] { (*send)(); });
}

void LoadJob::AwaitSending() {
  if (std::exchange(has_lost_records_, true))
    throw RequestError(ErrorCode::kLoadOutOfTurn, "records of this load were lost, so it must be restarted");
  if (sending_.valid()) rejected_since_checkpoint_ += sending_.get();
  has_lost_records_ = false;
}

uint64_t LoadJob::rejected() const {
  uint64_t rows = rejected_since_checkpoint_;
  for (const LoadCounts& target : progress_.targets) rows += target.acquisition_errors;
  return rows;
}

void LoadJob::Checkpoint(std::string_view position) {
  for (Carrier& carrier : carriers_) Flush(carrier);
  if (std::exchange(bytes_in_block_, 0) > 0) ++turn_;
  Ask("CHECKPOINT LOADING " + Quote(position, '\''));
  rejected_since_checkpoint_ = 0;
}

bool LoadJob::Apply() {
  Ask("APPLY MLOAD");
  return std::ranges::any_of(progress_.targets, [](const LoadCounts& target) { return target.waiting > 0; });
}

void LoadJob::ApplyDelete(std::string_view fields, std::string_view sql, const Parameters& parameters) {
  Ask(fmt::format("{}APPLY MLOAD {}", UsingClause(fields), sql), parameters);
}

void LoadJob::End() {
  AwaitSending();
  carriers_.clear();
  Ask(fmt::format("END {}", noun_));
}

}  // namespace tdsim::client
