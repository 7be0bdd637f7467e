#include "amp/load/work_replay.h"

#include "amp/load/row_versions.h"
#include "amp/load/verdicts.h"
#include "engine/types/text.h"

namespace tdsim::amp {
namespace {

// The changes to one row key must happen in order, but those to different keys are independent. So each round takes
// the next change of every key, and evaluates all that belong to one statement as a vector.
class Replay {
 public:
  Replay(const Task& task, const TableRules& target, const Batch& work)
      : task_(task), target_(target), work_(work), versions_(target), changes_(work.rows) {}

  void ReadWork(const StatementsById& statements) {
    const auto keys = work_.columns[kWorkRowKey].values<RowId>();
    for (uint32_t row = 0; row < work_.rows; ++row) {
      if (row == 0 || keys[row] != keys[row - 1]) groups_.push_back({.last_id = keys[row], .next = row});
      groups_.back().end = row + 1;
      const int64_t id = work_.columns[kWorkStatement].values<int64_t>()[row];
      const auto rules = statements.find(id);
      if (rules == statements.end()) throw RequestError(ErrorCode::kLoadRestartMismatch, "a statement is missing");
      Records& records = records_.try_emplace(id, Records{rules->second}).first->second;
      changes_[row] = {&records, static_cast<uint32_t>(records.work_rows.size())};
      records.work_rows.push_back(row);
    }
    for (auto& [id, records] : records_) Prepare(records);
  }

  void ReadStored(HashSeeker& seeker) {
    std::vector<RowKey> keys;
    for (const Group& group : groups_) keys.push_back(RowKeyOf(group.last_id));
    const Batch stored = seeker.Fetch(keys, target_.all_columns);
    const uint32_t first = versions_.Add(stored);
    auto group = groups_.begin();
    for (uint32_t row = 0; row < stored.rows; ++row) {
      const RowId id = stored.columns.back().values<RowId>()[row];
      while (RowKeyOf(group->last_id) != RowKeyOf(id)) ++group;
      group->last_id = id;
      versions_.Enter(group->rows.emplace_back(Row{id, Version{first + row}}).version);
    }
  }

  void Run() {
    std::vector<Group*> active;
    for (Group& group : groups_) active.push_back(&group);
    while (!active.empty()) {
      task_.Pause();
      std::map<uint32_t, std::vector<Group*>> round;  // by statement
      for (Group* group : std::exchange(active, {})) {
        for (; group->next < group->end && RulesOf(*group).only_inserts(); ++group->next) Insert(*group);
        if (group->next < group->end) round[RulesOf(*group).message.id()].push_back(active.emplace_back(group));
      }
      for (const auto& [id, groups] : round) ChangeMatches(records_.at(id), groups);
    }
  }

  LoadCounts Finish(TableWriter& writer, const RowSink& reject) {
    std::vector<Row> rows;
    for (const Group& group : groups_) rows.insert(rows.end(), group.rows.begin(), group.rows.end());
    versions_.Write(rows, writer);
    if (!refusals_.empty()) reject(ErrorRows());
    counts_.application_errors = refusals_.size();
    return counts_;
  }

 private:
  using Row = RowVersions::Row;
  using Version = RowVersions::Version;

  // Those of one statement.
  struct Records {
    const LoadRules& rules;
    Selection work_rows;
    Batch fields;
    Verdicts inserts{0};
    uint32_t first_inserted = 0;        // of the versions that they would insert
    std::optional<uint32_t> first_key;  // of those that stand for a missing row
  };

  // A work row.
  struct Change {
    Records* records = nullptr;
    uint32_t record = 0;
  };

  // The rows of one row key, and its work rows that are still to be done.
  struct Group {
    std::vector<Row> rows;
    RowId last_id = 0;
    uint32_t next = 0;
    uint32_t end = 0;
  };

  // A row that a change has found, and what an UPDATE would make of it.
  struct Match {
    Row* row = nullptr;
    Version updated{};
    Verdict verdict;
  };

  struct Refusal {
    uint32_t work_row = 0;
    Version version{};
    Verdict verdict;
  };

  const LoadRules& RulesOf(const Group& group) const { return changes_[group.next].records->rules; }

  void Prepare(Records& records) {
    const Vector encoded = work_.columns[kWorkRecord].Gather(records.work_rows);
    records.fields = spool::DecodeRows(encoded.values<std::string_view>());
    const Table& table = records.rules.table;
    if (records.rules.inserted_row.empty()) return;
    records.inserts = Verdicts(records.fields.rows);
    const Batch rows = records.inserts.EvaluateRow(records.rules.inserted_row, task_.RowsOf(records.fields), table);
    records.inserts.CheckRules(task_.RowsOf(rows), table);
    const std::vector<RowKey> keys = records.inserts.Place(task_.RowsOf(rows), table);
    for (size_t record = 0; record < keys.size(); ++record) {
      if (FirstRowId(keys[record]) != work_.columns[kWorkRowKey].values<RowId>()[records.work_rows[record]])
        records.inserts.Refuse(record, ErrorCode::kUpsertOfTwoRows);
    }
    records.first_inserted = versions_.Add(rows);
  }

  void Refuse(const Group& group, Version version, Verdict verdict) {
    refusals_.push_back({group.next, version, verdict});
  }

  void MarkOrCount(bool marks, const Group& group, Version version, ErrorCode code) {
    if (marks) return Refuse(group, version, {code});
    ++counts_.duplicates;
  }

  void Insert(Group& group) {
    const auto [records, record] = changes_[group.next];
    const Version version{records->first_inserted + record};
    if (records->inserts[record].refuses()) return Refuse(group, version, records->inserts[record]);
    if (target_.table.unique || !target_.table.multiset) task_.counters.rows_compared += group.rows.size();
    if (versions_.RepeatsKey(version)) return Refuse(group, version, {ErrorCode::kMarkedKeyViolation});
    if (versions_.RepeatsRow(version))
      return MarkOrCount(records->rules.message.marks_duplicate_insert(), group, version,
                         ErrorCode::kMarkedDuplicateInsert);
    versions_.Enter(version);
    group.rows.push_back({++group.last_id, version, Row::State::kNew});
    ++counts_.inserted;
  }

  // Does the next change of each group, all of which belong to one UPDATE or DELETE.
  void ChangeMatches(Records& records, std::span<Group* const> groups) {
    const std::vector<std::vector<Match>> matches = FindMatches(records, groups);
    for (size_t i = 0; i < groups.size(); ++i) {
      Group& group = *groups[i];
      if (matches[i].empty()) {
        Miss(group);
      } else {
        records.rules.message.deletes() ? Delete(group, matches[i]) : Update(group, matches[i]);
      }
      ++group.next;
    }
  }

  std::vector<std::vector<Match>> FindMatches(const Records& records, std::span<Group* const> groups) {
    std::vector<std::pair<size_t, Row*>> candidates;
    Selection left;
    Selection right;
    for (size_t i = 0; i < groups.size(); ++i) {
      for (Row& row : groups[i]->rows) {
        if (!row.exists()) continue;
        candidates.emplace_back(i, &row);
        left.push_back(changes_[groups[i]->next].record);
        right.push_back(Raw(row.version));
      }
    }
    std::vector<std::vector<Match>> matches(groups.size());
    if (candidates.empty()) return matches;
    task_.counters.rows_compared += candidates.size();
    Batch pairs = records.fields.Gather(left);
    std::ranges::copy(versions_.Gather(right).columns, std::back_inserter(pairs.columns));

    const LoadRules& rules = records.rules;
    Verdicts tested(pairs.rows);
    const Vector truths = tested.Evaluate(*rules.condition, task_.RowsOf(pairs), {});
    Selection found;
    for (uint32_t pair = 0; pair < pairs.rows; ++pair) {
      if (truths.values<int64_t>()[pair] != 0 || tested[pair].refuses()) found.push_back(pair);
    }
    Verdicts built(found.size());
    uint32_t first = 0;
    if (!rules.updated_row.empty() && !found.empty()) {
      const Batch updated = built.EvaluateRow(rules.updated_row, task_.RowsOf(pairs.Keep(found)), rules.table);
      built.CheckRules(task_.RowsOf(updated), rules.table);
      first = versions_.Add(updated);
    }
    for (uint32_t i = 0; i < found.size(); ++i) {
      const auto [group, row] = candidates[found[i]];
      matches[group].push_back({row, Version{first + i}, tested[found[i]].refuses() ? tested[found[i]] : built[i]});
    }
    return matches;
  }

  void Miss(Group& group) {
    const auto [records, record] = changes_[group.next];
    const LoadRules& rules = records->rules;
    if (rules.message.marks_missing()) {
      if (!records->first_key) {
        records->first_key = versions_.Add(
            Verdicts(records->fields.rows).EvaluateRow(rules.keys, task_.RowsOf(records->fields), rules.table));
      }
      Refuse(group, Version{*records->first_key + record},
             {rules.message.deletes() ? ErrorCode::kMarkedMissingDelete : ErrorCode::kMarkedMissingUpdate});
    }
    if (!rules.inserted_row.empty()) return Insert(group);
    counts_.missing += rules.message.marks_missing() ? 0 : 1;
  }

  void Delete(const Group& group, std::span<const Match> matches) {
    for (const auto& [row, updated, verdict] : matches) {
      if (verdict.refuses()) {
        Refuse(group, row->version, verdict);
        continue;
      }
      versions_.Leave(row->version);
      row->state = row->state == Row::State::kNew ? Row::State::kNeverStored : Row::State::kErased;
      ++counts_.deleted;
    }
  }

  // A row may take the values that another gives up in the same statement, so those that cannot change yet try again.
  void Update(const Group& group, std::vector<Match> matches) {
    const auto is_done = [&](const Match& match) {
      if (!match.verdict.refuses()) return TryUpdate(*match.row, match.updated);
      Refuse(group, match.updated, match.verdict);
      return true;
    };
    while (std::erase_if(matches, is_done) > 0) std::ranges::reverse(matches);
    for (const Match& match : matches)
      MarkOrCount(RulesOf(group).message.marks_duplicate_update(), group, match.updated,
                  ErrorCode::kMarkedDuplicateUpdate);
  }

  bool TryUpdate(Row& row, Version updated) {
    versions_.Leave(row.version);
    const bool fits = !versions_.RepeatsRow(updated);
    if (fits) {
      row.version = updated;
      if (row.state == Row::State::kStored) row.state = Row::State::kUpdated;
      ++counts_.updated;
    }
    versions_.Enter(row.version);
    return fits;
  }

  Batch ErrorRows() const {
    Selection versions;
    std::vector<std::vector<Value>> reasons;
    int64_t uniqueness = 0;
    for (size_t i = 0; i < refusals_.size(); ++i) {
      const auto& [work_row, version, verdict] = refusals_[i];
      const step::LoadStatement& statement = changes_[work_row].records->rules.message;
      uniqueness = i > 0 && refusals_[i - 1].work_row == work_row ? uniqueness + 1 : 0;
      versions.push_back(Raw(version));
      reasons.push_back({work_.columns[kWorkImport].Get(work_row), int64_t{statement.dml()},
                         int64_t{statement.number()}, work_.columns[kWorkApply].Get(work_row),
                         work_.columns[kWorkSource].Get(work_row), uniqueness, int64_t{Raw(verdict.code)},
                         std::string(FirstCharacters(verdict.field, kErrorFieldLength))});
    }
    std::vector<Type> types(reasons.front().size(), Type::Of(TypeId::kBigInt));
    types.back() = Type::Varchar(kErrorFieldLength);
    Batch rows = versions_.Gather(versions);
    std::ranges::copy(Batch::FromValues(types, reasons).columns, std::back_inserter(rows.columns));
    return rows;
  }

  const Task& task_;
  const TableRules& target_;
  const Batch& work_;
  RowVersions versions_;
  std::map<int64_t, Records> records_;  // by statement
  std::vector<Change> changes_;         // by work row
  std::vector<Group> groups_;
  std::vector<Refusal> refusals_;
  LoadCounts counts_;
};

}  // namespace

LoadCounts ReplayWork(const Task& task, const StatementsById& statements, const TableRules& target, const Batch& work,
                      HashSeeker& stored, TableWriter& writer, const RowSink& reject) {
  Replay replay(task, target, work);
  replay.ReadWork(statements);
  replay.ReadStored(stored);
  replay.Run();
  return replay.Finish(writer, reject);
}

}  // namespace tdsim::amp
