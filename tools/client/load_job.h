#pragma once

#include <future>

#include "engine/runtime/thread_cache.h"
#include "engine/schema/load_counts.h"
#include "tools/client/session.h"

// The client's side of a FastLoad or a MultiLoad. docs/load-protocol.md has the statements that it sends.
// Tables are named as in SQL. Everything here throws RequestError.
namespace tdsim::client {

// What the system has committed of a job.
struct LoadProgress {
  using Target = LoadCounts;  // over all runs of the job

  enum class Phase : uint8_t { kAcquisition, kApplication, kEnded };

  Phase phase = Phase::kAcquisition;
  std::string position;  // as given to the last checkpoint
  std::vector<Target> targets;
};

struct MultiLoadTarget {
  std::string table;
  std::string work_table;
  std::string acquisition_errors;
  std::string application_errors;
};

// What to do with each record: FastLoad's INSERT, or the statements of one DML label of MultiLoad.
struct LoadDml {
  std::string fields;                   // as in USING, without the parentheses
  std::vector<std::string> statements;  // which name the fields as :field
  bool has_indicators = false;          // whether an error table shows a record with its indicator bytes
  bool is_upsert = false;               // an UPDATE, and the INSERT for when that finds no row
  bool marks_duplicate_inserts = true;
  bool marks_duplicate_updates = true;
  bool marks_missing_updates = true;
  bool marks_missing_deletes = true;
};

// A job holds a load slot until it ends or is paused. Destroying it pauses it, and so does any failure of Send,
// Checkpoint, Apply or End. What was sent since the last checkpoint is then forgotten, and nothing else.
class LoadJob {
 public:
  enum class Task : uint8_t { kImport, kDelete };

  // These start a job and create its tables, or take up a paused one. Without a free slot they fail with 2633.
  // `control` must outlive the job, and must not be in a transaction.
  static std::unique_ptr<LoadJob> BeginFastLoad(Session& control, const std::string& table,
                                                const std::string& first_errors, const std::string& second_errors);
  static std::unique_ptr<LoadJob> BeginMultiLoad(Session& control, std::span<const MultiLoadTarget> targets, Task task);

  // Never starts a new job: nullptr if no job holds the targets, since it has ended or they were released.
  static std::unique_ptr<LoadJob> ResumeMultiLoad(Session& control, std::span<const MultiLoadTarget> targets,
                                                  Task task);

  LoadJob(const LoadJob&) = delete;
  ~LoadJob();

  bool is_restart() const { return is_restart_; }
  const LoadProgress& progress() const { return progress_; }

  // Gives the job a session of the same user to carry records, to the next AMP that has none. Send needs at least one.
  void Attach(std::unique_ptr<Session> session);

  // Returns its number, from 1. A MultiLoad must define all before it sends, and the same ones after a restart.
  uint32_t Define(const LoadDml& dml);

  // Cuts the records into blocks, and deals those to the sessions in turn. They may wait here until a checkpoint,
  // and a failure to send them may show only in a later call.
  void Send(const RecordBlock& block);

  // Rows for the first error tables, over all runs, as far as the AMPs have told. It is exact after a checkpoint.
  uint64_t rejected() const;

  // Commits all that was sent, its error rows and `position` together. The position is any text of up to 4,000 bytes.
  void Checkpoint(std::string_view position);

  // MultiLoad's application phase. The first call sorts the work areas, and each further one applies and commits a part
  // of them. Returns false once nothing is left. All records must have passed a checkpoint.
  bool Apply();

  // The same for a delete task, in one go. `sql` is a DELETE, which may have a USING clause. If an earlier run has
  // done this, it does nothing.
  void ApplyDelete(std::string_view fields, std::string_view sql, const Parameters& parameters);

  // In one transaction: applies a FastLoad's rows, drops the work tables and the empty error tables, and frees the
  // targets and the slot. All records must have passed a checkpoint, and a MultiLoad must have applied them.
  void End();

 private:
  class Carrier;

  LoadJob(Session& control, std::string_view noun, const std::string& begin);
  void Ask(const std::string& sql, const Parameters& parameters = {});
  void Flush(Carrier& carrier);
  void AwaitSending();

  Session& control_;
  std::string_view noun_;  // LOADING or MLOAD
  LoadProgress progress_;
  bool is_restart_ = false;
  bool has_lost_records_ = false;
  std::vector<Carrier> carriers_;
  std::future<uint64_t> sending_;  // gives the number of error rows
  ThreadCache sender_;             // a new thread for each message would fault all its memory in again
  size_t turn_ = 0;
  uint64_t bytes_in_block_ = 0;
  uint64_t rejected_since_checkpoint_ = 0;
};

}  // namespace tdsim::client
