#include "bynet/exchange.h"

#include <doctest/doctest.h>

#include <numeric>

#include "tests/support/settings.h"

namespace tdsim::test {
namespace {

struct HeldParcel final : bynet::Parcel {
  explicit HeldParcel(Batch rows) : held(std::move(rows)) {}
  Batch Open() const override { return held; }
  Batch held;
};

// Four AMPs on two threads exchange rows of one BIGINT, which take 21 bytes. The step's own message is left out.
struct FourAmps {
  static constexpr uint64_t kRowBytes = 21;

  static step::Step FoldedStep() {
    step::Step step;
    step.set_folded(true);
    return step;
  }

  static Batch Counting(int64_t first, size_t rows) {
    Batch batch{{Vector(Physical::kInt64, rows)}, rows};
    const auto values = batch.columns[0].mutable_values<int64_t>();
    std::iota(values.begin(), values.end(), first);
    return batch;
  }

  std::vector<int64_t> ReceivedBy(AmpId amp) {
    std::vector<int64_t> values;
    exchange.Receive(amp, [&](const Batch& rows) {
      std::ranges::copy(rows.columns[0].values<int64_t>(), std::back_inserter(values));
    });
    return values;
  }

  Config config = ConfigWith("amps=4 bynet_message_size=1000");
  Runtime runtime{2, 1};
  bynet::Delivery delivery{config, runtime, FoldedStep(), nullptr};
  bynet::Exchange exchange{delivery, RowFormat::OfWorkSpool({Type::Of(TypeId::kBigInt)}),
                           [](const Batch& rows) { return std::make_unique<HeldParcel>(rows); }};
};

TEST_CASE_FIXTURE(FourAmps, "rows reach their receivers in order, and only those that move are charged") {
  constexpr int64_t kRowsEach = 20'000;
  delivery.OnAmps(delivery.addressees(), [&](AmpId sender, Counters&) {
    std::vector<AmpId> receivers(1000);
    for (size_t row = 0; row < receivers.size(); ++row) receivers[row] = static_cast<AmpId>(row % 2);
    for (int64_t sent = 0; sent < kRowsEach; sent += 1000) {
      exchange.Send(sender, Counting(Raw(sender) * kRowsEach + sent, 1000), receivers);
    }
  });
  CHECK((exchange.Close() == AmpGroup::Of({AmpId{0}, AmpId{1}})));

  std::vector<int64_t> expected;
  for (int64_t value = 1; value < 4 * kRowsEach; value += 2) expected.push_back(value);
  CHECK(ReceivedBy(AmpId{1}) == expected);

  const uint64_t half = kRowsEach / 2 * kRowBytes;
  const std::vector<AmpCost> costs = delivery.TakeReply().amps;
  CHECK(costs[1].counters.bynet_bytes_sent == half);
  CHECK(costs[1].counters.bynet_bytes == 3 * half);
  CHECK(costs[1].counters.bynet_messages == 4 * half / 1000);
  CHECK(costs[3].counters.bynet_bytes_sent == 2 * half);
  CHECK(costs[3].counters.bynet_bytes == 0);
}

TEST_CASE_FIXTURE(FourAmps, "a broadcast arrives once, and is charged to every other AMP") {
  delivery.OnAmps(AmpGroup::Of({AmpId{2}}),
                  [&](AmpId sender, Counters&) { exchange.Broadcast(sender, Counting(1, 3)); });
  exchange.Close();
  CHECK(ReceivedBy(bynet::Exchange::kEveryAmp) == std::vector<int64_t>{1, 2, 3});

  const std::vector<AmpCost> costs = delivery.TakeReply().amps;
  REQUIRE(costs.size() == 4);
  for (const AmpCost& cost : costs) {
    CHECK(cost.counters.bynet_bytes == (cost.amp == AmpId{2} ? 0 : 3 * kRowBytes));
    CHECK(cost.counters.bynet_bytes_sent == (cost.amp == AmpId{2} ? 3 * kRowBytes : 0));
  }
}

}  // namespace
}  // namespace tdsim::test
