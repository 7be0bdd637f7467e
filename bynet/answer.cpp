#include "bynet/answer.h"

#include "bynet/delivery.h"
#include "engine/vector/sorted_merge.h"

namespace tdsim::bynet {
namespace {

// Charges an AMP for the rows that are pulled from it.
class MeteredPart final : public RowSource {
 public:
  MeteredPart(std::unique_ptr<RowSource> rows, const RowFormat& format, Counters& counters)
      : rows_(std::move(rows)), format_(format), counters_(counters) {}

  std::optional<Batch> Next() override {
    std::optional<Batch> batch = rows_->Next();
    if (batch) {
      counters_.spool_rows_read += batch->rows;
      counters_.bynet_bytes_sent += format_.TotalBytes(*batch);
    }
    return batch;
  }

 private:
  std::unique_ptr<RowSource> rows_;
  const RowFormat& format_;
  Counters& counters_;
};

class MergedAnswer final : public Answer {
  using Sources = std::vector<std::unique_ptr<RowSource>>;

 public:
  MergedAnswer(AnswerSpool spool, bool sorted, const RequestHeader& header, const Config& config)
      : format_(std::move(spool.format)),
        is_direct_(spool.is_direct),
        is_interleaved_(spool.is_interleaved),
        down_amps_(std::move(spool.down_amps)),
        header_(header),
        config_(config) {
    pulled_.reserve(spool.parts.size());
    for (auto& [amp, rows] : spool.parts) {
      Counters& counters = pulled_.emplace_back(AmpCost{amp}).counters;
      sources_.push_back(std::make_unique<MeteredPart>(std::move(rows), format_, counters));
    }
    if (sorted) {
      std::unique_ptr<RowSource> merged = MergeSorted(std::exchange(sources_, {}));
      sources_.push_back(std::move(merged));
    }
  }

  std::optional<Batch> Next() override {
    for (; current_ < sources_.size(); sources_[current_++].reset()) {
      header_.CheckAbort();
      if (std::optional<Batch> batch = sources_[current_]->Next()) {
        batch->columns.resize(format_.types().size());
        if (is_interleaved_) std::rotate(current(), current() + 1, sources_.end());
        return batch;
      }
    }
    return std::nullopt;
  }

  std::vector<AmpCost> cost() const override {
    std::vector<AmpCost> costs;
    for (auto [amp, counters] : pulled_) {
      if (counters.spool_rows_read == 0) continue;
      counters.bynet_messages = DivideRoundingUp(counters.bynet_bytes_sent, config_.bynet_message_size);
      if (is_direct_) {
        counters.spool_rows_read = 0;
      } else {
        counters.bytes_read = counters.bynet_bytes_sent;
        counters.blocks_read = DivideRoundingUp(counters.bytes_read, config_.block_size);
      }
      costs.push_back({amp, counters});
    }
    ChargeToBackups(down_amps_, config_, costs);
    return costs;
  }

 private:
  Sources::iterator current() { return sources_.begin() + static_cast<ptrdiff_t>(current_); }

  RowFormat format_;
  bool is_direct_;
  bool is_interleaved_;
  AmpGroup down_amps_;
  RequestHeader header_;
  const Config& config_;
  std::vector<AmpCost> pulled_;
  Sources sources_;
  size_t current_ = 0;
};

}  // namespace

std::unique_ptr<Answer> MergeAnswer(AnswerSpool spool, bool sorted, const RequestHeader& header, const Config& config) {
  return std::make_unique<MergedAnswer>(std::move(spool), sorted, header, config);
}

}  // namespace tdsim::bynet
