package expression

import (
	"testing"

	"github.com/flowledger/flowledger/model"
)

func TestRenamingAVariableTouchesNothingElse(t *testing.T) {
	for source, want := range map[model.Expression]model.Expression{
		`sum  >  5 && "sum" != x.sum`:         `总额  >  5 && "sum" != x.sum`,
		`"金额" + string(sum) + $env['sum']`:    `"金额" + string(总额) + $env["总额"]`,
		`sum(lines, .sum) + sum`:              `sum(lines, .sum) + 总额`,
		`decide("t", {sum: sum})`:             `decide("t", {sum: 总额})`,
		`let sum = sum + 1; sum * 2`:          `let sum = 总额 + 1; sum * 2`,
		`1 < sum < 5 ? summary : sum?.a ?? 0`: `1 < 总额 < 5 ? summary : 总额?.a ?? 0`,
		`sum >`:                               `sum >`,
	} {
		if got := RenameVariable(source, "sum", "总额"); got != want {
			t.Errorf("%s became %s, not %s", source, got, want)
		}
	}
}

func TestRenamingAColumnFollowsOnlyItsTable(t *testing.T) {
	for source, want := range map[model.Expression]model.Expression{
		`sum(lines, .price * #.price) + price`:                  `sum(lines, .cost * #.cost) + price`,
		`lines[0].price + lines?.[1]["price"] + other[0].price`: `lines[0].cost + lines?.[1]["cost"] + other[0].price`,
		`map(filter(lines ?? [], .price > 1), {.price})`:        `map(filter(lines ?? [], .cost > 1), {.cost})`,
		`any(lines, .price > sum(other, .price))`:               `any(lines, .cost > sum(other, .price))`,
		`first(lines).price + lines[0].item.price`:              `first(lines).cost + lines[0].item.price`,
		`lines | map(.price) | sum()`:                           `lines | map(.cost) | sum()`,
	} {
		if got := RenameColumn(source, "lines", "price", "cost"); got != want {
			t.Errorf("%s became %s, not %s", source, got, want)
		}
	}
}
