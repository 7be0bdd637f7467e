#include "amp/rows/target.h"

#include "amp/operators/duplicate_filter.h"
#include "amp/operators/sorter.h"
#include "amp/rows/mail.h"
#include "amp/rows/value_ranges.h"
#include "engine/expr/partition_number.h"
#include "engine/schema/request_limits.h"
#include "engine/steps/convert_partitions.h"

namespace tdsim::amp {
namespace {

using step::Target;

// Its bytes count against the user's spool for as long as anything can read it.
struct ClaimedFile {
  ClaimedFile(spool::BlockStore& blocks, std::optional<AmpId> amp, SpaceAccountPtr account)
      : rows(blocks), space(amp, std::move(account)) {}

  spool::SpoolFile rows;
  SpaceClaim space;
};

class SpoolBuilder {
 public:
  SpoolBuilder(StepContext& context, const Target& target, const AmpGroup& producers)
      : context_(context),
        target_(target),
        producers_(producers),
        columns_(FromMessage(target.columns())),
        hash_keys_(FromMessage(target.hash_keys())),
        row_id_(FromMessage(target.row_id())),
        partitioning_(FromMessage(target.partitioning())),
        ordering_(target.sort_keys()),
        mixes_senders_(target.geography() != Target::LOCAL && MixesSenders(context, producers)),
        account_(target.role() == Target::DIRECT ? nullptr : context.header().spool_account),
        spool_{.format = target.role() == Target::WORK ? RowFormat::OfWorkSpool(TypesOf(columns_))
                                                       : RowFormat::OfAnswerSpool(TypesOf(columns_)),
               .is_direct = target.role() == Target::DIRECT,
               .is_duplicated = target.geography() == Target::DUPLICATED} {
    spool_.shares.resize(spool_.is_duplicated ? 1 : context.config().amps);
  }

  Spool Build(const Producer& produce) && {
    if (target_.geography() == Target::LOCAL) {
      context_.OnAmps(producers_, [&](const Task& task) {
        WriteShare(task, task.counters, [&](const RowSink& write) {
          produce(task, [&](const Batch& rows) { write(Shape(task, rows).rows); });
        });
      });
    } else {
      if (target_.geography() == Target::BY_VALUE) ranges_.emplace(context_, ordering_, producers_, produce);
      bynet::Exchange exchange = OpenExchange(context_, spool_.format);
      context_.OnAmps(producers_, [&](const Task& task) { Send(task, produce, exchange); });
      Receive(exchange);
    }
    return std::move(spool_);
  }

 private:
  struct Shaped {
    Batch rows;  // the spool's columns, and then the key that they are sorted by, if any
    std::vector<RowHash> hashes;
  };

  bool is_ordered() const { return target_.order() != Target::UNORDERED; }

  Shaped Shape(const Task& task, const Batch& input) const {
    // A runaway round should not have to finish to fail.
    if (target_.is_recursive()) CheckRecursiveRows(recursive_rows_ += input.rows);
    const Rows rows = task.RowsOf(input);
    Shaped shaped{Evaluate(columns_, rows)};
    if (target_.order() == Target::ROW_HASH || target_.geography() == Target::REDISTRIBUTED) {
      Vector ids = row_id_ != nullptr ? Evaluate(*row_id_, rows) : MakeRowIds(task, rows);
      if (!partitioning_.empty()) AddPartitions(task.RowsOf(shaped.rows), ids);
      std::ranges::transform(ids.values<RowId>(), std::back_inserter(shaped.hashes), HashOf);
      if (target_.order() == Target::ROW_HASH) shaped.rows.columns.push_back(std::move(ids));
    }
    if (target_.order() == Target::SORT_KEY) {
      std::vector<SortColumn> keys = ordering_.Evaluate(rows);
      if (mixes_senders_) {
        keys.push_back(
            {Vector::Repeat(int64_t{Raw(task.amp.id)}, Physical::kInt64, input.rows), Type::Of(TypeId::kSmallInt)});
      }
      shaped.rows.columns.push_back(MakeSortKeys(keys, input.rows));
    } else if (!is_ordered() && mixes_senders_) {
      shaped.rows.columns.push_back(SenderKey(task, input.rows));
    }
    return shaped;
  }

  // The sender stands in for the uniqueness value, which puts the rows of one hash in a fixed order.
  Vector MakeRowIds(const Task& task, const Rows& rows) const {
    task.counters.rows_hashed += rows.size();
    Vector ids(Physical::kInt128, rows.size());
    std::ranges::transform(EvaluateRowHashes(hash_keys_, rows), ids.mutable_values<RowId>().begin(),
                           [sender = Raw(task.amp.id)](RowHash hash) { return FirstRowId(hash) + sender; });
    return ids;
  }

  void AddPartitions(const Rows& spooled, Vector& ids) const {
    auto id = ids.mutable_values<RowId>().begin();
    for (const int64_t partition : PartitionsOf(partitioning_, spooled)) *id++ += FirstRowId(RowKey{partition});
  }

  void Send(const Task& task, const Producer& produce, bynet::Exchange& exchange) const {
    const HashMap& hash_map = context_.environment().hash_map;
    uint64_t next_dealt = target_.amp() + *producers_.IndexOf(task.amp.id);
    produce(task, [&](const Batch& input) {
      // Rows on their way are in nobody's spool yet, and a runaway join should not have to finish to fail.
      if (account_ != nullptr) account_->CheckRoomFor(static_cast<int64_t>(exchange.bytes_to_receive()));
      const auto [rows, hashes] = Shape(task, input);
      if (spool_.is_duplicated) return exchange.Broadcast(task.amp.id, rows);
      std::vector<AmpId> receivers(rows.rows, static_cast<AmpId>(target_.amp()));
      if (target_.geography() == Target::REDISTRIBUTED) {
        receivers = OwnersOf(hashes, hash_map);
      } else if (ranges_) {
        receivers = ranges_->OwnersOf(task.RowsOf(input));
      } else if (target_.geography() == Target::DEALT) {
        for (AmpId& receiver : receivers) receiver = static_cast<AmpId>(next_dealt++ % hash_map.amps());
      }
      exchange.Send(task.amp.id, rows, receivers);
    });
  }

  // A duplicated spool is written once, and every AMP is charged for that.
  void Receive(bynet::Exchange& exchange) {
    Counters of_each_copy;
    context_.OnAmps(exchange.Close(), [&](const Task& task) {
      WriteShare(task, spool_.is_duplicated ? of_each_copy : task.counters, [&](const RowSink& write) {
        exchange.Receive(task.amp.id, [&](const Batch& rows) {
          task.Pause();
          write(rows);
        });
      });
    });
    if (of_each_copy == Counters{}) return;
    context_.delivery().Charge(AmpGroup::All(context_.environment().hash_map.amps()),
                               [&](AmpId, Counters& counters) { counters += of_each_copy; });
  }

  RowSink WithoutDuplicates(RowSink write) const {
    return
        [write = std::move(write), filter = std::make_shared<DuplicateFilter>(TypesOf(columns_))](const Batch& rows) {
          if (const Batch kept = filter->Keep(rows); kept.rows > 0) write(kept);
        };
  }

  void WriteShare(const Task& task, Counters& counters, const std::function<void(const RowSink&)>& fill) {
    const auto claimed = std::make_shared<ClaimedFile>(
        context_.blocks(), spool_.is_duplicated ? std::nullopt : std::optional(task.amp.id), account_);
    const std::shared_ptr<spool::SpoolFile> file(claimed, &claimed->rows);
    uint64_t bytes = 0;
    const auto claim = [&](const Batch& rows) {
      bytes += spool_.format.TotalBytes(rows);
      claimed->space.Resize(static_cast<int64_t>(bytes));
      claimed->space.Check();
    };
    const RowSink write = [&](Batch rows) {
      if (!is_ordered() && mixes_senders_) rows.PopColumn();
      file->Append(rows);
    };
    std::optional<Sorter> sorter;
    if (is_ordered() || mixes_senders_) sorter.emplace(task);
    fill([&](const Batch& rows) {
      claim(rows);
      return sorter ? sorter->Add(rows) : write(rows);
    });
    if (is_ordered()) counters.ChargeSort(sorter->rows());
    if (sorter && target_.distinct()) {
      bytes = 0;
      sorter->Finish(WithoutDuplicates([&](const Batch& rows) {
        claim(rows);
        write(rows);
      }));
    } else if (sorter) {
      sorter->Finish(write);
    }
    file->Seal();
    if (file->rows() == 0) return;
    if (!spool_.is_direct) counters.ChargeSpoolWrite(file->rows(), bytes, context_.config().block_size);
    context_.delivery().AddActivity(file->rows());
    spool_.shares[Raw(task.amp.id)] = {{file}, bytes};
  }

  StepContext& context_;
  const Target& target_;
  const AmpGroup& producers_;
  ExprList columns_;
  ExprList hash_keys_;
  ExprPtr row_id_;
  Partitioning partitioning_;
  Ordering ordering_;
  std::optional<ValueRanges> ranges_;
  bool mixes_senders_;
  SpaceAccountPtr account_;
  Spool spool_;
  mutable std::atomic<uint64_t> recursive_rows_ = 0;
};

}  // namespace

void BuildSpool(StepContext& context, const Target& target, const AmpGroup& producers, const Producer& produce) {
  Spool spool = SpoolBuilder(context, target, producers).Build(produce);
  if (target.appends()) return context.spools().Append(target.spool(), std::move(spool));
  context.spools().Put(target.spool(), std::move(spool));
}

}  // namespace tdsim::amp
