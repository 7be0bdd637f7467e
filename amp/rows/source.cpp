#include "amp/rows/source.h"

#include "amp/indexes/index_access.h"
#include "amp/rows/partition_reader.h"
#include "engine/steps/convert.h"
#include "engine/steps/convert_partitions.h"

namespace tdsim::amp {

class Source::TableReader final : public RowSource {
 public:
  TableReader(const Source& source, const Task& task, const step::TableRead& read)
      : source_(source),
        task_(task),
        snapshot_(task.amp.store.Read(TableId{read.table().id()}, *source.format_,
                                      read.has_row_hash() ? RowIdRange::Of(RowHash{read.row_hash()}) : RowIdRange{})),
        slot_(snapshot_.first_slot()),
        end_slot_(snapshot_.end_slot()),
        owes_a_read_(read.has_row_hash()) {}

  std::optional<Batch> Next() override {
    while (slot_ < end_slot_) {
      task_.Pause();
      const auto [segment, bytes] = snapshot_.Read(slot_++);
      task_.counters.ChargeBlockRead(bytes, task_.step.config().block_size);
      task_.counters.rows_scanned += segment.rows();
      owes_a_read_ &= bytes == 0;
      if (segment.rows() == 0) continue;
      if (Batch rows = source_.Filter(segment, task_); rows.rows > 0) return rows;
    }
    if (std::exchange(owes_a_read_, false)) ++task_.counters.blocks_read;
    return std::nullopt;
  }

  void SkipTo(RowId id) override { slot_ = std::max(slot_, snapshot_.SlotOf(id)); }

 private:
  const Source& source_;
  const Task& task_;
  spool::Snapshot snapshot_;
  size_t slot_;
  size_t end_slot_;
  bool owes_a_read_;  // looking for a row hash costs a read even if it finds nothing
};

class Source::PartitionedTableReader final : public RowSource {
 public:
  PartitionedTableReader(const Source& source, const Task& task, const step::TableRead& read)
      : source_(source), task_(task), partitions_(task, read, *source.format_, *source.partitions_) {}

  std::optional<Batch> Next() override {
    while (const std::optional<spool::Segment> segment = partitions_.Next()) {
      if (Batch rows = source_.Filter(*segment, task_); rows.rows > 0) return rows;
    }
    return std::nullopt;
  }

 private:
  const Source& source_;
  const Task& task_;
  PartitionReader partitions_;
};

class Source::IndexReader final : public RowSource {
 public:
  IndexReader(const Source& source, const Task& task)
      : source_(source), task_(task), found_(source.index_->Open(task)) {}

  std::optional<Batch> Next() override {
    while (const std::optional<Batch> found = found_->Next()) {
      if (Batch rows = source_.KeepMatching(*found, task_); rows.rows > 0) return rows;
    }
    return std::nullopt;
  }

 private:
  const Source& source_;
  const Task& task_;
  std::unique_ptr<RowSource> found_;
};

class Source::SpoolReader final : public RowSource {
 public:
  SpoolReader(const Source& source, const Task& task, const Spool::Share& share)
      : source_(source), task_(task), files_(share.files) {
    task.counters.bytes_read += share.bytes;
    task.counters.blocks_read += DivideRoundingUp(share.bytes, task.step.config().block_size);
  }

  std::optional<Batch> Next() override {
    while (!files_.empty()) {
      task_.Pause();
      const spool::Segment segment(files_.front()->Load(block_++));
      if (block_ == files_.front()->blocks()) {
        files_ = files_.subspan(1);
        block_ = 0;
      }
      task_.counters.spool_rows_read += segment.rows();
      if (Batch rows = source_.Filter(segment, task_); rows.rows > 0) return rows;
    }
    return std::nullopt;
  }

 private:
  const Source& source_;
  const Task& task_;
  std::span<const std::shared_ptr<const spool::SpoolFile>> files_;  // none of them empty
  size_t block_ = 0;
};

// Reads a client's records, which reach the AMP over the BYNET.
class Source::StreamReader final : public RowSource {
 public:
  StreamReader(const Source& source, const Task& task) : source_(source), task_(task) {}

  std::optional<Batch> Next() override {
    while (const std::optional<Batch> records = task_.step.delivery().client().Next()) {
      task_.Pause();
      bytes_ += source_.format_->TotalBytes(*records);
      if (Batch rows = source_.Filter(*records, task_); rows.rows > 0) return rows;
    }
    task_.counters.bynet_messages += DivideRoundingUp(bytes_, task_.step.config().bynet_message_size);
    task_.counters.bynet_bytes += std::exchange(bytes_, 0);
    return std::nullopt;
  }

 private:
  const Source& source_;
  const Task& task_;
  uint64_t bytes_ = 0;
};

class Source::SeriesReader final : public RowSource {
 public:
  SeriesReader(const Source& source, const Task& task, const step::Source::Series& series)
      : source_(source), task_(task), next_(series.first()), end_(series.last() + 1) {}

  std::optional<Batch> Next() override {
    while (next_ < end_) {
      task_.Pause();
      Vector numbers(Physical::kInt64, std::min<size_t>(end_ - next_, kVectorRows));
      for (int64_t& number : numbers.mutable_values<int64_t>()) number = next_++;
      task_.counters.spool_rows_read += numbers.size();
      if (Batch rows = source_.Filter(Batch{{numbers}, numbers.size()}, task_); rows.rows > 0) return rows;
    }
    return std::nullopt;
  }

 private:
  const Source& source_;
  const Task& task_;
  int64_t next_;
  int64_t end_;
};

Source::Source(StepContext& context, const step::Source& source, Purpose purpose)
    : source_(source),
      columns_(source.columns().begin(), source.columns().end()),
      condition_(FromMessage(source.condition())),
      holders_(context.amps()) {
  if (source.has_table()) {
    format_ = RowFormat::OfTable(FromMessage(source.table().table()));
    table_amps_ = FromMessage(source.table().amps(), static_cast<int>(context.config().amps));
    partitions_ = PartitionsRead(source.table());
    if (source.table().has_index()) {
      index_ = std::make_shared<IndexAccess>(context, source, purpose == Purpose::kChange);
      if (index_->holders()) holders_ = table_amps_ = *index_->holders();
    }
    ExprList conditions = FromMessage(source.table().index_conditions());
    std::ranges::copy(Conjuncts(condition_), std::back_inserter(conditions));
    condition_ = AllOf(std::move(conditions));
  } else if (source.has_spool()) {
    spool_ = context.spools().Use(source.spool().spool(), source.spool().last_use());
    format_ = spool_->format;
    holders_ = spool_->HoldersAmong(context.amps());
  } else if (source.has_client()) {
    std::vector<Type> types;
    for (const step::Type& type : source.client().types()) types.push_back(FromMessage(type));
    format_ = RowFormat::OfRecord(std::move(types));
  } else if (source.has_series()) {
    format_ = RowFormat::OfWorkSpool({Type::Of(TypeId::kInteger)});
  }
  for (const uint32_t column : columns_) {
    types_.push_back(column < format_->types().size() ? format_->types()[column] : RowIdType());
  }
  if (condition_ != nullptr) CollectColumns(*condition_, condition_columns_);
}

std::unique_ptr<RowSource> Source::Open(const Task& task) const {
  if (source_.has_client()) return std::make_unique<StreamReader>(*this, task);
  if (source_.has_table() && table_amps_.Contains(task.amp.id)) {
    if (index_ != nullptr) return std::make_unique<IndexReader>(*this, task);
    if (partitions_) return std::make_unique<PartitionedTableReader>(*this, task, source_.table());
    return std::make_unique<TableReader>(*this, task, source_.table());
  }
  if (source_.has_series() && task.amp.id == AmpId{0}) {
    return std::make_unique<SeriesReader>(*this, task, source_.series());
  }
  if (spool_ != nullptr) return std::make_unique<SpoolReader>(*this, task, spool_->ShareOf(task.amp.id));
  const bool has_row = source_.has_one_row() && task.amp.id == AmpId{0};
  return std::make_unique<BatchSource>(has_row ? Filter(Batch{.rows = 1}, task) : Batch());
}

void Source::Read(const Task& task, const RowSink& sink) const {
  const std::unique_ptr<RowSource> reader = Open(task);
  while (const std::optional<Batch> rows = reader->Next()) sink(*rows);
}

Batch Source::Filter(const Batch& whole_rows, const Task& task) const {
  return KeepMatching(whole_rows.Pick(columns_), task);
}

Batch Source::KeepMatching(const Batch& rows, const Task& task) const {
  return condition_ == nullptr ? rows : rows.Keep(Select(*condition_, task.RowsOf(rows)));
}

Batch Source::Filter(const spool::Segment& segment, const Task& task) const {
  Batch rows{std::vector<Vector>(columns_.size()), segment.rows()};
  std::optional<Selection> selected;
  const auto decode = [&](size_t position) {
    const Vector& whole = rows.columns[position];
    if (selected && selected->size() < segment.rows())
      return whole.size() > 0 ? whole.Gather(*selected) : segment.Column(columns_[position], *selected);
    return whole.size() > 0 ? whole : rows.columns[position] = segment.Column(columns_[position]);
  };
  if (condition_ != nullptr) {
    for (const uint32_t position : condition_columns_) decode(position);
    selected = Select(*condition_, task.RowsOf(rows));
    if (selected->empty()) return {};
  }
  if (sieve_) {
    Batch keys{.rows = selected ? selected->size() : segment.rows()};
    for (const uint32_t position : sieve_->positions) keys.columns.push_back(decode(position));
    Selection kept = sieve_->keep(task, keys);
    if (kept.empty()) return {};
    if (selected) std::ranges::transform(kept, kept.begin(), [&](uint32_t row) { return (*selected)[row]; });
    selected = std::move(kept);
  }
  for (size_t position = 0; position < columns_.size(); ++position) rows.columns[position] = decode(position);
  if (selected) rows.rows = selected->size();
  return rows;
}

}  // namespace tdsim::amp
