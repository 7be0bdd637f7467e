#include "pe/optimizer/plan_builder.h"

#include "engine/steps/convert_partitions.h"
#include "pe/optimizer/movement.h"
#include "pe/optimizer/step_parts.h"

namespace tdsim::pe {
namespace {

// It is the spool's last use until AddStep sees a later one.
step::Source SourceOfSpool(uint32_t spool, size_t columns) {
  step::Source source;
  source.mutable_spool()->set_spool(spool);
  source.mutable_spool()->set_last_use(true);
  for (uint32_t column = 0; column < columns; ++column) source.add_columns(column);
  return source;
}

// The step is no longer the last that reads the spool.
void KeepSpool(step::Step& step, uint32_t spool) {
  for (step::Source* source : SourcesIn(step)) {
    if (source->spool().spool() == spool) source->mutable_spool()->set_last_use(false);
  }
}

step::Target MakeTarget(const Fragment& rows, const ExprList& values, const Placement& placement) {
  const RowLayout layout(rows.columns);
  const bool moves = !rows.distribution.Satisfies(placement);
  step::Target target;
  *target.mutable_columns() = layout.Locate(values);
  if (moves) {
    target.set_geography(placement.geography);
    target.set_amp(Raw(placement.amp));
  }
  if (placement.in_hash_order) target.set_order(step::Target::ROW_HASH);
  if (placement.partitioning != nullptr) *target.mutable_partitioning() = ToMessage(*placement.partitioning);
  target.set_distinct(placement.distinct);
  target.set_fan_out(placement.fan_out);
  if (moves || placement.in_hash_order) {
    *target.mutable_hash_keys() = layout.Locate(placement.keys);
    if (placement.row_id != nullptr) *target.mutable_row_id() = layout.Locate(placement.row_id);
  }
  return target;
}

}  // namespace

PlanBuilder::PlanBuilder(RequestPlanning& request, logical::ColumnFactory& columns)
    : request_(request), columns_(columns), estimator_(request.count_rows, request.environment.hash_map.amps()) {}

AmpId PlanBuilder::DealRow(const Table& table) {
  const auto [dealt, is_first] = request_.rows_dealt.try_emplace(table.id);
  if (is_first) dealt->second = request_.count_rows(table, all_amps(), {});
  return static_cast<AmpId>(dealt->second++ % all_amps().size());
}

Fragment PlanBuilder::Enforce(Fragment rows, const logical::ColumnSet& kept, const Placement& placement) {
  if (IsInPlace(rows, placement)) return rows;
  const auto unchanged = logical::Unchanged(rows.ColumnsAmong(kept));
  return Spool(std::move(rows), unchanged, placement);
}

Fragment PlanBuilder::Spool(Fragment rows, const std::vector<logical::Definition>& definitions,
                            const Placement& placement) {
  Fragment spooled{.size = rows.size,
                   .in_hash_order = placement.in_hash_order,
                   .row_id_position = static_cast<uint32_t>(definitions.size())};
  ExprList values;
  for (const auto& [column, value] : definitions) {
    spooled.columns.push_back(column);
    values.push_back(value);
  }
  const Movement movement = PriceSpooling(rows, SpoolRowBytes(values), placement, *this);
  if (placement.distinct) spooled.size.rows = movement.total.rows;
  spooled.distribution = rows.distribution.After(placement, environment().hash_map.amps());
  for (const auto& [column, value] : definitions) spooled.distribution.AddEquality(value, column);
  spooled.seconds = cost().Read(movement.on_busiest_amp);

  step::Target target = MakeTarget(rows, values, placement);
  target.set_spool(rows.reserved_spool != 0 ? rows.reserved_spool : NewSpool());
  spooled.source() = SourceOfSpool(target.spool(), values.size());
  AddProducer(std::move(rows), std::move(target), movement.total, movement.seconds);
  return spooled;
}

void PlanBuilder::Append(Fragment rows, const ExprList& values, Fragment& spooled) {
  const Movement movement = PriceSpooling(rows, SpoolRowBytes(values), Placement::Anywhere(), *this);
  step::Target target = MakeTarget(rows, values, Placement::Anywhere());
  target.set_appends(spooled.is_stored());
  if (spooled.is_stored()) {
    spooled.distribution.AddAmps(rows.amps());
    spooled.size = {spooled.size.rows + rows.size.rows, std::min(spooled.size.confidence, rows.size.confidence)};
  } else {
    spooled.source() = SourceOfSpool(NewSpool(), values.size());
    spooled.distribution = Distribution(rows.amps());
    spooled.size = rows.size;
  }
  spooled.seconds += cost().Read(movement.on_busiest_amp);
  target.set_spool(spooled.source().spool().spool());
  AddProducer(std::move(rows), std::move(target), movement.total, movement.seconds);
}

void PlanBuilder::RepeatFrom(size_t first_step, Fragment next, const Fragment& previous) {
  const Movement movement = PriceSpooling(next, SpoolRowBytes(next.columns), Placement::Anywhere(), *this);
  step::Target target = MakeTarget(next, next.columns, Placement::Anywhere());
  target.set_spool(previous.source().spool().spool());
  const uint32_t found = next.source().spool().spool();
  AddProducer(std::move(next), std::move(target), movement.total, movement.seconds);
  const std::span round = std::span(plan_.steps).subspan(first_step);
  std::set<uint32_t> built;
  for (step::Step& step : round) {
    built.insert(TargetIn(step).spool());
    TargetIn(step).set_is_recursive(TargetIn(step).spool() == found);
  }
  for (const auto& [spool, step] : last_reads_) {
    if (step >= first_step && !built.contains(spool)) KeepSpool(plan_.steps[step], spool);
  }
  TargetIn(round.front()).set_appends(true);
  round.back().set_repeats_steps(round.size());
}

void PlanBuilder::AddProducer(Fragment rows, step::Target target, Volume written, double seconds) {
  rows.ApplyConditions();
  if (target.role() == step::Target::WORK) target.set_materializes(rows.materializes);
  TargetIn(rows.step) = std::move(target);
  rows.step.mutable_estimate()->set_bytes(written.bytes());
  AddStep(std::move(rows.step), rows.amps(), {written.rows, rows.size.confidence}, rows.seconds + seconds);
}

void PlanBuilder::NameSpool(uint32_t spool, const std::string& name) {
  for (step::Step& step : plan_.steps) {
    const step::Target* target = TargetOf(step);
    if (target != nullptr && target->spool() == spool) TargetIn(step).set_materializes(name);
  }
}

void PlanBuilder::AddStep(step::Step step, const AmpGroup& amps, Cardinality size, double seconds) {
  *step.mutable_amps() = ToMessage(amps);
  step::Estimate& estimate = *step.mutable_estimate();
  estimate.set_rows(size.rows);
  estimate.set_confidence(size.confidence);
  estimate.set_seconds(cost().StartStep() + seconds);
  for (const step::Source* source : SourcesIn(step)) {
    if (!source->has_spool()) continue;
    size_t& last_read = last_reads_.try_emplace(source->spool().spool(), plan_.steps.size()).first->second;
    if (last_read < plan_.steps.size()) KeepSpool(plan_.steps[last_read], source->spool().spool());
    last_read = plan_.steps.size();
  }
  plan_.steps.push_back(std::move(step));
}

}  // namespace tdsim::pe
