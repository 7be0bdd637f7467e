#pragma once

#include "tools/client/export_job.h"
#include "tools/utilities/tasks/import_source.h"

namespace tdsim::utilities {

// One FastExport task, whatever language asked for it: the answers of some SELECTs, one after another. It holds a load
// slot for as long as it lives. Failures are RequestError, or JobError where the database has no part in them.
class FastExport final : public RowSource {
 public:
  struct Options {
    std::string request;  // SELECTs, separated by semicolons
    client::ExportJob::Spooling spooling = client::ExportJob::Spooling::kAlways;
    std::optional<uint64_t> row_limit;  // of the whole task

    // With a source the request runs once for each of its records. `fields` is as in USING, without the parentheses.
    ImportSource* source = nullptr;
    std::string fields;

    std::function<void()> on_submit;            // before each SELECT
    std::function<void(uint64_t)> on_selected;  // after it, with the rows of its answer
  };

  struct Select {
    std::string sql;
    std::vector<Column> columns;
  };

  // Finds the mistakes in a request, without a slot.
  static std::vector<Select> Check(client::Session& control, const Options& options);

  // Checks the request, and runs none of it. Fails with 2633 if no load slot is free, and may then be tried again.
  // `control` must outlive it.
  FastExport(client::Session& control, Options options);

  // A session to carry blocks: at least one, and at most one for each AMP.
  void Attach(std::unique_ptr<client::Session> session) { job_.Attach(std::move(session)); }

  size_t select_count() const { return selects_.size(); }
  const std::vector<Column>& columns(size_t select = 0) const { return selects_[select].columns; }

  // The next rows, which have the columns of SELECT number `current_select()`. To format them meanwhile, use a
  // RecordWriter that writes behind.
  std::optional<Batch> Next() override;
  size_t current_select() const { return current_; }

  const ImportCounts& records() const { return records_; }

 private:
  bool SubmitNext();
  bool ReadParameters();

  client::Session& control_;
  Options options_;
  std::vector<Select> selects_;
  client::ExportJob job_;
  Parameters parameters_;
  size_t current_ = 0;
  bool has_submitted_ = false;
  bool is_done_ = false;
  uint64_t rows_fetched_ = 0;
  ImportCounts records_;
};

}  // namespace tdsim::utilities
