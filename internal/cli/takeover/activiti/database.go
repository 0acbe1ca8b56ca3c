package activiti

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"reflect"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// database is one read-only transaction, in which every table is as it was at the same moment.
type database struct {
	*sql.Tx
	// has holds the name of each table, and of each column as TABLE.COLUMN.
	has map[string]bool
}

var errAddress = errors.New("write the database as postgres://USER:PASSWORD@HOST:PORT/NAME or " +
	"mysql://USER:PASSWORD@HOST:PORT/NAME, with any special character of the password percent-encoded")

// These list the connection's own tables with their columns. PostgreSQL's also has those that the user may not read,
// so that they fail and are not taken for missing.
const (
	postgresColumns = `SELECT relname, attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE pg_table_is_visible(c.oid) AND relname ILIKE 'act%' AND attnum > 0`
	mysqlColumns = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = DATABASE()"
)

func connect(address string) (pool *sql.DB, listColumns string, err error) {
	// No message may quote the address, which holds a password.
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, "", errAddress
	}
	switch parsed.Scheme {
	case "postgres", "postgresql":
		config, err := pgx.ParseConfig(address)
		if err != nil {
			return nil, "", errAddress
		}
		return stdlib.OpenDB(*config), postgresColumns, nil
	case "mysql", "mariadb":
		config, err := mysql.ParseDSN("/?" + parsed.RawQuery)
		if err != nil {
			return nil, "", fmt.Errorf("the options of the database's address: %w", err)
		}
		config.Net, config.Addr = "tcp", net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "3306"))
		config.User, config.DBName = parsed.User.Username(), strings.TrimPrefix(parsed.Path, "/")
		config.Passwd, _ = parsed.User.Password()
		config.ParseTime, config.Logger = false, &mysql.NopLogger{}
		connector, err := mysql.NewConnector(config)
		if err != nil {
			return nil, "", err
		}
		return sql.OpenDB(connector), mysqlColumns, nil
	}
	return nil, "", errAddress
}

func readDatabase(ctx context.Context, address string, read func(database) error) error {
	pool, listColumns, err := connect(address)
	if err != nil {
		return err
	}
	defer pool.Close()
	tx, err := pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return fmt.Errorf("cannot reach the database: %w", err)
	}
	defer func() { _ = tx.Rollback() }() // It has written nothing.
	db := database{tx, map[string]bool{}}
	err = db.scan(ctx, listColumns, 2, func(row []string) error {
		name := strings.ToUpper(row[0])
		db.has[name], db.has[name+"."+strings.ToUpper(row[1])] = true, true
		return nil
	})
	if err != nil {
		return err
	}
	needed := []string{
		"ACT_RU_EXECUTION", "ACT_RE_PROCDEF", "ACT_GE_BYTEARRAY", "ACT_RU_TASK", "ACT_RU_VARIABLE", "ACT_RU_IDENTITYLINK",
		"ACT_RU_JOB", "ACT_RU_EVENT_SUBSCR",
	}
	if db.has["ACT_RU_EXECUTION.IS_MI_ROOT_"] { // Every engine after Activiti 5.
		needed = append(needed, "ACT_RU_TIMER_JOB", "ACT_RU_SUSPENDED_JOB", "ACT_RU_DEADLETTER_JOB")
	}
	for _, name := range needed {
		if !db.has[name] {
			return fmt.Errorf("the database has no table %s that this user may read; name the database of "+
				"Activiti or Flowable, on PostgreSQL with ?search_path=SCHEMA if it has a schema of its own", name)
		}
	}
	return read(db)
}

func (db database) scan(ctx context.Context, query string, width int, visit func([]string) error) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	cells, targets, row := make([]sql.NullString, width), make([]any, width), make([]string, width)
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i := range cells {
			row[i] = cells[i].String
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// eachRow reads a table from end to end. Many have no index by instance, so nothing else would take linear time.
func eachRow[Row any](ctx context.Context, db database, t table, visit func(Row) error) error {
	shape := reflect.TypeFor[Row]()
	for _, name := range t.names {
		if !db.has[name] {
			continue
		}
		err := db.scan(ctx, db.selection(name, t.joins, shape), shape.NumField(), func(cells []string) error {
			var row Row
			for i, cell := range cells {
				reflect.ValueOf(&row).Elem().Field(i).SetString(cell)
			}
			return visit(row)
		})
		if err != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}
	}
	return nil
}

func (db database) selection(name string, joins []join, shape reflect.Type) string {
	from, tables := []string{name + " t"}, map[string]string{"t": name}
	for _, j := range joins {
		if db.has[j.table] {
			from, tables[j.alias] = append(from, fmt.Sprintf("%s %s ON %s", j.table, j.alias, j.on)), j.table
		}
	}
	var columns []string
	for field := range shape.Fields() {
		alias, column, isJoined := strings.Cut(field.Tag.Get("sql"), ".")
		if !isJoined {
			alias, column = "t", alias
		}
		if db.has[tables[alias]+"."+column] {
			columns = append(columns, alias+"."+column)
		} else {
			columns = append(columns, "NULL")
		}
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM " + strings.Join(from, " LEFT JOIN ")
}
