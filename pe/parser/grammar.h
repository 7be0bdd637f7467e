#pragma once

#include "pe/parser/query_grammar.h"
#include "pe/parser/syntax.h"

// The rules for statements. A rule that is named for a statement starts after the keywords that name it.
namespace tdsim::pe {

// parser.cpp
// Up to the end of the text, or to a closing parenthesis.
std::vector<ast::Statement> ParseStatements(TokenCursor& in);
ast::Statement ParseStatement(TokenCursor& in);
std::vector<ast::Locking> ParseLockingModifiers(TokenCursor& in);

// changes.cpp
ast::Insert ParseInsert(TokenCursor& in);
ast::Update ParseUpdate(TokenCursor& in);
ast::Delete ParseDelete(TokenCursor& in);
ast::Expression ParseValueOrEmptyPosition(TokenCursor& in);
ast::Assignment ParseAssignment(TokenCursor& in);

// All of an INSERT that follows the name of its table.
ast::Insert ParseInsertedRows(TokenCursor& in, ast::TableName table);

// merge.cpp
ast::Merge ParseMerge(TokenCursor& in);

// constraints.cpp. These take a CHECK, a foreign key or an identity if one comes next, and leave keys alone.
bool AcceptTableConstraint(TokenCursor& in, ast::ConstraintChanges& changes);
bool AcceptColumnConstraint(TokenCursor& in, const std::string& column, ast::ConstraintChanges& changes);

// ALTER TABLE's DROP or MODIFY of one of those.
bool AtConstraintRemoval(TokenCursor& in);
void ParseConstraintRemoval(TokenCursor& in, ast::ConstraintChanges& changes);

// triggers.cpp. `start` is the offset of the statement.
ast::CreateTrigger ParseCreateTrigger(TokenCursor& in, size_t start, bool replaces);
ast::AlterTrigger ParseAlterTrigger(TokenCursor& in);

// statement_kind.cpp. It takes no token.
std::string KindOfNextStatement(TokenCursor& in);

// reports.cpp
std::optional<ast::Report> AcceptReport(TokenCursor& in);

// administration.cpp, after ALTER SYSTEM
std::shared_ptr<const ast::Administration> ParseAdministration(TokenCursor& in);

// utilities.cpp. It names the kind of a statement that it takes.
std::optional<ast::Control> AcceptUtility(TokenCursor& in, std::string& kind);

// controls.cpp
std::optional<ast::Control> AcceptControl(TokenCursor& in);
ast::Abort ParseAbort(TokenCursor& in);

// definitions.cpp
std::optional<ObjectKind> AcceptObjectKind(TokenCursor& in);  // any but DATABASE
std::optional<ast::Definition> AcceptDefinition(TokenCursor& in);
ast::Statement::Node ParseComment(TokenCursor& in);

// databases.cpp: databases, users and roles
ast::AccessDefinition AcceptDatabaseStatement(TokenCursor& in);

// grants.cpp
ast::AccessDefinition AcceptGrantOrRevoke(TokenCursor& in);

// table_definitions.cpp
ast::CreateTable ParseCreateTable(TokenCursor& in, ast::CreateTable table);
ast::AlterTable ParseAlterTable(TokenCursor& in);
ast::ColumnDefinition ParseParameterDefinition(TokenCursor& in);

// indexes.cpp
std::vector<ast::IndexDefinition> AcceptSecondaryIndexes(TokenCursor& in);
std::optional<ast::ChangeIndexes> AcceptIndexStatement(TokenCursor& in);

// statistics.cpp
std::optional<ast::Statistics> AcceptStatistics(TokenCursor& in);

// storage_options.cpp
void ParseStorageOption(TokenCursor& in, StorageOptions& options);

// scripts.cpp. `start` is the offset of the statement.
ast::CreateView ParseCreateView(TokenCursor& in, size_t start, bool replaces);
ast::CreateMacro ParseCreateMacro(TokenCursor& in, size_t start, bool replaces);
ast::Execute ParseExecute(TokenCursor& in);

}  // namespace tdsim::pe
