#include "engine/vector/sorted_merge.h"

#include <algorithm>

namespace tdsim {
namespace {

template <typename Key>
class SortedMerge final : public RowSource {
 public:
  explicit SortedMerge(std::vector<std::unique_ptr<RowSource>> sources) {
    cursors_.reserve(sources.size());
    for (auto& source : std::exchange(sources, {})) cursors_.push_back({.source = std::move(source)});
  }

  std::optional<Batch> Next() override {
    if (!std::exchange(started_, true)) {
      for (Cursor& cursor : cursors_) Requeue(cursor);
    }
    // Columns are copied a run at a time, and put in order by one gather at the end.
    BatchBuilder taken;
    Selection order;
    while (!heap_.empty() && order.size() < kVectorRows) {
      std::ranges::pop_heap(heap_, ComesLater);
      Cursor& first = *heap_.back();
      heap_.pop_back();
      if (first.places.empty()) in_use_.push_back(&first);
      first.places.push_back(order.size());
      order.push_back(0);
      if (++first.position == first.batch.rows) Collect(first, taken, order);
      Requeue(first);
    }
    for (Cursor* cursor : std::exchange(in_use_, {})) Collect(*cursor, taken, order);
    return order.empty() ? std::nullopt : std::optional(taken.View().Gather(order));
  }

 private:
  struct Cursor {
    std::unique_ptr<RowSource> source;
    Batch batch;
    std::span<const Key> keys;
    size_t position = 0;
    Selection places;  // in the output, of the rows just before `position`
  };

  static bool ComesLater(const Cursor* a, const Cursor* b) {
    const auto order = a->keys[a->position] <=> b->keys[b->position];
    return order != 0 ? order > 0 : a > b;
  }

  static void Collect(Cursor& cursor, BatchBuilder& taken, Selection& order) {
    const size_t count = cursor.places.size();
    if (count == 0) return;
    for (size_t i = 0; i < count; ++i) order[cursor.places[i]] = taken.rows() + i;
    taken.Append(cursor.batch.Slice(cursor.position - count, count));
    cursor.places.clear();
  }

  void Requeue(Cursor& cursor) {
    if (cursor.position == cursor.batch.rows) {
      cursor.batch = cursor.source->Next().value_or(Batch{});
      if (cursor.batch.rows == 0) return;
      cursor.keys = cursor.batch.columns.back().template values<Key>();
      cursor.position = 0;
    }
    heap_.push_back(&cursor);
    std::ranges::push_heap(heap_, ComesLater);
  }

  std::vector<Cursor> cursors_;
  std::vector<Cursor*> heap_;
  std::vector<Cursor*> in_use_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<RowSource> MergeSorted(std::vector<std::unique_ptr<RowSource>> sources, Physical key) {
  if (sources.size() == 1) return std::move(sources.front());
  if (key == Physical::kInt128) return std::make_unique<SortedMerge<Int128>>(std::move(sources));
  return std::make_unique<SortedMerge<std::string_view>>(std::move(sources));
}

}  // namespace tdsim
