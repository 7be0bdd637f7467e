#include "amp/operators/sorter.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <ranges>

#include "engine/vector/sorted_merge.h"

namespace tdsim::amp {
namespace {

// A key's first 64 distinctive bits above its row number, so that most of the sort compares plain integers.
using Entry = UInt128;

Entry MakeEntry(uint64_t prefix, size_t row) { return Entry{prefix} << 64U | row; }
uint32_t RowOf(Entry entry) { return static_cast<uint32_t>(entry); }

// These return whether the prefixes are the whole of the keys.
bool MakeEntries(std::span<const Int128> keys, std::span<Entry> entries) {
  const auto [least, most] = std::ranges::minmax(keys);
  unsigned shift = 0;
  while (static_cast<UInt128>(most - least) >> shift > UINT64_MAX) ++shift;
  for (size_t row = 0; row < keys.size(); ++row) entries[row] = MakeEntry((keys[row] - least) >> shift, row);
  return shift == 0;
}

bool MakeEntries(std::span<const std::string_view> keys, std::span<Entry> entries) {
  std::string_view common = keys.front();
  for (const std::string_view key : keys) common = {common.begin(), std::ranges::mismatch(common, key).in1};
  size_t longest = 0;
  for (size_t row = 0; row < keys.size(); ++row) {
    uint64_t prefix = 0;
    keys[row].copy(reinterpret_cast<char*>(&prefix), sizeof prefix, common.size());
    entries[row] = MakeEntry(__builtin_bswap64(prefix), row);
    longest = std::max(longest, keys[row].size());
  }
  return longest <= common.size() + sizeof(uint64_t);
}

// Row hashes are spread evenly, so one pass on their leading bits leaves only a few in each bucket to compare.
void SortEntries(std::vector<Entry>& entries) {
  constexpr int kMostBucketBits = 16;
  const auto prefix_of = [](Entry entry) { return static_cast<uint64_t>(entry >> 64U); };
  const auto [least, most] = std::ranges::minmax(entries | std::views::transform(prefix_of));
  const int bits = std::clamp<int>(std::bit_width(entries.size()), 1, kMostBucketBits);
  const int shift = std::max<int>(std::bit_width(most - least), bits) - bits;
  const auto bucket_of = [&, base = least](Entry entry) { return (prefix_of(entry) - base) >> shift; };
  std::vector<uint32_t> ends(size_t{1} << bits);
  for (const Entry entry : entries) ++ends[bucket_of(entry)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  for (const Entry entry : std::exchange(entries, std::vector<Entry>(entries.size())))
    entries[ends[bucket_of(entry)]++] = entry;
  for (uint32_t begin = 0; const uint32_t end : ends) {
    if (end - begin > 1) boost::sort::pdqsort_branchless(entries.begin() + begin, entries.begin() + end, std::less());
    begin = end;
  }
}

// Empty if they are in order already.
template <typename Key>
Selection SortedOrder(std::span<const Key> keys) {
  if (std::ranges::is_sorted(keys)) return {};
  std::vector<Entry> entries(keys.size());
  const bool prefixes_suffice = MakeEntries(keys, entries);
  SortEntries(entries);
  Selection order(keys.size());
  std::ranges::transform(entries, order.begin(), RowOf);
  for (size_t begin = 0, end = 0; !prefixes_suffice && begin < order.size(); begin = end) {
    while (end < order.size() && entries[end] >> 64U == entries[begin] >> 64U) ++end;
    if (end - begin == 1) continue;
    std::ranges::stable_sort(std::span(order).subspan(begin, end - begin), {}, [&](uint32_t row) { return keys[row]; });
  }
  return order;
}

class SortedRun final : public RowSource {
 public:
  explicit SortedRun(Batch rows) : rows_(std::move(rows)) {
    if (rows_.rows == 0) return;
    const Vector& keys = rows_.columns.back();
    order_ = keys.physical() == Physical::kBytes ? SortedOrder(keys.values<std::string_view>())
                                                 : SortedOrder(keys.values<Int128>());
  }

  std::optional<Batch> Next() override {
    const size_t count = std::min(kVectorRows, rows_.rows - position_);
    if (count == 0) return std::nullopt;
    position_ += count;
    if (order_.empty()) return rows_.Slice(position_ - count, count);
    return rows_.Gather(std::span(order_).subspan(position_ - count, count));
  }

 private:
  Batch rows_;
  Selection order_;
  size_t position_ = 0;
};

}  // namespace

void Sorter::Add(const Batch& rows) {
  key_ = rows.columns.back().physical();
  unsorted_.Append(rows);
  rows_ += rows.rows;
  const size_t memory = unsorted_.memory_bytes() + unsorted_.rows() * 2 * sizeof(Entry);
  if (memory <= task_.step.task_memory() || unsorted_.rows() < kVectorRows) return;

  // A run that is being merged holds one block in memory.
  most_merged_ = std::max(kFewestMergedRuns, unsorted_.rows() / kVectorRows);
  SortedRun run(unsorted_.Finish());
  runs_.push_back(Spill(run));
}

void Sorter::AddSorted(std::unique_ptr<RowSource> run, Physical key) {
  key_ = key;
  runs_.push_back(std::move(run));
}

std::unique_ptr<RowSource> Sorter::Spill(RowSource& sorted) const {
  const auto file = std::make_shared<spool::SpoolFile>(task_.step.blocks());
  while (const std::optional<Batch> batch = sorted.Next()) {
    task_.Pause();
    file->Append(*batch);
  }
  file->Seal();
  return ReadAll(file);
}

std::unique_ptr<RowSource> Sorter::Finish() {
  rows_ = 0;
  runs_.push_back(std::make_unique<SortedRun>(unsorted_.Finish()));
  // Neighbours are merged, which keeps the sort stable, until few enough are left.
  for (auto first = runs_.begin(); runs_.size() > most_merged_; ++first) {
    const auto group = static_cast<ptrdiff_t>(std::min(most_merged_, runs_.size() - most_merged_ + 1));
    if (runs_.end() - first < group) first = runs_.begin();
    *first = Spill(*MergeSorted({std::move_iterator(first), std::move_iterator(first + group)}, key_));
    runs_.erase(first + 1, first + group);
  }
  return MergeSorted(std::exchange(runs_, {}), key_);
}

void Sorter::Finish(const RowSink& sink) {
  const std::unique_ptr<RowSource> sorted = Finish();
  while (const std::optional<Batch> batch = sorted->Next()) {
    task_.Pause();
    sink(*batch);
  }
}

Ordering::Ordering(const Repeated<step::SortKey>& keys) : keys_(keys) {
  for (const step::SortKey& key : keys) values_.push_back(FromMessage(key.value()));
}

std::vector<SortColumn> Ordering::Evaluate(const Rows& rows) const {
  std::vector<SortColumn> columns;
  for (int i = 0; i < keys_.size(); ++i) {
    columns.push_back(
        {tdsim::Evaluate(*values_[i], rows), values_[i]->type, keys_[i].descending(), keys_[i].nulls_last()});
  }
  return columns;
}

}  // namespace tdsim::amp
