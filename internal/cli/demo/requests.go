package demo

import (
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type vars = model.Variables

// forgottenPurchase waits for a manager until it is escalated to the director.
func (s *stage) forgottenPurchase() {
	s.start("wes", "purchase", "Batteries for the forklift", "P-0",
		vars{"item": "two 48 V batteries", "reason": "a charge lasts half a shift"})
	s.wait(50 * time.Hour)
}

func (s *stage) leaveRequests() (completed string) {
	granted := s.start("lin", "leave", "Three days in May", "L-1", vars{"days": 3, "reason": "my sister's wedding"}).
		approve("mia", "Enjoy it!").approve("hana", "")
	s.start("omar", "leave", "Six weeks in summer", "L-2", vars{"days": 30}).
		reject("mia", "Not during the move. Could you split it?")
	s.start("wes", "leave", "A long weekend", "L-3", vars{"days": 1.5}).withdraw("wes", "The trip is off.")
	s.start("lin", "leave", "Conference week", "L-4", vars{"days": 15}).sendBack("mia", "start", "Did you mean 5 days?")
	s.start("wes", "leave", "Moving house", "L-5", vars{"days": 2}).approve("mia", "")
	s.start("omar", "leave", "Two weeks in August", "L-6", vars{"days": 10, "reason": "the first half of my summer"})
	s.start("finn", "leave", "A week by the sea", "L-7", vars{"days": 5}).
		approve("ada", "Rosa will cover the month's end.")
	s.start("rosa", "leave", "Exam days", "L-8", vars{"days": 2, "reason": "my last two accountancy papers"})
	s.start("ada", "leave", "Two days in the mountains", "L-9", vars{"days": 2})
	s.start("wes", "leave", "Off sick", "L-10", vars{"days": 3, "kind": "sick", "illness": "a slipped disc"})
	return granted.id
}

type cost struct {
	what  string
	euros float64
}

// claim is one for what was spent a week before.
func (s *stage) claim(purpose string, costs ...cost) vars {
	day, lines := s.clock.Now().AddDate(0, 0, -7).Format(time.DateOnly), []vars{}
	for _, c := range costs {
		lines = append(lines, vars{"day": day, "what": c.what, "cost": c.euros})
	}
	return vars{"purpose": purpose, "lines": lines}
}

func (s *stage) expenseClaims() {
	s.start("lin", "expense", "Train to the client", "E-1",
		s.claim("A visit to Northwind", cost{"Train, return", 74.6}, cost{"Taxi", 11.9})).
		approve("mia", "").fill("finn", vars{"payment": "P-E-1"})
	s.start("wes", "expense", "Safety boots", "E-2", s.claim("Equipment", cost{"Safety boots", 140})).
		approve("mia", "")
	s.start("omar", "expense", "Flights to the trade fair", "E-3",
		s.claim("The trade fair", cost{"Flights", 1268.4}, cost{"Hotel, three nights", 571.6})).
		approve("mia", "Agreed in March.")
	s.start("hana", "expense", "Team lunch", "E-4", s.claim("Morale", cost{"Lunch for eight", 310})).
		forward("ada", "mia", "It was your team; please check.")
}

func (s *stage) orders() {
	s.start("wes", "order", "Four desks for Northwind", "O-1", vars{"item": "oak desk", "quantity": 4}).
		job("reserve-stock", vars{"shelf": "B7"}, api.FailJob{}).sendMessage("paid")
	s.start("wes", "order", "Sixty chairs for the town hall", "O-2", vars{"item": "chair", "quantity": 60}).
		job("reserve-stock", nil, api.FailJob{Error: "OUT_OF_STOCK", Message: "only 50 are in stock"})
	locked := api.FailJob{Message: "the warehouse system is locked for stocktaking"}
	s.start("wes", "order", "Two cabinets", "O-4", vars{"item": "cabinet", "quantity": 2}).
		job("reserve-stock", nil, locked).job("reserve-stock", nil, locked).job("reserve-stock", nil, locked)
	s.start("wes", "order", "A lamp", "O-3", vars{"item": "lamp"}).job("reserve-stock", vars{"shelf": "A2"}, api.FailJob{})
}

func (s *stage) purchases() {
	buyer := func(user string, within model.Duration) api.Finish {
		return api.Finish{
			Choices: api.Choices{
				Executors: map[string][]string{"quote": {user}}, Deadlines: map[string]model.Duration{"quote": within},
			},
		}
	}
	s.start("lin", "purchase", "A second screen", "P-1", vars{"item": "a 27-inch screen"}).
		finish("mia", buyer("omar", "48h")).fill("omar", vars{"supplier": "Pixel & Co", "price": 320})
	s.start("lin", "purchase", "A build server", "P-2",
		vars{"item": "a server with 64 cores", "reason": "builds take an hour"}).
		finish("mia", api.Finish{Comment: "It pays for itself in a quarter.", Choices: buyer("omar", "120h").Choices}).
		fill("omar", vars{"supplier": "Rackwise", "price": 24500}).approve("finn", "It is within the budget.")
	// This deadline has passed by the end, so that there is something overdue to see.
	s.start("omar", "purchase", "A pallet truck", "P-3", vars{"item": "an electric pallet truck"}).
		finish("mia", buyer("wes", "1h"))
	s.start("lin", "purchase", "A laser cutter", "P-5",
		vars{"item": "a 60 W laser cutter", "reason": "we pay 900 a month for prototypes"}).
		finish("mia", buyer("wes", "48h")).fill("wes", vars{"supplier": "Beamworks", "price": 7400})
	s.start("wes", "purchase", "Shelving for aisle C", "P-4",
		vars{"item": "twelve metres of shelving", "reason": "aisle B is full"})
}

func (s *stage) onboarding() {
	s.start("mia", "onboarding", "A workplace for Noor", "N-1", vars{"newcomer": "Noor"}).approve("hana", "Signed today.")
}

func (s *stage) otherRequests() {
	in := func(days int) string { return s.clock.Now().AddDate(0, 0, days).Format(time.DateOnly) }
	s.start("lin", "travel", "", "T-1", vars{
		"destination": "Oslo", "purpose": "installing at Northwind", "from": in(14), "to": in(16), "transport": "plane",
		"cost": 1150,
	}).approve("mia", "")
	s.start("wes", "overtime", "", "V-1", vars{"day": in(-1), "hours": 3, "reason": "stocktaking", "reward": "pay"})
	s.start("omar", "contract", "", "C-1", vars{"partner": "Rackwise", "subject": "three years' upkeep", "value": 54000}).
		approve("mia", "")
	s.start("omar", "seal", "", "S-1", vars{"document": "Bid for the town hall", "seal": "company", "away": false})
	s.start("mia", "new-hire", "", "H-1", vars{"newcomer": "Noor Aziz", "role": "Buyer", "lead": "mia", "from": in(21)})
	s.start("lin", "access", "", "A-1", vars{"system": "Warehouse", "level": "read", "reason": "stock reports"})
	s.start("omar", "payment", "", "Y-1", vars{
		"payee": "Pixel & Co", "account": "DE02 1203 0000 0000 2020 51", "amount": 320, "due": in(30), "purpose": "a screen",
	})
}
