#pragma once

#include "amp/task.h"
#include "engine/schema/partition_set.h"

namespace tdsim::amp {

class IndexAccess;

// A step::Source, compiled once for all AMPs. Reading it charges for blocks and rows.
class Source {
 public:
  enum class Purpose : uint8_t { kRead, kChange };

  // A further test of the rows that meet the condition, on some of the columns read. A reader may leave it out.
  struct Sieve {
    std::vector<uint32_t> positions;
    std::function<Selection(const Task&, const Batch& those_columns)> keep;
  };

  Source(StepContext& context, const step::Source& source, Purpose purpose = Purpose::kRead);

  // The AMPs that have its rows: those of the step that have a share of its spool, or all of them, unless a unique
  // index has led a change to others.
  const AmpGroup& holders() const { return holders_; }

  // Requires a table that is read through an index.
  const IndexAccess& index() const { return *index_; }

  // Those of the rows that meet the condition. They have the columns read.
  Batch KeepMatching(const Batch& rows, const Task& task) const;

  // Of the columns read.
  const std::vector<Type>& types() const { return types_; }

  // The spool, if that is what it reads.
  const Spool* spool() const { return spool_.get(); }

  void set_sieve(Sieve sieve) { sieve_ = std::move(sieve); }

  std::unique_ptr<RowSource> Open(const Task& task) const;
  void Read(const Task& task, const RowSink& sink) const;

 private:
  class TableReader;
  class PartitionedTableReader;
  class IndexReader;
  class SpoolReader;
  class StreamReader;
  class SeriesReader;

  // The rows that meet the condition. Columns that it does not mention are decoded only for those.
  Batch Filter(const spool::Segment& segment, const Task& task) const;
  Batch Filter(const Batch& whole_rows, const Task& task) const;

  const step::Source& source_;
  std::vector<uint32_t> columns_;
  std::vector<Type> types_;
  ExprPtr condition_;
  std::set<uint32_t> condition_columns_;
  std::optional<Sieve> sieve_;
  std::optional<RowFormat> format_;
  AmpGroup table_amps_;
  std::optional<PartitionSet> partitions_;
  std::shared_ptr<const IndexAccess> index_;
  std::shared_ptr<const Spool> spool_;
  AmpGroup holders_;
};

}  // namespace tdsim::amp
