package diagram

import (
	"strconv"
)

// heatLevels is how many shades a heat map has.
const heatLevels = 3

// addHeat shades each node by its share of the most that wait at any one.
func (m markIndex) addHeat(waiting map[string]int) {
	most := 0
	for _, count := range waiting {
		most = max(most, count)
	}
	for id, count := range waiting {
		if count > 0 {
			m.nodes.add("heat"+strconv.Itoa((count*heatLevels+most-1)/most), id)
		}
	}
}

// waitingCount stands on the top edge of a node.
func (c *canvas) waitingCount(count int, b box) {
	if count == 0 {
		return
	}
	digits := strconv.Itoa(count)
	width := 14 + 7*float64(len(digits))
	pill := box{X: centre(b).X - width/2, Y: b.Y - 12, Width: width, Height: 20}
	c.cover(pill)
	c.printf(`<rect class="waiting" x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="10" fill="#b3400b"/>`, pill.X, pill.Y,
		pill.Width, pill.Height)
	c.text("waiting-count", []string{digits}, point{X: centre(b).X, Y: pill.Y + 3}, 12, "#fff")
}
