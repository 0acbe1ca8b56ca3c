package index

import (
	"strconv"
	"strings"
)

// SQL is a statement, or a part of one, that both SQLite and PostgreSQL read once {table} is a table's name, ? a
// parameter, and instr(column, ?) the place of some bytes. What users write goes only into Args.
type SQL struct {
	Text string
	Args []any
}

// literal is text of the program's own. Go converts only constants to it unasked.
type literal string

// build fills each ? with a parameter, with another SQL, or with a parameter for each of a list.
func build(text literal, args ...any) SQL {
	var built SQL
	var joined strings.Builder
	for i, part := range strings.Split(string(text), "?") {
		joined.WriteString(part)
		if i == len(args) {
			break
		}
		filling := SQL{Text: "?", Args: args[i : i+1]}
		switch arg := args[i].(type) {
		case SQL:
			filling = arg
		case []string:
			filling = listOf(arg)
		case []int64:
			filling = listOf(arg)
		}
		joined.WriteString(filling.Text)
		built.Args = append(built.Args, filling.Args...)
	}
	built.Text = joined.String()
	return built
}

func listOf[T string | int64](list []T) SQL {
	if len(list) == 0 {
		return SQL{Text: "NULL"}
	}
	all := SQL{Text: "?" + strings.Repeat(",?", len(list)-1), Args: make([]any, len(list))}
	for i, member := range list {
		all.Args[i] = member
	}
	return all
}

func join(separator literal, parts []SQL) SQL {
	texts := make([]string, len(parts))
	var args []any
	for i, part := range parts {
		texts[i], args = part.Text, append(args, part.Args...)
	}
	return SQL{Text: strings.Join(texts, string(separator)), Args: args}
}

func allOf(conditions ...SQL) SQL { return join(" AND ", conditions) }

func anyOf(conditions ...SQL) SQL {
	if len(conditions) == 0 {
		return build("1 = 0")
	}
	return build("(?)", join(" OR ", conditions))
}

// limit is written out, since SQLite plans without looking at parameters.
func limit(rows int) SQL { return SQL{Text: "LIMIT " + strconv.Itoa(rows)} }

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
