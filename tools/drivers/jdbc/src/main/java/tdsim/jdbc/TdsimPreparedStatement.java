package tdsim.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import tdsim.protocol.Description;
import tdsim.protocol.Type;

/**
 * A request with question marks. The server prepares nothing, and is asked about it only for
 * metadata.
 */
final class TdsimPreparedStatement extends UnsupportedByPreparedStatement {
  private final Escapes request;
  private final Object[] values;
  private final List<Object[]> rows = new ArrayList<>();

  TdsimPreparedStatement(TdsimConnection connection, Escapes request) {
    super(connection);
    this.request = request;
    values = new Object[SqlText.countMarkers(request.sql())];
  }

  @Override
  public boolean execute() throws SQLException {
    return show(run(request, Parameters.of(List.<Object[]>of(row()), connection.settings), false));
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return requireQuery(execute());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return requireUpdate(execute());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    rows.add(row());
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    translate(sql);
  }

  @Override
  public void clearBatch() {
    rows.clear();
  }

  /** The rows travel in one request, which succeeds or fails as a whole. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    long[] counts = new long[rows.size()];
    int first = 0;
    try {
      // Without parameters there are no rows to send, so each is a request.
      int rowsInRequest = values.length == 0 ? 1 : counts.length;
      for (; first < counts.length; first += rowsInRequest) {
        List<Result> results =
            run(
                request,
                Parameters.of(rows.subList(first, first + rowsInRequest), connection.settings),
                true);
        countInBatch(results);
        for (int at = 0; at < results.size(); at++) {
          counts[first + (int) ((long) at * rowsInRequest / results.size())] +=
              results.get(at).count();
        }
      }
      return counts;
    } catch (SQLException e) {
      Arrays.fill(counts, first, counts.length, EXECUTE_FAILED);
      throw batchFailure(e, counts, counts.length - first > 1);
    } finally {
      rows.clear();
    }
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    boolean areAllSet = !Arrays.asList(values).contains(null);
    List<Type> types =
        areAllSet
            ? Parameters.of(List.<Object[]>of(values), connection.settings).types()
            : List.of();
    return describe(types).getResultsList().stream()
        .filter(result -> result.getColumnsCount() > 0)
        .findFirst()
        .map(result -> new TdsimResultSetMetaData(result.getColumnsList()))
        .orElse(null);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return new TdsimParameterMetaData(
        describe(List.of()).getParametersList().stream()
            .map(Description.Parameter::getLikelyType)
            .toList());
  }

  @Override
  public void clearParameters() {
    Arrays.fill(values, null);
  }

  @Override
  public void setNull(int position, int type) throws SQLException {
    set(position, null, type);
  }

  @Override
  public void setNull(int position, int type, String typeName) throws SQLException {
    setNull(position, type);
  }

  @Override
  public void setObject(int position, Object value) throws SQLException {
    values[indexOf(position)] = BoundValues.of(value);
  }

  @Override
  public void setObject(int position, Object value, int type) throws SQLException {
    set(position, value, type);
  }

  @Override
  public void setObject(int position, Object value, int type, int scale) throws SQLException {
    boolean isDecimal = value != null && (type == Types.DECIMAL || type == Types.NUMERIC);
    set(
        position,
        isDecimal ? Conversions.toDecimal(value).setScale(scale, RoundingMode.HALF_EVEN) : value,
        type);
  }

  @Override
  public void setObject(int position, Object value, java.sql.SQLType type) throws SQLException {
    set(position, value, type.getVendorTypeNumber());
  }

  @Override
  public void setBoolean(int position, boolean value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setByte(int position, byte value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setShort(int position, short value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setInt(int position, int value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setLong(int position, long value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setFloat(int position, float value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setDouble(int position, double value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setBigDecimal(int position, BigDecimal value) throws SQLException {
    set(position, value, Types.DECIMAL);
  }

  @Override
  public void setString(int position, String value) throws SQLException {
    set(position, value, Types.VARCHAR);
  }

  @Override
  public void setNString(int position, String value) throws SQLException {
    set(position, value, Types.VARCHAR);
  }

  @Override
  public void setBytes(int position, byte[] value) throws SQLException {
    set(position, value, Types.VARBINARY);
  }

  @Override
  public void setDate(int position, Date value) throws SQLException {
    set(position, value, Types.DATE);
  }

  @Override
  public void setDate(int position, Date value, Calendar calendar) throws SQLException {
    set(
        position,
        value == null || calendar == null
            ? value
            : Conversions.inZone(new Timestamp(value.getTime()), calendar),
        Types.DATE);
  }

  @Override
  public void setTime(int position, Time value) throws SQLException {
    set(position, value, Types.TIME);
  }

  @Override
  public void setTime(int position, Time value, Calendar calendar) throws SQLException {
    if (value == null || calendar == null) {
      setTime(position, value);
    } else {
      setObject(
          position, Conversions.inZone(new Timestamp(value.getTime()), calendar).toOffsetTime());
    }
  }

  @Override
  public void setTimestamp(int position, Timestamp value) throws SQLException {
    set(position, value, Types.TIMESTAMP);
  }

  /** As in Teradata's driver, a calendar makes it a value with a time zone. */
  @Override
  public void setTimestamp(int position, Timestamp value, Calendar calendar) throws SQLException {
    if (value == null || calendar == null) {
      setTimestamp(position, value);
    } else {
      setObject(position, Conversions.inZone(value, calendar));
    }
  }

  @Override
  public void setClob(int position, Clob value) throws SQLException {
    set(position, value, Types.CLOB);
  }

  @Override
  public void setBlob(int position, Blob value) throws SQLException {
    set(position, value, Types.BLOB);
  }

  @Override
  public void setBinaryStream(int position, InputStream value) throws SQLException {
    setBinaryStream(position, value, Integer.MAX_VALUE);
  }

  @Override
  public void setBinaryStream(int position, InputStream value, long length) throws SQLException {
    setBinaryStream(position, value, narrow(length));
  }

  @Override
  public void setBinaryStream(int position, InputStream value, int length) throws SQLException {
    try {
      setBytes(position, value == null ? null : value.readNBytes(length));
    } catch (IOException e) {
      throw Errors.misuse("Parameter " + position + " cannot be read: " + e);
    }
  }

  @Override
  public void setCharacterStream(int position, Reader value) throws SQLException {
    setCharacterStream(position, value, Integer.MAX_VALUE);
  }

  @Override
  public void setCharacterStream(int position, Reader value, long length) throws SQLException {
    setCharacterStream(position, value, narrow(length));
  }

  @Override
  public void setCharacterStream(int position, Reader value, int length) throws SQLException {
    StringWriter text = new StringWriter();
    try {
      for (int left = length, next;
          value != null && left > 0 && (next = value.read()) >= 0;
          left--) {
        text.write(next);
      }
    } catch (IOException e) {
      throw Errors.misuse("Parameter " + position + " cannot be read: " + e);
    }
    setString(position, value == null ? null : text.toString());
  }

  @Override
  Escapes translate(String sql) throws SQLException {
    throw Errors.misuse("A prepared statement cannot be given other SQL.");
  }

  private Description describe(List<Type> types) throws SQLException {
    requireOpen();
    return Response.describe(connection.session.channel, request.sql(), types);
  }

  private void set(int position, Object value, int type) throws SQLException {
    values[indexOf(position)] = BoundValues.of(value, type);
  }

  private int indexOf(int position) throws SQLException {
    requireOpen();
    if (position < 1 || position > values.length) {
      throw Errors.misuse(
          "There is no parameter " + position + "; the request has " + values.length + ".");
    }
    return position - 1;
  }

  private Object[] row() throws SQLException {
    int unset = Arrays.asList(values).indexOf(null);
    if (unset >= 0) {
      throw Errors.misuse("Parameter " + (unset + 1) + " has no value.");
    }
    return values.clone();
  }
}
