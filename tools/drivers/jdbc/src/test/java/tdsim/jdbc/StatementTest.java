package tdsim.jdbc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatementTest extends OnServer {
  @Test
  void severalResultsAreStreamed() throws Exception {
    statement.execute("CREATE TABLE t (n INTEGER)");
    assertFalse(
        statement.execute("INSERT INTO t VALUES (1); " + CALENDAR + " ORDER BY 1; " + CALENDAR));
    assertEquals(1, statement.getUpdateCount());
    assertTrue(statement.getMoreResults());
    ResultSet days = statement.getResultSet();
    assertTrue(statement.getMoreResults(Statement.KEEP_CURRENT_RESULT));
    assertFalse(statement.getMoreResults());
    assertEquals(-1, statement.getUpdateCount());
    for (int n = 1; n <= CALENDAR_ROWS; n++) {
      assertTrue(days.next());
      assertEquals(n, days.getInt("N"));
    }
    assertTrue(days.isLast());
    assertFalse(days.next());
    assertFails(Errors.MISUSE, () -> days.getInt(1));
  }

  @Test
  void unreadAnswersAreClosed() throws Exception {
    statement.setMaxRows(2);
    for (int round = 0; round < 20; round++) {
      statement.execute(CALENDAR + "; " + CALENDAR);
      assertEquals(2, rows(statement.getResultSet()).size());
      connection.createStatement().executeQuery(CALENDAR).close();
    }
    statement.closeOnCompletion();
    statement.executeQuery("SELECT 1").close();
    assertTrue(statement.isClosed());
  }

  @Test
  void metadataComesBeforeExecution() throws Exception {
    statement.execute(
        "CREATE TABLE t (k INTEGER NOT NULL, a VARCHAR(5) CASESPECIFIC, b CHAR(2), n NUMBER)");
    PreparedStatement query =
        connection.prepareStatement("SELECT k AS id, a, b, n FROM t WHERE k = ? AND 'a?' <> a");
    ResultSetMetaData columns = query.getMetaData();
    List<String> described = new ArrayList<>();
    for (int at = 1; at <= columns.getColumnCount(); at++) {
      described.add(
          List.of(
                  columns.getColumnLabel(at),
                  columns.getColumnName(at),
                  columns.getColumnTypeName(at),
                  columns.getPrecision(at),
                  columns.isNullable(at),
                  columns.isCaseSensitive(at))
              .toString());
    }
    assertEquals(
        List.of(
            "[id, k, INTEGER, 10, 0, false]",
            "[a, a, VARCHAR, 5, 1, true]",
            "[b, b, CHAR, 2, 1, false]",
            "[n, n, NUMBER, 40, 1, false]"),
        described);
    assertEquals(Types.INTEGER, query.getParameterMetaData().getParameterType(1));
    assertNull(connection.prepareStatement("DELETE FROM t").getMetaData());
    assertEquals(
        List.of(),
        sql(
            "SELECT * FROM tdsim.table_scans WHERE table_name = 't'"
                + " AND scan_steps + lookup_steps > 0"));
    assertFails(Errors.MISUSE, query::execute);
    assertFails(Errors.MISUSE, () -> query.setInt(2, 0));
  }

  @Test
  void preparedBatchesAreAtomic() throws Exception {
    statement.execute("CREATE TABLE t (k BIGINT NOT NULL) UNIQUE PRIMARY INDEX (k)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    assertArrayEquals(new int[] {1, 1, 1}, batch(insert, (byte) 1, 2L, BigDecimal.TEN));
    BatchUpdateException failure =
        assertThrows(BatchUpdateException.class, () -> batch(insert, 3, 1));
    assertEquals(2801, failure.getNextException().getErrorCode());
    assertEquals(1339, failure.getNextException().getNextException().getErrorCode());
    assertArrayEquals(
        new int[] {Statement.EXECUTE_FAILED, Statement.EXECUTE_FAILED}, failure.getUpdateCounts());
    assertFails(Errors.MISUSE, () -> batch(insert, 4, "5"));
    assertArrayEquals(
        new int[] {2, 0, 1},
        batch(connection.prepareStatement("DELETE FROM t WHERE k > ?"), 1, 1, 0));
  }

  @Test
  void plainBatchesStopAtTheirFirstFailure() throws Exception {
    statement.addBatch("CREATE TABLE t (k INTEGER)");
    statement.addBatch("INSERT INTO t VALUES (1)");
    statement.addBatch("SELECT * FROM t");
    statement.addBatch("DROP TABLE t");
    assertArrayEquals(
        new int[] {0, 1},
        assertThrows(BatchUpdateException.class, statement::executeBatch).getUpdateCounts());
    assertEquals(List.of("1"), sql("SELECT * FROM t"));
  }

  @Test
  void preparedBatchesWithoutParametersCountWhatRan() throws Exception {
    statement.execute("CREATE TABLE t (k INTEGER) UNIQUE PRIMARY INDEX (k)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1)");
    insert.addBatch();
    insert.addBatch();
    assertArrayEquals(
        new int[] {1, PreparedStatement.EXECUTE_FAILED},
        assertThrows(BatchUpdateException.class, insert::executeBatch).getUpdateCounts());
  }

  @Test
  void theParcelLimitHoldsBeforeAnythingIsSent() throws Exception {
    PreparedStatement query = connection.prepareStatement("SELECT CHARS(?) + CHARS(?)");
    // A row has 5 bytes, and 2 more for each value. A character takes 2.
    int most = (65_536 - 5 - 4) / 2;
    query.setString(1, "x".repeat(1000));
    query.setString(2, "y".repeat(most - 1000));
    assertEquals(List.of(Integer.toString(most)), rows(query.executeQuery()));
    query.setString(1, "x".repeat(1001));
    assertTrue(
        assertFails(100056, query::execute).getMessage().startsWith("[Teradata JDBC Driver]"));
  }

  private static int[] batch(PreparedStatement statement, Object... values) throws SQLException {
    for (Object value : values) {
      statement.setObject(1, value);
      statement.addBatch();
    }
    return statement.executeBatch();
  }
}
