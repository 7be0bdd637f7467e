// The logs of whole texts and of objects, and the rules.
#include "engine/types/text.h"
#include "pe/log/dbql.h"
#include "pe/session/session_state.h"

namespace tdsim::pe {
namespace {

constexpr int kSqlPieceCharacters = 31'000;

struct SqlPiece {
  const ReadRequest* request = nullptr;
  int number = 0;
  std::string_view text;
};

void ReadSqlPieces(const Viewer& viewer, const Emit<SqlPiece>& emit) {
  ReadLoggedRequests(viewer, &LogDetail::sql, [&](const ReadRequest& request) {
    std::string_view left = request.logged().text;
    for (int number = 1; number == 1 || !left.empty(); ++number) {
      const std::string_view piece = FirstCharacters(left, kSqlPieceCharacters);
      emit({&request, number, piece});
      left.remove_prefix(piece.size());
    }
  });
}

// A database, an object in it, or a column of that.
struct DbqlObjectRow {
  const ReadRequest* request = nullptr;
  std::string_view type;
  std::string_view database;
  uint32_t uses = 1;
  const LoggedObject* object = nullptr;
  const LoggedObject::Column* column = nullptr;
};

void ReadDbqlObjects(const Viewer& viewer, const Emit<DbqlObjectRow>& emit) {
  constexpr auto kTypes = std::to_array<std::string_view>({"Tab", "Viw", "Mac"});  // in the order of LoggedObject::Kind
  ReadLoggedRequests(viewer, &LogDetail::objects, [&](const ReadRequest& request) {
    std::map<std::string_view, uint32_t> databases;
    for (const LoggedObject& object : request.logged().objects) ++databases[object.database];
    for (const auto& [database, uses] : databases) emit({&request, "DB", database, uses});
    for (const LoggedObject& object : request.logged().objects) {
      const uint32_t uses = std::max(object.scans + object.lookups + object.changes, 1U);
      emit({&request, kTypes[Raw(object.kind)], object.database, uses, &object});
      for (const LoggedObject::Column& column : object.columns)
        emit({&request, "Col", object.database, column.reads, &object, &column});
    }
  });
}

// Bits: 1 for an object that the resolver found, 2 for one that a step touched.
int TypeOfUse(const DbqlObjectRow& row) {
  return row.object != nullptr && row.object->kind == LoggedObject::Kind::kTable ? 3 : 1;
}

}  // namespace

std::vector<SystemView> DbqlTextViews() {
  ViewOf<SqlPiece> log{std::string(kSystemDatabase), "DBQLSqlTbl", {}, ReadSqlPieces};
  AppendFields(log.fields, DbqlKeyFields(), [](const SqlPiece& piece) -> const ReadRequest& { return *piece.request; });
  log.fields.emplace_back("SqlRowNo", dbc_type::Integer(), &SqlPiece::number);
  log.fields.emplace_back("SqlTextInfo", dbc_type::Text(kSqlPieceCharacters), &SqlPiece::text);
  return {log.Private(), Renamed(log.Private(), "QryLogSQLV"), Renamed(log.Private(), "QryLogSQL")};
}

std::vector<SystemView> DbqlObjectViews() {
  using namespace dbc_type;
  using O = const DbqlObjectRow&;
  ViewOf<DbqlObjectRow> log{std::string(kSystemDatabase), "DBQLObjTbl", {}, ReadDbqlObjects};
  AppendFields(log.fields, DbqlKeyFields(), [](O o) -> const ReadRequest& { return *o.request; });
  log.fields.insert(
      log.fields.end(),
      {
          {"ObjectDatabaseName", Name(), &DbqlObjectRow::database},
          {"ObjectTableName", Name(), [](O o) { return o.object != nullptr ? Value(o.object->name) : Value(); }},
          {"ObjectColumnName", Name(), [](O o) { return o.column != nullptr ? Value(o.column->name) : Value(); }},
          {"ObjectID", Type::Byte(4)},
          {"ObjectNum", Integer(), [](O o) { return o.column != nullptr ? kFirstColumnId + o.column->position : 0; }},
          {"ObjectType", Code(3), &DbqlObjectRow::type},
          {"FreqofUse", Integer(), &DbqlObjectRow::uses},
          {"TypeofUse", ByteInt(), TypeOfUse},
      });
  return {log.Private(), Renamed(log.Private(), "QryLogObjectsV"), WithShortNames(log.Private(), "QryLogObjects")};
}

SystemView DbqlRulesView() {
  using namespace dbc_type;
  using Rule = LoggingRules::Rule;
  const auto flag = [](bool LogDetail::* part) {
    return [part](const Rule& rule) { return rule.detail.*part ? 'T' : 'F'; };
  };
  const ViewOf<Rule> view{
      std::string(kSystemDatabase),
      "DBQLRulesV",
      {{"UserName", Name(), [](const Rule& rule) { return rule.subject.user.empty() ? "All" : rule.subject.user; }},
       {"AccountString", Name(), [](const Rule& rule) { return rule.subject.account; }},
       {"ApplName", Name(), [](const Rule& rule) { return rule.subject.application; }},
       {"TypeOfRule", LatinText(16),
        [](const Rule& rule) { return rule.detail.request ? "Logging enabled" : "WITH NONE"; }},
       {"ObjFlag", Code(1), flag(&LogDetail::objects)},
       {"SqlFlag", Code(1), flag(&LogDetail::sql)},
       {"StepFlag", Code(1), flag(&LogDetail::steps)},
       {"TextSizeLimit", Integer(), [](const Rule& rule) { return rule.detail.text_characters; }}},
      [](const Viewer& viewer, const Emit<Rule>& emit) {
        const std::shared_ptr<const LoggingRules> rules = viewer.session.services.log.rules();
        for (const Rule& rule : rules->rules()) emit(rule);
      }};
  return view.Private();
}

}  // namespace tdsim::pe
