#include "pe/optimizer/change_planner.h"

#include "engine/schema/row_format.h"
#include "engine/steps/table_read.h"
#include "pe/dictionary/load_mark.h"
#include "pe/optimizer/access_path.h"
#include "pe/optimizer/indexes/index_planner.h"
#include "pe/optimizer/indexes/key_conditions.h"
#include "pe/optimizer/partitions/elimination.h"
#include "pe/optimizer/partitions/partition_access.h"
#include "pe/optimizer/query_planner.h"

namespace tdsim::pe {
namespace {

// An empty table needs no journal, and a SET table compares each new row with the others of its row hash.
double AdjustmentForInserting(const TablePtr& table, const Fragment& rows, const ExprList& keys, PlanBuilder& builder) {
  const auto amps = static_cast<double>(builder.all_amps().size());
  const bool is_empty = builder.estimator().ProfileOf(table).size().rows <= 1;
  const double spared = is_empty ? builder.cost().Journal(rows.size.rows / amps) : 0;
  if (table->multiset || table->unique || keys.empty()) return -spared;
  const double of_one_hash = rows.size.rows * builder.estimator().LargestShare(rows.size, keys, false);
  return builder.cost().Compare(of_one_hash * std::max(of_one_hash, rows.size.rows / amps) / 2) - spared;
}

// Whole blocks are freed by a write to the cylinder index.
double FreeingSeconds(const CostModel& cost) { return cost.Write({1, 1}); }

Placement ByPrimaryIndex(const Table& table, const ExprList& row) {
  Placement placement = Placement::Hashed(ExprsAt(row, table.primary_index), true);
  if (!table.partitioning.empty()) placement.partitioning = &table.partitioning;
  return placement;
}

// With the row whose id it is. Only a join or a unique index can have taken it to another AMP.
Placement ByRowId(const ExprPtr& row_id, bool is_away, bool in_order) {
  return {.geography = is_away ? step::Target::REDISTRIBUTED : step::Target::LOCAL,
          .row_id = row_id,
          .in_hash_order = in_order};
}

void PlanMerge(const Table& table, Fragment spooled, step::MergeStep options, PlanBuilder& builder,
               std::optional<int64_t> only_partition = {}, double adjustment = 0) {
  step::Step step;
  step::MergeStep& merge = *step.mutable_merge() = std::move(options);
  *merge.mutable_table() = ToMessage(table);
  *merge.mutable_source() = spooled.TakeSource();
  builder.locks().AddTable(table, LockSeverity::kWrite, builder.all_amps(), only_partition);
  AddChangeStep(std::move(step), table, spooled, builder, adjustment);
}

// Whether a step can read the rows straight from the table that it changes.
bool IsTableAccess(const Fragment& rows) { return rows.is_stored() && rows.source().has_table(); }

// Whether the rows of a query may have left the AMPs of the stored rows whose ids are its last output.
bool MayBeAway(const Fragment& rows, logical::Query& query) {
  if (IsTableAccess(rows)) return ReadsUniqueIndex(rows.source().table());
  bool is_home = false;
  ForEachNode(query.root, [&](const logical::Node& node) {
    const auto* scan = node.As<logical::Scan>();
    if (scan == nullptr || !SameExpr(*scan->columns.back(), *query.outputs.back())) return;
    is_home = rows.distribution.Satisfies(Placement::Hashed(ColumnsAt(*scan, scan->table->primary_index), false));
  });
  return !is_home;
}

void PlanUpdateInPlace(const Table& table, const ExprList& new_row, Fragment rows, PlanBuilder& builder) {
  step::Step step;
  *step.mutable_update()->mutable_table() = ToMessage(table);
  *step.mutable_update()->mutable_new_row() = RowLayout(rows.columns).Locate(new_row);
  *step.mutable_update()->mutable_source() = rows.TakeSource();
  AddChangeStep(std::move(step), table, rows, builder);
}

}  // namespace

Volume ChangedOnEachAmp(const Table& table, const Fragment& rows) {
  return Volume{rows.size.rows, RowFormat::OfTable(table).typical_row_bytes()}.SharedBy(rows.amps().size());
}

void AddChangeStep(step::Step step, const Table& table, const Fragment& rows, PlanBuilder& builder, double adjustment) {
  const Volume changed = ChangedOnEachAmp(table, rows);
  builder.AddStep(std::move(step), rows.amps(), rows.size,
                  rows.seconds + builder.cost().Write(changed) + builder.cost().Journal(changed.rows) +
                      UpkeepSeconds(table, changed.rows, builder.cost()) + adjustment);
}

Fragment SpoolValues(Fragment rows, std::span<const ExprPtr> values, const Placement& placement, PlanBuilder& builder) {
  std::vector<logical::Definition> definitions;
  for (const ExprPtr& value : values) definitions.push_back(builder.columns().Define(value));
  return builder.Spool(std::move(rows), definitions, placement);
}

RowHash PrimaryIndexHash(const Table& table, const Row& row, const Environment& environment) {
  ExprList values;
  for (const uint32_t position : table.primary_index)
    values.push_back(MakeConstant(row[position], table.columns[position].type));
  return RowHashOf(values, environment);
}

void PlanInsertRows(const TableRows& rows, PlanBuilder& builder) {
  const Table& table = *rows.table;
  const HashMap& hash_map = builder.environment().hash_map;
  const std::optional<RowHash> dealt =
      table.primary_index.empty() ? std::optional(hash_map.HomeHash(builder.DealRow(table))) : std::nullopt;
  step::Step step;
  *step.mutable_insert()->mutable_table() = ToMessage(table);
  std::set<AmpId> owners;
  const std::vector<std::optional<int64_t>> partitions = PartitionsToLock(rows, builder.environment());
  auto partition = partitions.begin();
  for (const Row& row : rows.rows) {
    step::InsertStep::Row& added = *step.mutable_insert()->add_rows();
    for (const Value& value : row) *added.add_values() = ToMessage(value);
    const RowHash hash = dealt ? *dealt : PrimaryIndexHash(table, row, builder.environment());
    builder.locks().AddRowHash(table, LockSeverity::kWrite, hash, *partition++);
    owners.insert(hash_map.Owner(hash));
  }
  builder.locks().NoteInsert(table);
  const Fragment inserted{.distribution = Distribution(AmpGroup::Of({owners.begin(), owners.end()})),
                          .size = {static_cast<double>(rows.rows.size())}};
  AddChangeStep(std::move(step), table, inserted, builder);
}

void PlanInsertQuery(resolved::InsertQuery insert, PlanBuilder& builder) {
  const Table& table = *insert.table;
  const std::optional<int64_t> only_partition = OnlyPartitionFilled(table, insert.query, builder.environment());
  Fragment rows = PlanRows(insert.query, builder);
  Placement placement = Placement::Anywhere();
  if (!table.primary_index.empty()) {
    placement = ByPrimaryIndex(table, insert.query.outputs);
  } else if (insert.is_load) {
    placement = Placement::DealtFrom(builder.DealRow(table));
  }
  step::MergeStep options;
  options.set_skips_duplicate_rows(insert.skips_duplicate_rows);
  const double adjustment = AdjustmentForInserting(insert.table, rows, placement.keys, builder);
  PlanMerge(table, SpoolValues(std::move(rows), insert.query.outputs, placement, builder), options, builder,
            only_partition, adjustment);
  builder.locks().NoteInsert(table);
}

void PlanLoadPass(resolved::LoadPass pass, PlanBuilder& builder) {
  if (pass.errors == nullptr) return builder.AddStep(std::move(pass.step), builder.all_amps(), {}, 0);
  const Table& errors = *pass.errors;
  Fragment rows{.step = std::move(pass.step), .distribution = Distribution(builder.all_amps())};
  for (const Column& column : errors.columns) rows.columns.push_back(builder.columns().New(column.type, column.name));
  const ExprList values = rows.columns;
  const Placement placement = errors.primary_index.empty() ? Placement::Anywhere() : ByPrimaryIndex(errors, values);
  PlanMerge(errors, SpoolValues(std::move(rows), values, placement, builder), {}, builder);
}

// A row that may change its AMP or its partition is deleted and inserted again.
void PlanUpdate(resolved::Update update, PlanBuilder& builder) {
  const Table& table = *update.table;
  Fragment rows = PlanRows(update.query, builder);
  const bool is_away = MayBeAway(rows, update.query);
  if (!update.changes_primary_index) {
    ExprList values(update.query.outputs.begin(), update.query.outputs.end() - 1);
    if (!IsTableAccess(rows)) {
      rows = SpoolValues(std::move(rows), values, ByRowId(update.query.outputs.back(), is_away, true), builder);
      values = rows.columns;
      rows.ReadRowId();
      builder.locks().AddTable(table, LockSeverity::kWrite, builder.all_amps());
    }
    PlanUpdateInPlace(table, values, std::move(rows), builder);
    return;
  }
  Fragment changes = SpoolValues(std::move(rows), update.query.outputs, Placement::Anywhere(), builder);
  ExprList new_row = changes.columns;
  const ExprPtr row_id = new_row.back();
  new_row.pop_back();

  Fragment first_reading = changes;
  first_reading.source().mutable_spool()->set_last_use(false);
  Fragment old_rows = builder.Spool(std::move(first_reading), {}, ByRowId(row_id, is_away, true));
  const Placement home = table.primary_index.empty() ? ByRowId(row_id, is_away, false) : ByPrimaryIndex(table, new_row);
  Fragment new_rows = SpoolValues(std::move(changes), new_row, home, builder);
  PlanDeleteRows(table, std::move(old_rows), true, builder);
  PlanMerge(table, std::move(new_rows), {}, builder);
}

void PlanDelete(resolved::Delete removal, PlanBuilder& builder) {
  const Table& table = *removal.table;
  if (removal.query.root.As<logical::Scan>() != nullptr) {
    PlanDeleteAll(removal.table, step::DeleteAllStep::DELETED, builder);
    return;
  }
  const bool drops_partitions = SelectsWholePartitions(removal.query.root, builder.environment());
  Fragment rows = PlanRows(removal.query, builder);
  const bool is_scan = IsTableAccess(rows) && IsScan(rows.source().table());
  if (!IsTableAccess(rows)) {
    const Placement home = ByRowId(removal.query.outputs.back(), MayBeAway(rows, removal.query), true);
    rows = builder.Spool(std::move(rows), {}, home);
    builder.locks().AddTable(table, LockSeverity::kWrite, builder.all_amps());
  }
  PlanDeleteRows(table, std::move(rows), false, builder);
  if (!drops_partitions || !is_scan) return;
  step::Step& step = builder.plan().steps.back();
  step.mutable_delete_rows()->set_drops_partitions(true);
  if (table.secondary_indexes.empty()) step.mutable_estimate()->set_seconds(FreeingSeconds(builder.cost()));
}

void PlanAbort(resolved::Abort abort, PlanBuilder& builder) {
  if (abort.condition) builder.Spool(PlanRows(*abort.condition, builder), {}, Placement::Anywhere());
  builder.plan().counts_rows = false;
  builder.plan().aborts = true;
  builder.plan().abort_message = std::move(abort.message);
}

void PlanDeleteRows(const Table& table, Fragment source, bool refuses_repeats, PlanBuilder& builder) {
  step::Step step;
  step::DeleteStep& removal = *step.mutable_delete_rows();
  *removal.mutable_table() = ToMessage(table);
  source.ReadRowId();
  *removal.mutable_source() = source.TakeSource();
  removal.set_refuses_repeats(refuses_repeats);
  AddChangeStep(std::move(step), table, source, builder);
}

void PlanDeleteAll(const TablePtr& table, step::DeleteAllStep::Reason reason, PlanBuilder& builder) {
  step::Step step;
  *step.mutable_delete_all()->mutable_table() = ToMessage(*table);
  step.mutable_delete_all()->set_reason(reason);
  const bool ignores_load = table->load != nullptr && (reason == step::DeleteAllStep::DROPPED ||
                                                       table->load->phase == LoadMark::Phase::kRestoration);
  builder.locks().AddTable(ignores_load ? WithoutLoadMark(*table) : *table, LockSeverity::kWrite, builder.all_amps());
  const bool shows_size = reason == step::DeleteAllStep::DELETED;
  builder.AddStep(std::move(step), builder.all_amps(),
                  shows_size ? builder.estimator().ProfileOf(table).size() : Cardinality(),
                  FreeingSeconds(builder.cost()));
}

}  // namespace tdsim::pe
